#include "lib/io/scene/read_metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "lib/io/scene/read_joint.h"
#include "lib/io/scene/trajectory.h"
#include "lib/io/yaml/read_values.h"
#include "lib/model/kinematics.h"
#include "lib/sim/frame.h"

namespace steel_sweep {
namespace {

std::size_t read_index(const Node& node, const Names& choices) {
  return static_cast<std::size_t>(std::ranges::find(choices, read_choice(node, choices)) -
                                  choices.begin());
}

const MetricKind& read_kind(const Node& map) {
  expect_map(map, "a metric, such as {kind: sag, body: box}");
  Names names;
  for (const MetricKind& kind : metric_kinds()) names.push_back(kind.name);
  const Node& node = require(map, "kind", "add `kind`, one of: " + join(names, ", "));

  if (!contains(names, read_text(node))) {
    throw InputError(node.place, fmt::format("there is no kind of metric `{}`", node.text),
                     suggest(node.text, names));
  }
  return metric_kinds()[read_index(node, names)];
}

// Returns the bodies that the `body` key selects, or every moving body without that key.
std::vector<std::size_t> read_bodies(const Node* node, const SceneModel& model) {
  std::vector<bool> chosen(model.scene.bodies.size(), node == nullptr);
  if (node != nullptr) {
    for (const Node* pattern : one_or_many(*node)) {
      bool moves = false;
      for (const std::size_t index :
           select_bodies(model.scene, read_text(*pattern), pattern->place)) {
        chosen[index] = true;
        moves = moves || !model.scene.bodies[index].is_static;
      }
      if (moves) continue;
      throw InputError(
          pattern->place, fmt::format("`{}` is static", pattern->text),
          "measure a moving body; a static one can go under `against` or `relative_to`");
    }
  }
  std::vector<std::size_t> bodies;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (chosen[static_cast<std::size_t>(model.bodies[body].owner)]) bodies.push_back(body);
  }
  return bodies;
}

int read_relative_to(const Node& node, const SceneModel& model) {
  const Scene& scene = model.scene;
  if (read_text(node) == "world" || node.text == "ground") return kNoBody;
  const std::vector<std::size_t> found = select_bodies(scene, node.text, node.place);
  if (found.size() == 1) {
    const auto body =
        std::ranges::find(model.bodies, static_cast<int>(found[0]), &ModelBody::owner);
    return body == model.bodies.end() ? kNoBody : static_cast<int>(body - model.bodies.begin());
  }
  throw InputError(node.place,
                   fmt::format("`{}` is {} bodies, and a frame is one", node.text, found.size()),
                   fmt::format("name one, such as `{}`", scene.bodies[found[0]].name));
}

std::vector<int> read_against(const Node& node, const Scene& scene) {
  std::vector<int> owners;
  for (const Node* pattern : one_or_many(node)) {
    if (read_text(*pattern) == "ground" && scene.ground) {
      owners.push_back(kNoBody);
      continue;
    }
    for (const std::size_t index : select_bodies(scene, pattern->text, pattern->place)) {
      owners.push_back(static_cast<int>(index));
    }
  }
  return owners;
}

// Returns the dofs that `joint` and `axis` select, or else every revolute, prismatic and d6 dof.
std::vector<std::size_t> read_axes(const Node& map, const SceneModel& model) {
  const Node* joints = map.find("joint");
  const Node* number = map.find("axis");
  const long long wanted =
      number != nullptr ? read_integer(*number, model.scene.params, {0, 5}) : -1;
  std::vector<std::size_t> dofs;
  for (const Node* pattern : joints != nullptr ? one_or_many(*joints) : std::vector{&map}) {
    const std::size_t before = dofs.size();
    if (joints != nullptr) expect_joint_name(model.scene, read_text(*pattern), pattern->place);
    for (std::size_t index = 0; index < model.dofs.size(); ++index) {
      const ModelDof& dof = model.dofs[index];
      const bool is_named = joints == nullptr || matches_axis(model.source_of(dof.body),
                                                              model.axis_of(index), pattern->text);
      const long long dof_in_joint =
          static_cast<long long>(index) - model.bodies[dof.body].info.first_dof;
      if (dof.is_scalar && is_named && (wanted < 0 || dof_in_joint == wanted))
        dofs.push_back(index);
    }
    if (dofs.size() > before) continue;
    throw InputError(pattern->place,
                     fmt::format("{} has no joint with such a coordinate",
                                 joints != nullptr ? "`" + pattern->text + "`" : "the scene"),
                     "measure a revolute, prismatic or d6 joint, since a ball has none; `axis` "
                     "counts a d6's axes from 0");
  }
  return dofs;
}

// Unless `joint` or `target` is given, a metric of targets leaves out the dofs with no `ke` or
// `stiffness` (passive joints and mimic followers), provided that some dof remains.
std::vector<std::size_t> with_goals(std::vector<std::size_t> dofs, const Node& map,
                                    const SceneModel& model) {
  const auto lacks_goal = [&](std::size_t dof) {
    return model.dofs[dof].ke == 0 && model.dofs[dof].stiffness == 0;
  };
  const bool is_explicit = map.find("joint") != nullptr || map.find("target") != nullptr;
  if (!is_explicit && !std::ranges::all_of(dofs, lacks_goal)) std::erase_if(dofs, lacks_goal);
  return dofs;
}

std::vector<std::size_t> read_loop_numbers(const Node& map, const SceneModel& model) {
  const Names& names = model.labels.loops;
  if (names.empty())
    throw InputError(map.place, "the scene has no loops", "close one under `loops`");
  if (const Node* node = map.find("loop")) return {read_index(*node, names)};
  std::vector<std::size_t> all(names.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<std::size_t> read_subjects(const Node& map, const Names& keys,
                                       const SceneModel& model) {
  if (contains(keys, "target")) return with_goals(read_axes(map, model), map, model);
  if (contains(keys, "joint")) return read_axes(map, model);
  if (contains(keys, "loop")) return read_loop_numbers(map, model);
  return contains(keys, "body") ? read_bodies(map.find("body"), model)
                                : std::vector<std::size_t>{0};
}

std::vector<Unit> units_for(const Metric& metric, const SceneModel& model, const Node* given) {
  const std::vector<Unit>& units = metric.kind->units;
  if (units.empty() || !contains({kJointUnit, kJointRateUnit, kJointEffortUnit}, units[0].name))
    return units;
  const bool is_angular = model.dofs[metric.bodies[0]].is_angular;
  const bool is_share = metric.kind->name == "overshoot" && given != nullptr && given->text == "%";
  if (is_share) return {{"%", 100}};
  for (const std::size_t dof : metric.bodies) {
    if (model.dofs[dof].is_angular == is_angular) continue;
    throw InputError(metric.place,
                     fmt::format("`{}` would mix the units of `{}` and `{}`", metric.name,
                                 model.dof_name(metric.bodies[0]), model.dof_name(dof)),
                     "measure turning and sliding joints apart, with `joint` or `axis`");
  }
  if (units[0].name == kJointEffortUnit) return {{is_angular ? "N·m" : "N", 1}};
  return joint_units(is_angular, units[0].name == kJointRateUnit);
}

void read_unit(const Node* node, const SceneModel& model, Metric& metric) {
  const std::vector<Unit> units = units_for(metric, model, node);
  if (units.empty()) {
    if (node != nullptr) metric.unit = read_text(*node);
    return;
  }
  Names names;
  for (const Unit& unit : units) names.push_back(unit.name);
  const Unit& unit = units[node == nullptr ? 0 : read_index(*node, names)];
  metric.unit = unit.name;
  metric.scale = unit.scale;
}

// The index of each metric read so far, by name.
using MetricIndexByName = std::map<std::string, int>;

// An earlier metric hides a param of the same name.
void read_expression(const Node& map, const SceneModel& model, const MetricIndexByName& earlier,
                     Metric& metric) {
  const Node& node = require(map, "value", "add the expression, as in `value: z - z0`");
  metric.place = node.place;
  const Names body_variables(measure::kBodyVariables.begin(), measure::kBodyVariables.end());
  const Scope& params = model.scene.params;
  Scope known = params;
  for (const std::string& name : body_variables) known.set(name, 0);
  for (const std::string& name : names_in(read_text(node), node.place)) {
    if (earlier.contains(name)) known.set(name, 0);
    if (known.find(name) != nullptr) continue;
    // So that the error can suggest them.
    for (const auto& other : earlier) known.set(other.first, 0);
    break;
  }
  evaluate(node.text, known, node.place);  // Evaluated only to raise any errors.

  metric.expression = compile_expression(node.text, node.place, [&](const std::string& name) {
    const auto other = earlier.find(name);
    if (contains(body_variables, name) &&
        (params.find(name) != nullptr || other != earlier.end())) {
      throw InputError(node.place, fmt::format("`{}` has two meanings here", name),
                       "rename the param or metric of that name");
    }
    if (other != earlier.end())
      return formula::Instruction{formula::Action::kVariable,
                                  measure::kBodyVariableCount + other->second};
    if (!contains(body_variables, name))
      return formula::Instruction{formula::Action::kNumber, 0, *params.find(name)};
    return formula::Instruction{
        formula::Action::kVariable,
        static_cast<int>(std::ranges::find(body_variables, name) - body_variables.begin())};
  });
}

void read_entry(const Node& entry, const SceneModel& model, Metric& metric) {
  const Scope& params = model.scene.params;
  if (entry.key == "reduce") metric.reduce = static_cast<Reduce>(read_index(entry, reduce_names()));
  if (entry.key == "across")
    metric.across = static_cast<measure::Across>(read_index(entry, across_names()));
  if (entry.key == "from") metric.from = read_number(entry, params, kNotNegative);
  if (entry.key == "to") metric.to = read_number(entry, params, kNotNegative);
  if (entry.key == "rest_z") metric.rest_z = read_number(entry, params);
  if (entry.key == "target") metric.target = read_number(entry, params);
  if (entry.key == "band") metric.band = read_number(entry, params, kPositive);
  if (entry.key == "n") metric.impact = read_integer(entry, params, {1, 1e6});
  if (entry.key == "relative_to") metric.relative_to = read_relative_to(entry, model);
  if (entry.key == "up")
    metric.up = read_direction(entry, fmt::format("`{}`", metric.name), params);
  if (entry.key == "reference") metric.reference = read_text(entry);
  if (entry.key == "against") metric.against = read_against(entry, model.scene);
  if (entry.key == "watermark") {
    const Names names(kWatermarkNames.begin(), kWatermarkNames.end());
    metric.watermark = static_cast<Watermark>(read_index(entry, names));
  }
}

void check_subject(const Node& map, const MetricKind& kind, const SceneModel& model) {
  if (kind.name.starts_with("grasp_"))
    require(map, "relative_to", "name the hand or finger that holds the body");
  if (kind.name == "deviation")
    require(map, "reference", "give the `label` of the variant that you trust");
  if (kind.name == "cloth_sag" && !model.scene.cloth)
    throw InputError(map.place, "the scene has no cloth", "for a body, use `kind: sag`");
  if (kind.name != "cloth_sag" && model.bodies.empty()) {
    throw InputError(
        map.place,
        fmt::format("a `{}` metric measures moving bodies, and the scene has none", kind.name),
        "for the cloth, use {kind: cloth_sag}");
  }
}

// Refuses a metric of joints whose figure would say nothing of them.
void check_joints(const Metric& metric, const SceneModel& model) {
  using enum Quantity;
  const Quantity quantity = metric.kind->quantity;
  if ((quantity == kOvershoot || quantity == kUnsettled) && model.scene.controller &&
      !metric.target)
    throw InputError(metric.place,
                     fmt::format("`{}` needs a goal, and a controller has none", metric.name),
                     "give the metric a `target`");
  if (quantity != kJointTorque && quantity != kSaturation) return;
  for (const std::size_t dof : metric.bodies) {
    if (const ModelActuator* actuator = actuator_on(model, dof))
      throw InputError(
          metric.place,
          fmt::format("`{}` measures a joint's drive, and would miss the actuator `{}`",
                      metric.name, actuator->name),
          "measure only joints that no tendon, site or filtered actuator moves");
  }
  const auto is_limited = [&](std::size_t dof) { return model.dofs[dof].effort_limit < kNoLimit; };
  if (quantity == kSaturation && std::ranges::none_of(metric.bodies, is_limited))
    throw InputError(metric.place,
                     fmt::format("no joint of `{}` has an `effort_limit`", metric.name),
                     "give the joints one");
}

void add_logged_positions(const SceneModel& model, Metric& metric) {
  const Scene& scene = model.scene;
  const LoggedColumns log =
      scene.trajectory ? read_measurements(*scene.trajectory, scene.params) : LoggedColumns();
  for (const std::size_t dof : metric.bodies) {
    const std::string name = model.dof_name(dof) + ".q";
    const auto column = std::ranges::find(log.measured, name, &LoggedColumn::name);
    const std::size_t first = metric.logged.size();
    for (std::size_t row = 0; column != log.measured.end() && row < log.times.size(); ++row) {
      if (!std::isnan(column->values[row]))
        metric.logged.push_back({log.times[row], column->values[row]});
    }
    if (metric.logged.size() == first)
      throw InputError(
          metric.place, fmt::format("`{}` has no logged `{}` to compare with", metric.name, name),
          "give the scene a `trajectory` with that column, or name other joints with `joint`");
    metric.logged_ends.push_back(metric.logged.size());
  }
}

const MetricKind& read_outline(const Node& map) {
  refuse_debris(map);
  const MetricKind& kind = read_kind(map);
  expect_keys(map, keys_of_metric(kind), fmt::format("a `{}` metric", kind.name));
  return kind;
}

Metric read_metric(const Node& map, const SceneModel& model, const MetricIndexByName& earlier) {
  const MetricKind& kind = read_outline(map);
  const Names& keys = kind.keys;
  check_subject(map, kind, model);

  Metric metric;
  metric.name = map.key;
  metric.kind = &kind;
  metric.place = map.key_place;
  metric.reduce = kind.reduce;
  metric.bodies = read_subjects(map, keys, model);
  read_unit(map.find("unit"), model, metric);
  for (const Node& entry : map.items) read_entry(entry, model, metric);
  check_joints(metric, model);
  if (kind.quantity == Quantity::kLogError) add_logged_positions(model, metric);
  if (contains(keys, "value")) read_expression(map, model, earlier, metric);
  if (metric.from && metric.to && *metric.from > *metric.to) {
    throw InputError(map.find("to")->place, "the window ends before it begins",
                     "swap `from` and `to`");
  }
  return metric;
}

}  // namespace

Names keys_of_metric(const MetricKind& kind) {
  Names keys = kind.keys;
  keys.insert(keys.end(), {"kind", "from", "to", "across", "unit"});
  if (kind.reduce < Reduce::kApex) keys.emplace_back("reduce");
  return keys;
}

Metrics read_metrics(const std::vector<const Node*>& blocks, const SceneModel& model) {
  std::vector<const Node*> entries;
  std::map<std::string, std::size_t> indices;
  for (const Node* block : blocks) {
    if (block == nullptr) continue;
    expect_map(*block, "names and their metrics");
    for (const Node& entry : block->items) {
      const auto [found, is_new] = indices.emplace(entry.key, entries.size());
      (is_new ? entries.emplace_back() : entries[found->second]) = &entry;
    }
  }
  Metrics metrics;
  MetricIndexByName earlier;
  ErrorList errors;
  for (const Node* entry : entries) {
    errors.attempt([&] { metrics.push_back(read_metric(*entry, model, earlier)); });
    earlier.emplace(entry->key, earlier.size());
  }
  errors.raise();
  return metrics;
}

void check_metric_keys(const std::vector<const Node*>& blocks, ErrorList& errors) {
  for (const Node* block : blocks) {
    if (block == nullptr || !block->is_map()) continue;
    for (const Node& entry : block->items) errors.attempt([&] { read_outline(entry); });
  }
}

}  // namespace steel_sweep
