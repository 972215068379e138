#include "lib/remote/newton_script.h"

#include <fmt/core.h>
#include <regex>

#include "lib/base/error.h"
#include "lib/io/files/embedded.h"
#include "lib/remote/coordinates.h"
#include "lib/remote/describe_model.h"

namespace steel_sweep {
namespace {

// Serializes as ASCII with every quote escaped, which is safe in a comment or a Python string.
std::string as_ascii(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace);
}

// Formats the scene with a line for each key, and for each body, shape or other record.
std::string scene_text(const nlohmann::ordered_json& scene) {
  Names members;
  for (const auto& member : scene.items()) {
    const nlohmann::ordered_json& value = member.value();
    Names records;
    if (value.is_array() && !value.empty() && value[0].is_object())
      std::ranges::transform(value, std::back_inserter(records), as_ascii);
    members.push_back(
        fmt::format(R"("{}": {})", member.key(),
                    records.empty() ? as_ascii(value) : "[\n  " + join(records, ",\n  ") + "]"));
  }
  return "{\n" + join(members, ",\n") + "\n}";
}

std::string python_value(const EngineArgument& argument) {
  if (!argument.member.empty()) return argument.member;
  if (const auto* flag = std::get_if<bool>(&argument.value)) return *flag ? "True" : "False";
  if (const auto* text = std::get_if<std::string>(&argument.value)) return as_ascii(*text);
  // Warp tells 1 from 1.0.
  if (const auto* number = std::get_if<double>(&argument.value)) return as_ascii(*number);
  return std::holds_alternative<std::monostate>(argument.value) ? "None" : to_text(argument.value);
}

// Joins the worker's modules that a script needs, without their imports of each other.
std::string worker_source(bool loads_file) {
  const auto text_of = [](const char* name) {
    return std::string(std::ranges::find(worker_files(), name, &EmbeddedFile::name)->text);
  };
  std::string source = text_of("newton_model.py");
  if (!loads_file) return source;
  const std::regex own_import(
      R"(\nfrom (__future__|own_file|newton_\w+) import (\([^)]*\)|[^\n]*))");
  for (const char* name :
       {"own_file.py", "newton_saved.py", "newton_load.py", "newton_matching.py", "newton_file.py"})
    source += "\n\n" + std::regex_replace(text_of(name), own_import, "");
  return source;
}

std::string left_out_comment(const std::string& setting) {
  return "# Left out, because Newton does not have it: " + setting;
}

}  // namespace

std::string newton_script(const WorldConfig& config, const std::string& scene_name, int steps) {
  const Solver* solver = external_equivalent(*config.solver);
  if (solver == nullptr) {
    throw InputError({}, fmt::format("Newton has no solver like `{}`", config.solver->name),
                     "export a run of another solver, such as `steel`");
  }
  nlohmann::ordered_json scene = describe_model(config, *solver);
  scene["steps"] = steps;
  std::vector<ControlChange> changes = control_changes(config, 0, steps);
  changes.insert(changes.begin(), {0, config.control_table().at_tick(0)});
  for (const auto& [step, controls] : changes) {
    std::vector<double> row;
    append_controls(*config.model, controls, row);
    scene["controls"].push_back({{"step", step}, {"row", row}});
  }

  std::string heading = fmt::format(
      "# Written by `steel-sweep export`: the scene {} under {}. It needs `pip install "
      "newton{}`.\n",
      as_ascii(scene_name), config.solver->name,
      solver->maker_name == "SolverMuJoCo" ? "[sim]" : "");
  for (const std::string& setting : settings_left_out(config))
    heading += left_out_comment(setting) + "\n";
  return fmt::format(
      R"({}# The scene and the solver's options are in SCENE, at the end.
{}

import json

SCENE = json.loads(r"""{}""")

if __name__ == "__main__":
    run({}(SCENE, worlds=1))
)",
      heading, worker_source(config.file != nullptr), scene_text(scene),
      config.file ? "LoadedModel" : "BuiltModel");
}

Names newton_lines(const WorldConfig& config) {
  const Solver* solver = external_equivalent(*config.solver);
  if (solver == nullptr || solver->family != Family::kNewton) return {};
  const auto arguments = [&](Route route) {
    std::string text;
    for (const EngineArgument& argument : engine_arguments(config, *solver, route))
      text += fmt::format(", {}={}", argument.name, python_value(argument));
    return text;
  };
  Names lines = {fmt::format("solver = newton.solvers.{}(model{})", solver->maker_name,
                             arguments(Route::kSolver))};
  if (const std::string collision = arguments(Route::kCollision); !collision.empty())
    lines.push_back(fmt::format("pipeline = newton.CollisionPipeline(model{})", collision));
  lines.push_back("sim_dt = 1 / " + format_rounded(1 / config.options.dt, 9));
  if (config.options.enable_joint_friction)
    lines.emplace_back("# Newton has `enable_joint_friction` only on CUDA.");
  for (const std::string& setting : settings_left_out(config))
    lines.push_back(left_out_comment(setting));
  return lines;
}

}  // namespace steel_sweep
