#include "lib/report/json/json.h"

#include "lib/report/json/json_tree.h"

namespace steel_sweep {
namespace {

constexpr int kListingFormat = 1;

JsonTree option_json(const Option& option) {
  JsonTree json = {{"name", option.name},
                   {"default", to_json(default_of(option))},
                   {"unit", option.unit},
                   {"range", describe_values(option)},
                   {"help", option.help}};
  return json;
}

}  // namespace

std::string dump(const JsonTree& json, int indent) {
  // Invalid bytes are replaced, because a file path need not be UTF-8.
  return json.dump(indent, ' ', false, JsonTree::error_handler_t::replace);
}

double rounded(double value, double scale) {
  return std::abs(value) < 1e9 ? std::round(value * scale) / scale + 0.0 : value;
}

JsonTree whole_if_it_is(double value) {
  const double whole = std::round(value);
  return std::abs(value - whole) < 1e-9 * std::max(whole, 1.0) ? JsonTree(std::llround(value))
                                                               : JsonTree(value);
}

JsonTree to_json(const Value& value) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return JsonTree();
        } else {
          return JsonTree(held);
        }
      },
      value);
}

std::string settings_json(const Settings& settings, const Names& names) {
  JsonTree json = JsonTree::object();
  for (const std::string& name : names) json[name] = to_json(settings.at(name));
  return dump(json, -1);
}

std::string engines_json(const Engines& engines) {
  JsonTree json = {{"format", kListingFormat}, {"python", engines.interpreter()}};
  for (const Solver& solver : solvers()) json["solvers"][solver.name] = {{"available", true}};
  for (const Solver& outline : external_solvers()) {
    const auto& [solver, obstacle] = engines.inspect(outline);
    JsonTree& entry = json["solvers"][outline.name] = {{"available", solver != nullptr}};
    entry.update(solver ? to_json(engine_record_of(*solver)) : JsonTree{{"message", obstacle}});
  }
  return dump(json, 1) + "\n";
}

std::string options_json(const Solver* solver) {
  JsonTree json = {{"format", kListingFormat}};
  if (solver != nullptr) {
    json["solver"] = solver->name;
  } else {
    json["solvers"] = solver_names();
  }
  for (const Option& option : solver != nullptr ? solver->options : run_options()) {
    json["options"].push_back(option_json(option));
  }
  return dump(json, 1) + "\n";
}

}  // namespace steel_sweep
