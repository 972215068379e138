// The lines for Isaac Lab's config.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include <set>
#include "lib/remote/answer_lines.h"
#include "lib/remote/changed_fields.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

// The fields of SteelSolverCfg that change the motion. Their defaults are not all Newton's, so each
// is stated.
const Names& steel_fields() {
  static const Names fields = split_list(
      "iterations, baumgarte, friction_anchor_beta, articulation_constraint_max,"
      "free_body_constraint_max, joint_limit_activation_gap, enable_joint_limits,"
      "enable_joint_velocity_limits, velocity_limit_activation_fraction, contact_gap_gate,"
      "solve_mode, update_mass_matrix_interval");
  return fields;
}

const Names& mujoco_warp_fields() {
  static const Names fields = split_list(
      "njmax, nconmax, iterations, ls_iterations, solver, integrator, cone, impratio, tolerance,"
      "use_mujoco_contacts");
  return fields;
}

const char* python_type(const Value& value) {
  if (std::holds_alternative<bool>(value)) return "bool";
  if (std::holds_alternative<long long>(value)) return "int";
  return std::holds_alternative<double>(value) ? "float" : "str";
}

// Isaac Lab hands the solver every field that its constructor takes, so a subclass adds the others.
void open_solver_config(const std::vector<EngineArgument>& arguments, const char* kind,
                        const Names& fields, Names& lines) {
  lines.push_back(fmt::format("from isaaclab_newton.physics import NewtonCfg, {}SolverCfg", kind));
  Names subclass;
  for (const auto& [name, value, member] : arguments) {
    if (!contains(fields, name))
      subclass.push_back(
          fmt::format("    {}: {} = {}", name, python_type(value), python_value(value)));
  }
  if (!subclass.empty()) {
    lines.insert(lines.end(), {"from isaaclab.utils import configclass", "@configclass",
                               fmt::format("class TunedSolverCfg({}SolverCfg):", kind)});
    lines.insert(lines.end(), subclass.begin(), subclass.end());
  }
  lines.push_back(fmt::format("solver_cfg = {}SolverCfg(", subclass.empty() ? kind : "Tuned"));
}

void add_mujoco_warp_config(const WorldConfig& config, Names& lines) {
  constexpr double kLineTolerance = 0.01;  // MuJoCo's default, which needs no subclass.
  std::vector<EngineArgument> arguments = engine_arguments(config, *config.solver, Route::kSolver);
  std::erase_if(arguments, [&](const EngineArgument& argument) {
    return argument.name == "ls_tolerance" && argument.value == Value(kLineTolerance);
  });
  // What is left to Newton's default must be stated, where Isaac Lab may have another.
  for (const EngineArgument& usual :
       {EngineArgument{"integrator", std::string("implicitfast")}, {"use_mujoco_contacts", true}}) {
    if (std::ranges::count(arguments, usual.name, &EngineArgument::name) == 0)
      arguments.push_back(usual);
  }
  open_solver_config(arguments, "MJWarp", mujoco_warp_fields(), lines);
  for (const auto& [name, value, member] : arguments) {
    if (contains(mujoco_warp_fields(), name))
      lines.push_back(fmt::format("    {}={},", name, python_value(value)));
  }
  lines.emplace_back(")");
}

void add_steel_config(const WorldConfig& config, Names& lines) {
  open_solver_config(engine_arguments(config, *external_equivalent(*config.solver), Route::kSolver),
                     "Steel", steel_fields(), lines);
  for (const std::string& name : steel_fields()) {
    Value value = config.engine_settings.at(name);
    if (value == Value() && name == "articulation_constraint_max")
      value = static_cast<long long>(articulation_capacity(*config.model, config.options));
    if (value == Value() && name == "joint_limit_activation_gap") value = kInfinity;
    if (value != Value()) lines.push_back(fmt::format("    {}={},", name, python_value(value)));
  }
  lines.emplace_back(")");
}

// Isaac Lab matches joints by regular expressions.
std::string joint_pattern(const Model& model, std::size_t dof) {
  std::string pattern;
  for (const char letter : model.dof_name(dof)) {
    if (std::string_view(R"(\.^$*+?()[]{}|)").find(letter) != std::string_view::npos)
      pattern += '\\';
    pattern += letter;
  }
  return python_value(pattern);
}

void add_actuators(const WorldConfig& config, Names& lines, Names& unlisted) {
  const std::map<std::string_view, const char*> names = {{"ke", "stiffness"},
                                                         {"kd", "damping"},
                                                         {"armature", "armature"},
                                                         {"friction", "friction"},
                                                         {"effort_limit", "effort_limit_sim"},
                                                         {"velocity_limit", "velocity_limit_sim"}};
  Names arguments;
  for (const auto& change : changed_dof_fields(config)) {
    const auto name = names.find(change.field->name);
    if (name == names.end()) {
      unlisted.push_back(fmt::format("the joints' `{}`", change.field->name));
      continue;
    }
    Names entries;
    for (std::size_t dof = 0; dof < config.model->dofs.size(); ++dof) {
      const ModelDof& own = config.model->dofs[dof];
      if (own.is_scalar)
        entries.push_back(joint_pattern(*config.model, dof) + ": " +
                          python_value(own.as_solved().*change.field->member));
    }
    arguments.push_back(fmt::format(
        "    {}={},", name->second,
        change.common ? python_value(*change.common) : "{" + join(entries, ", ") + "}"));
  }
  if (arguments.empty()) return;
  for (const char* gain : {"stiffness", "damping"}) {  // Both are required. None keeps the model's.
    const std::string start = fmt::format("    {}=", gain);
    if (std::ranges::none_of(arguments,
                             [&](const std::string& line) { return line.starts_with(start); }))
      arguments.push_back(start + "None,");
  }
  lines.insert(lines.end(),
               {"from isaaclab.actuators import ImplicitActuatorCfg",
                "actuators = ImplicitActuatorCfg(", R"(    joint_names_expr=[".*"],)"});
  lines.insert(lines.end(), arguments.begin(), arguments.end());
  lines.emplace_back(")");
}

void add_shape_config(const WorldConfig& config, Names& lines, Names& unlisted) {
  const std::vector<ModelShape>& shapes = config.model->shapes;
  for (const Field<Material>& field : kMaterialFields) {
    const auto value_of = [&](const ModelShape& shape) { return shape.material.*field.member; };
    if (shapes.empty() || field.newton_name.empty()) continue;
    const auto [least, most] = std::ranges::minmax(shapes, {}, value_of);
    const bool is_common = value_of(least) == value_of(most);
    if (is_common && contains({"gap", "margin", "mu"}, field.name)) {
      lines.push_back(fmt::format("physics.default_shape_cfg.{} = {}", field.name,
                                  python_value(value_of(least))));
    } else if (!is_common || field.is_set_in(least.material)) {
      unlisted.push_back(fmt::format("the shapes' `{}`", field.name));
    }
  }
}

}  // namespace

Names isaac_lab_lines(const WorldConfig& config) {
  Names lines = {"from isaaclab.sim import SimulationCfg"};
  Names unlisted = other_changes_to_file(config);
  config.solver->is_steel ? add_steel_config(config, lines) : add_mujoco_warp_config(config, lines);
  // With `collision_decimation` 0, a tick has one collision pass for all its substeps.
  const int substeps = config.options.collide_every;
  lines.push_back(fmt::format(
      "physics = NewtonCfg(solver_cfg=solver_cfg, num_substeps={}, collision_decimation=0)",
      substeps));
  add_shape_config(config, lines, unlisted);
  const Vector& gravity = config.model->gravity;
  lines.push_back(fmt::format("sim = SimulationCfg(dt={}, gravity=({}, {}, {}), physics=physics)",
                              python_step(substeps * config.options.dt), python_value(gravity.x),
                              python_value(gravity.y), python_value(gravity.z)));
  add_actuators(config, lines, unlisted);
  for (const auto& change : changed_body_fields(config))
    unlisted.push_back(fmt::format("the bodies' `{}`{}", change.field->name,
                                   change.common ? " to " + format_exact(*change.common) : ""));
  if (config.file && config.file->call.find("enable_self_collisions=False") != std::string::npos)
    unlisted.emplace_back("self-collisions off");
  for (const auto& [name, value] : config.engine_settings.entries()) {
    if (name.starts_with("disable.") && value == Value(true))
      unlisted.push_back(fmt::format("MuJoCo's flag `{}`", name));
  }
  std::set<CollideAs> forms;
  for (const ModelShape& shape : config.model->shapes) {
    if (shape.mesh && shape.mesh->field_columns == 0) forms.insert(shape.mesh->form);
  }
  if (!forms.empty())
    unlisted.emplace_back(forms == std::set{CollideAs::kHull} ? "meshes as convex hulls"
                                                              : "what each mesh collides as");
  if (!unlisted.empty())
    lines.push_back("# In your assets, set as apply.py does: " + join(unlisted, ", ") + ".");
  return lines;
}

}  // namespace steel_sweep
