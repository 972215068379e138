#include "lib/remote/newton_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "lib/remote/coordinates.h"
#include "lib/remote/newton_joints.h"
#include "lib/remote/newton_scene.h"
#include "lib/remote/python_text.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

constexpr const char* kDefinitions = R"({imports}import newton
import warp as wp

Solver = newton.solvers.{solver}


def pose(position, rotation=(0.0, 0.0, 0.0, 1.0)):
    return wp.transform(position, rotation)


def new_builder():
    builder = newton.ModelBuilder(gravity={gravity})
    Solver.register_custom_attributes(builder)
    return builder


def build_world():
    builder = new_builder()
{scene}    return builder


def build_model(worlds):
    builder = new_builder()
    builder.replicate(build_world(), worlds{spacing})
{colouring}    model = builder.finalize()
{particles}    newton.eval_fk(model, model.joint_q, model.joint_qd, model)
    return model


def make_pipeline(model):
{pipeline}

def make_solver(model):
{make_solver}{steering})";

constexpr const char* kMain = R"(

def main():
    model = build_model(worlds=1)
    pipeline = make_pipeline(model)
    contacts = pipeline.contacts() if pipeline else None
    solver = make_solver(model)
    state, following, control = model.state(), model.state(), model.control()
    for step in range({steps}):
{steer}        state.clear_forces()
        if pipeline and step % {collide_every} == 0:
            pipeline.collide(state, contacts)
        solver.step(state, following, control, contacts, {dt})
        state, following = following, state
    for body in range(model.body_count):
        print(model.body_label[body], *state.body_q.numpy()[body, :3])
    if model.particle_count:
        print("lowest particle", state.particle_q.numpy()[:, 2].min())


if __name__ == "__main__":
    main()
)";

bool is_ours_alone(const Option& option) {
  return contains(
      {"contact_order", "friction_combine", "restitution_combine", "joint_limit_ke",
       "joint_limit_kd", "free_rigid_torsional_friction", "free_rigid_rolling_friction"},
      option.name);
}

const Solver& newton_equivalent(const Run& run) {
  if (!is_native(run)) return *run.solver;
  const std::string name = "newton." + run.solver->name;
  if (contains(solver_names(), name)) return solver_named(name, {});
  throw InputError({}, fmt::format("Newton has no solver like `{}`", run.solver->name),
                   "export a run of another solver, such as `steel`");
}

std::string value_text(const Option& option, const Value& value) {
  const auto* choice = std::get_if<std::string>(&value);
  if (choice == nullptr || option.enumeration.empty()) return python::literal(value);
  std::string member = *choice;
  for (char& letter : member) letter = static_cast<char>(std::toupper(letter));
  return option.enumeration + "." + member;
}

// Defaults are left to Newton, some of which depend on other options or on the model.
Names arguments_for(const Run& run, Route route) {
  Names arguments;
  for (const Option& option : run.solver->options) {
    const Value& value = run.settings.at(option.name);
    if (option.route != route || value == option.default_value ||
        (is_native(run) && is_ours_alone(option)) ||
        (option.name == kArticulationRows && run.model().articulations.empty()))
      continue;
    const std::string& name = option.maker_name.empty() ? option.name : option.maker_name;
    arguments.push_back(name + "=" + value_text(option, value));
  }
  return arguments;
}

Names pipeline_arguments(const Run& run) {
  Names arguments = arguments_for(run, Route::kCollision);
  if (is_native(run) && run.settings.is_on("contact_warmstart"))
    arguments.emplace_back(R"(contact_matching="latest")");
  return arguments;
}

std::string pipeline_text(const Run& run) {
  if (!uses_newton_contacts(run.settings)) return "    return None  # The solver finds its own.\n";
  Names arguments = pipeline_arguments(run);
  arguments.insert(arguments.begin(), "model");
  return python::call("return newton.CollisionPipeline", arguments);
}

// A config makes its nested groups itself, so their fields are set afterwards.
std::string config_text(const Run& run) {
  Names own;
  std::string nested;
  for (const std::string& argument : arguments_for(run, Route::kConfig)) {
    const std::size_t equals = argument.find('=');
    if (argument.find('.') > equals) {
      own.push_back(argument);
    } else {
      nested += fmt::format("    config.{} = {}\n", argument.substr(0, equals),
                            argument.substr(equals + 1));
    }
  }
  return own.empty() && nested.empty() ? "" : python::call("config = Solver.Config", own) + nested;
}

std::string solver_text(const Run& run, const Solver& solver) {
  const std::string config = config_text(run);
  Names arguments = arguments_for(run, Route::kSolver);
  arguments.insert(arguments.begin(), "model");
  if (!config.empty()) arguments.emplace_back("config=config");
  const double damping = run.settings.number("angular_damping");
  if (solver.has(Feature::kAngularDamping) && !solver.has(Feature::kOwnAngularDamping) &&
      damping != solver.angular_damping) {
    arguments.push_back("angular_damping=" + python::literal(damping));
  }
  if (solver.has(Feature::kRowsMetric) && has_kind(run.metrics(), "rows") &&
      !contains(arguments, "row_watermark=True")) {
    arguments.emplace_back("row_watermark=True");
  }
  return config + python::call("return Solver", arguments);
}

}  // namespace

std::string newton_definitions(const Run& run) {
  const Solver& solver = newton_equivalent(run);
  const bool needs_colours = solver.maker_name == "SolverVBD";
  // Cloth meets cloth across worlds: by its particles, and in Style3D by its triangles.
  const std::optional<Cloth>& cloth = run.model().scene.cloth;
  const char* particles = !cloth ? ""
                                 : "    model.particle_grid, model.particle_max_radius = None, 0.0 "
                                   " # No particle meets another.\n";
  const std::string steering = newton_steering(run);
  std::string spacing;
  if (cloth && solver.maker_name == "SolverStyle3D") {
    spacing = fmt::format(", xforms=[pose(({} * n, 0, 0)) for n in range(worlds)]",
                          python::literal(2 * (cloth->size[0] + cloth->size[1])));
  }
  return fmt::format(
      fmt::runtime(kDefinitions), fmt::arg("solver", solver.maker_name),
      fmt::arg("imports", steering.empty() ? "" : "import bisect\n\n"),
      fmt::arg("gravity", python::tuple(run.model().scene.gravity)),
      fmt::arg("scene", newton_scene(run, solver)),
      fmt::arg("colouring", needs_colours ? "    builder.color(include_bending=True)\n" : ""),
      fmt::arg("spacing", spacing), fmt::arg("particles", particles),
      fmt::arg("steering", steering), fmt::arg("pipeline", pipeline_text(run)),
      fmt::arg("make_solver", solver_text(run, solver)));
}

std::string newton_script(const Run& run) {
  std::string heading = fmt::format(
      "# Written by `steel-sweep export`: the scene {} under {}. It needs `pip install "
      "newton{}`.\n",
      python::text_literal(run.compiled->scene_name), run.solver->name,
      newton_equivalent(run).maker_name == "SolverMuJoCo" ? "[sim]" : "");
  for (const std::string& setting : settings_left_out(run))
    heading += fmt::format("# Left out, because Newton does not have it: {}\n", setting);
  return heading + newton_definitions(run) +
         fmt::format(fmt::runtime(kMain),
                     fmt::arg("steer", control_changes(run).empty()
                                           ? ""
                                           : "        steer(model, control, state, step)\n"),
                     fmt::arg("steps", run.clock.steps),
                     fmt::arg("collide_every", run.settings.integer("collide_every")),
                     fmt::arg("dt", python::literal(run.clock.dt)));
}

Names newton_lines(const Run& run) {
  const bool has_equivalent = contains(solver_names(), "newton." + run.solver->name);
  if (is_native(run) ? !has_equivalent : run.solver->family != Family::kNewton) return {};
  const auto call = [](const std::string& start, Names arguments) {
    arguments.insert(arguments.begin(), "model");
    return start + "(" + join(arguments, ", ") + ")";
  };
  Names lines = {call("solver = newton.solvers." + newton_equivalent(run).maker_name,
                      arguments_for(run, Route::kSolver))};
  if (const Names arguments = pipeline_arguments(run); !arguments.empty())
    lines.push_back(call("pipeline = newton.CollisionPipeline", arguments));
  lines.push_back("sim_dt = 1 / " + format_rounded(1 / run.clock.dt, 9));
  if (run.settings.is_on("enable_joint_friction"))
    lines.emplace_back("# Newton has `enable_joint_friction` only on CUDA.");
  return lines;
}

Names settings_left_out(const Run& run) {
  Names settings;
  for (const Option& option : run.solver->options) {
    const Value& value = run.settings.at(option.name);
    if (is_native(run) && is_ours_alone(option) && value != option.default_value)
      settings.push_back(option.name + "=" + to_text(value));
  }
  return settings;
}

}  // namespace steel_sweep
