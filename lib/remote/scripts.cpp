#include "lib/remote/scripts.h"

#include <fmt/core.h>
#include <regex>

#include "lib/base/error.h"
#include "lib/io/files/embedded.h"
#include "lib/remote/coordinates.h"
#include "lib/remote/describe_model.h"
#include "lib/remote/engine_options.h"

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

// Appends a module of the worker, after those that it imports and without its imports of them.
void append_module(const std::string& name, Names& appended, std::string& source) {
  const auto find = [](const std::string& module) {
    return std::ranges::find(worker_files(), module + ".py", &EmbeddedFile::name);
  };
  appended.push_back(name);
  const std::string text(find(name)->text);
  const std::regex import(R"(\nfrom (\w+) import (\([^)]*\)|[^\n]*))");
  std::string own;
  std::size_t copied = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), import), end; match != end; ++match) {
    const std::string other = (*match)[1];
    const bool is_ours = find(other) != worker_files().end();
    if (is_ours && !contains(appended, other)) append_module(other, appended, source);
    if (!is_ours && other != "__future__") continue;
    own += text.substr(copied, static_cast<std::size_t>(match->position()) - copied);
    copied = static_cast<std::size_t>(match->position() + match->length());
  }
  source += "\n\n" + own + text.substr(copied);
}

std::string worker_source(const Names& modules) {
  std::string source = "from __future__ import annotations\n\nimport json";
  Names appended;
  for (const std::string& name : modules) {
    if (!contains(appended, name)) append_module(name, appended, source);
  }
  return source;
}

// Describes the world with its controls over `steps`, or with only the first if `holds`.
nlohmann::ordered_json scene_with_controls(const WorldConfig& config, const Solver& engine,
                                           int steps, bool holds) {
  nlohmann::ordered_json scene = describe_model(config, engine);
  scene["steps"] = steps;
  std::vector<ControlChange> changes = control_changes(config, 0, holds ? 0 : steps);
  changes.insert(changes.begin(), {0, config.control_table().at_tick(0)});
  for (const auto& [step, controls] : changes) {
    std::vector<double> row;
    append_controls(*config.model, controls, row);
    scene["controls"].push_back({{"step", step}, {"row", row}});
  }
  return scene;
}

std::string package_for(const Solver& engine, const WorldConfig& config) {
  if (engine.family == Family::kMujoco) return "mujoco";
  Names extras;
  if (engine.maker_name == "SolverMuJoCo") extras.emplace_back("sim");
  if (config.file) extras.emplace_back("importers");
  return extras.empty() ? "newton" : "newton[" + join(extras, ",") + "]";
}

constexpr const char* kNewtonEntry = R"(
def build(case=None):
    """Returns (model, solver, pipeline, dt) for one of CASES, by default the first.

    The model holds the start and the first targets. Collide once in collide_every(case) steps.
    """
    return assemble(built_for(case))


def built_for(case):
    scene = CASES[case or next(iter(CASES))]
    return (LoadedModel if "file" in scene else BuiltModel)(scene, worlds=1)


def collide_every(case=None):
    return CASES[case or next(iter(CASES))]["collide_every"]
)";

constexpr const char* kMujocoEntry = R"(
def build(case=None):
    """Returns (model, data) for one of CASES, by default the first, with the first controls."""
    instance = built_for(case)
    return instance.model, instance.at_start()


def built_for(case):
    return Instance(CASES[case or next(iter(CASES))])
)";

}  // namespace

std::string newton_script(const WorldConfig& config, const std::string& scene_name, int steps) {
  const Solver* engine = external_equivalent(*config.solver);
  if (engine == nullptr) {
    throw InputError({}, fmt::format("Newton has no solver like `{}`", config.solver->name),
                     "export a run of another solver, such as `steel`");
  }
  std::string heading = fmt::format(
      "# Written by `steel-sweep export`: the scene {} under {}. It needs `pip install {}`.\n",
      as_ascii(scene_name), config.solver->name, package_for(*engine, config));
  for (const std::string& setting : settings_left_out(config))
    heading += "# Left out, because Newton does not have it: " + setting + "\n";
  return fmt::format(
      R"({}# The scene and the solver's options are in SCENE, at the end.
{}

SCENE = json.loads(r"""{}""")

if __name__ == "__main__":
    run({}(SCENE, worlds=1))
)",
      heading, worker_source({config.file ? "newton_file" : "newton_model"}),
      scene_text(scene_with_controls(config, *engine, steps, false)),
      config.file ? "LoadedModel" : "BuiltModel");
}

std::string apply_script(const std::vector<TunedCase>& cases, const std::string& sweep_name,
                         const Names& additions) {
  // More controls than this would make a script that no editor opens.
  constexpr double kMaxControls = 2e5;
  const Solver& engine = *external_equivalent(*cases[0].config.solver);
  const bool is_mujoco = engine.family == Family::kMujoco;
  Names modules = {is_mujoco ? "mujoco_instance" : "newton_model"};
  Names scenes;
  bool holds = false;
  for (const auto& [label, config, steps] : cases) {
    if (config.file && !is_mujoco) modules.emplace_back("newton_file");
    const double controls = 3.0 * static_cast<double>(cases.size() * config.model->dofs.size()) *
                            config.control_table().ticks;
    const bool is_held = config.is_steered || controls > kMaxControls;
    holds = holds || is_held;
    scenes.push_back(as_ascii(label) + ": " +
                     scene_text(scene_with_controls(config, engine, steps, is_held)));
  }
  return fmt::format(
      R"(# Written by `steel-sweep tune`: the answer for {}. It needs `pip install {}`.
#
#     from apply import build
#     {} = build()
#
# `python apply.py` steps the task{}, and prints where the bodies end.
# This is the code that steel-sweep runs the engine with. build() is at the end, after the data.
{}

CASES = json.loads(r"""{{
{}
}}""")

{}{}

if __name__ == "__main__":
    run(built_for(None))
)",
      as_ascii(sweep_name), package_for(engine, cases[0].config),
      is_mujoco ? "model, data" : "model, solver, pipeline, dt",
      holds ? " with its first controls held" : "", worker_source(modules), join(scenes, ",\n"),
      is_mujoco ? kMujocoEntry : kNewtonEntry,
      additions.empty() ? "" : "\n\n" + join(additions, "\n") + "\n");
}

}  // namespace steel_sweep
