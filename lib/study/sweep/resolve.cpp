#include "lib/study/sweep/resolve.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/base/caps.h"
#include "lib/io/settings/read_option.h"
#include "lib/io/yaml/typed_json.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {
namespace {

// Returns the last assignment of any of the names, or null.
const Node* last_of(const Assignments& assignments, const Names& names) {
  const auto found = std::find_if(assignments.rbegin(), assignments.rend(),
                                  [&](const Node* node) { return contains(names, node->key); });
  return found == assignments.rend() ? nullptr : *found;
}

const Option* declaration_of(const std::string& name, const Solver& solver) {
  const Option* option = find_option(run_options(), name);
  return option != nullptr ? option : find_option(solver.options, name);
}

[[noreturn]] void refuse_setting(const Node& assignment, const Solver& solver, const Node& scene,
                                 const Catalog& catalog) {
  const std::string& name = assignment.key;
  Names owners = catalog.owners_of(name);
  std::erase(owners, solver.name);
  if (!owners.empty()) {
    throw InputError(assignment.key_place,
                     fmt::format("`{}` is an option of {}; the `{}` solver does not have it", name,
                                 join(owners, ", "), solver.name),
                     fmt::format("remove it, or set it in a variant for such a solver; "
                                 "`steel-sweep options {}` lists what can be set",
                                 solver.name));
  }

  Names known = scene_setting_names(scene);
  const auto prefixed =
      std::ranges::find_if(known, [&](const auto& full) { return full.ends_with("." + name); });
  std::string nearest = prefixed == known.end() ? "" : *prefixed;
  for (const Option& option : run_options()) known.push_back(option.name);
  for (const Option& option : solver.options) known.push_back(option.name);
  if (nearest.empty()) nearest = nearest_name(name, known);
  // Try adding or removing a prefix, as in `collision.broad_phase` for `broad_phase`, or
  // `max_iterations` for `padmm.max_iterations`.
  for (const Option& option : solver.options) {
    if (nearest.empty() && (name.ends_with("." + option.name) || option.name.ends_with("." + name)))
      nearest = option.name;
  }
  std::string remedy = fmt::format("`steel-sweep options {}` lists what can be set", solver.name);
  if (!nearest.empty()) remedy = suggest(nearest, {nearest});
  const auto is_nested = [&](const Option& option) { return option.name.starts_with(name + "."); };
  if (assignment.is_map() &&
      (is_scene_setting(name + ".") || std::ranges::any_of(solver.options, is_nested))) {
    remedy = fmt::format("settings are flat: write `{}.KEY: value`", name);
  }
  throw InputError(assignment.key_place, fmt::format("there is no setting `{}`", name), remedy);
}

// A controller's argument is no expression, and a whole number stays one.
Value argument_value(const Node& node) {
  const Stored json = typed_json(node);
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<long long>();
  if (json.is_number()) return json.get<double>();
  if (node.is_scalar()) return node.text;
  if (!node.is_list() || !std::ranges::all_of(node.items, &Node::is_scalar))
    throw InputError(node.place, fmt::format("`{}` is nested too deeply for a setting", node.key),
                     "write it in the scene's `args`");
  Names items;
  for (const Node& item : node.items) items.push_back(item.text);
  return items;
}

// Evaluates a scene override to numbers, unless it depends on a `repeat` index and must stay as
// written.
Value override_value(const Node& node, const Scope& params) {
  if (is_none(node)) return {};
  if (node.key.starts_with("controller.")) return argument_value(node);
  const std::string key = node.key.substr(node.key.rfind('.') + 1);
  if (node.key.starts_with("joints.") && contains({"axes", "mimic"}, key) && !node.is_scalar() &&
      !is_none(node)) {
    throw InputError(node.place, fmt::format("`{}` cannot be set as a whole", node.key),
                     "put a param in the scene's own, and set that");
  }
  if (contains({"collide", "chain", "collide_parent", "integrates", "explicit_filter", "actearly"},
               key))
    return read_boolean(node);
  if (node.key == "cloth.pinned" && node.is_list()) {
    Names edges;
    for (const Node& edge : node.items) edges.push_back(to_text(edge));
    return edges;
  }
  if (contains({"hull", "mesh", "heightfield"}, key))
    throw InputError(node.place, fmt::format("`{}` cannot be set as a whole", node.key),
                     "put a param in the scene's own, or give each variant a scene");
  if (contains({"type", "pinned", "parent", "mimic", "pd", "collide_as"}, key) || node.is_map())
    return to_text(node);
  std::vector<double> numbers;
  Names texts;
  for (const Node* item : one_or_many(node)) {
    texts.push_back(to_text(*item));
    const auto known = [&](const std::string& name) { return params.find(name) != nullptr; };
    if (is_none(*item)) {
      texts.back() = "none";
    } else if (!item->is_scalar() ||
               std::ranges::all_of(names_in(item->text, item->place), known)) {
      numbers.push_back(read_number(*item, params));
    }
  }
  if (numbers.size() < texts.size()) return node.is_list() ? Value(texts) : Value(texts[0]);
  return node.is_list() ? Value(numbers) : Value(numbers[0]);
}

bool nearly_equal(const Value& a, const Value& b) {
  const auto* first = std::get_if<double>(&a);
  const auto* second = std::get_if<double>(&b);
  if (first == nullptr || second == nullptr) return a == b;
  return std::abs(*first - *second) <= 1e-9 * std::abs(*first);
}

bool setting_matches(const Node& entry, const Settings& settings, const Scope& params,
                     const Solver& solver) {
  const Value* actual = settings.find(entry.key);
  if (actual == nullptr) return false;
  const Option* option = declaration_of(entry.key, solver);
  const bool is_vector = std::holds_alternative<std::vector<double>>(*actual);
  const bool is_single = is_vector && !entry.items.empty() && entry.items[0].is_scalar();
  const std::vector<const Node*> values = is_single ? std::vector{&entry} : one_or_many(entry);
  return std::ranges::any_of(values, [&](const Node* value) {
    return nearly_equal(*actual, option != nullptr ? read_value(*option, *value, params)
                                                   : override_value(*value, params));
  });
}

}  // namespace

std::shared_ptr<const Solver> choose_solver(const Assignments& assignments,
                                            const Catalog& catalog) {
  const Node* chosen = last_of(assignments, {"solver"});
  return chosen != nullptr ? catalog.find(read_text(*chosen), chosen->place)
                           : catalog.find(solvers()[0].name, {});
}

SourceLocation place_of_solver(const Assignments& assignments, const Node& scene) {
  const Node* chosen = last_of(assignments, {"solver"});
  return chosen != nullptr ? chosen->place : scene.place;
}

Settings resolve_settings(const Node& scene, const Assignments& assignments, const Scope& params,
                          const Solver& solver, const Catalog& catalog) {
  Settings settings;
  for (const Option& option : run_options()) {
    if (!option.is_rare) settings.set(option.name, option.default_value);
  }
  for (const Option& option : solver.options) settings.set(option.name, option.default_value);
  settings.set("angular_damping", solver.angular_damping);
  if (const Node* mode = scene.find("friction_combine");
      mode != nullptr && settings.find("friction_combine") != nullptr)
    settings.set("friction_combine", read_choice(*mode, combine_modes()));
  if (const Node* duration = scene.find("duration")) {
    settings.set("duration",
                 read_value(*find_option(run_options(), "duration"), *duration, params));
  }
  for (const auto& [name, value] : params.entries()) settings.set("params." + name, value);

  ErrorList errors;
  for (const Node* assignment : assignments) {
    const std::string& name = assignment->key;
    errors.attempt([&] {
      if (const Option* option = declaration_of(name, solver)) {
        const Value value = read_value(*option, *assignment, params);
        settings.set(name, option->is_automatic && value == Value(kAutomatic)
                               ? option->default_value
                               : value);
      } else if (!is_scene_setting(name)) {
        refuse_setting(*assignment, solver, scene, catalog);
      } else if (!name.starts_with("params.")) {
        settings.set(name, override_value(*assignment, params));
      }
    });
  }
  errors.raise();
  for (const auto& [option, implied, value] : solver.implications) {
    const Option* cause = find_option(solver.options, option);
    if (cause != nullptr && settings.at(option) != cause->default_value &&
        settings.find(implied) != nullptr && last_of(assignments, {implied}) == nullptr)
      settings.set(implied, value);
  }
  if (scene.find("controller") != nullptr && last_of(assignments, {"control_hz"}) == nullptr)
    settings.set("control_hz", settings.at("fps"));
  settings.erase(std::isinf(settings.number("dt")) ? "dt" : "substeps");
  return settings;
}

bool is_rejected(const Solver& solver, const Settings& settings) {
  return std::ranges::any_of(solver.conflicts, [&](const Conflict& conflict) {
    return conflict.first.holds(settings) && conflict.second.holds(settings);
  });
}

void check_solver_settings(const Settings& settings, const Assignments& assignments) {
  const Solver& solver = solver_named(settings.text("solver"), {});
  for (const auto& [first, second] : solver.conflicts) {
    if (!first.holds(settings) || !second.holds(settings)) continue;

    const Node* blamed = last_of(assignments, {first.option, second.option});
    throw InputError(
        blamed != nullptr ? blamed->key_place : SourceLocation{},
        fmt::format("`{}` rejects {} together with {}", solver.name, first.words, second.words),
        "change one of them, or leave such runs out with `exclude`");
  }
  for (const Condition& condition : solver.unbuilt) {
    if (!condition.holds(settings)) continue;
    throw InputError(last_of(assignments, {condition.option})->place,
                     fmt::format("Steel has {}, but `{}` does not", condition.words, solver.name),
                     "leave it out, or use `solver: newton.steel`");
  }
}

Clock make_clock(const Settings& settings, const Node& scene, const Assignments& assignments) {
  const Rates rates = rates_of(settings);
  const double duration = settings.number("duration");
  const double steps = steps_in(rates, duration);
  if (steps >= 1 && std::max(steps, duration * rates.fps) <= cap(Cap::kSteps))
    return make_clock(rates, duration);
  const Node* blamed = last_of(assignments, {"duration", "fps", "dt", "substeps", "sample_hz"});
  if (blamed == nullptr) blamed = scene.find("duration");
  const SourceLocation& place = blamed != nullptr ? blamed->place : scene.place;
  const std::string cause =
      fmt::format("a run of {} s at {} frames a second would take {} steps",
                  format_rounded(duration), format_rounded(rates.fps), format_rounded(steps));
  if (steps < 1)
    throw InputError(place, cause,
                     "choose a `duration`, `sample_hz` and step that give at least one");
  refuse_excess(Cap::kSteps, place, cause, "shorten `duration`, or lower `fps` or `substeps`");
}

bool is_excluded(const Node& exclusion, const Settings& settings, const Scope& params,
                 const Solver& solver) {
  if (exclusion.is_map() && !exclusion.items.empty()) {
    return std::ranges::all_of(exclusion.items, [&](const Node& entry) {
      return setting_matches(entry, settings, params, solver);
    });
  }
  Scope scope = params;
  for (const auto& [name, value] : settings.entries()) {
    if (is_numeric(value)) scope.set(name, settings.number(name));
  }
  scope.set("dt", rates_of(settings).dt);
  return read_number(exclusion, scope) != 0;
}

}  // namespace steel_sweep
