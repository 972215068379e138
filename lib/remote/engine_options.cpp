#include "lib/remote/engine_options.h"

#include <algorithm>
#include <cctype>

#include "lib/model/fields.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

bool is_ours_alone(const Solver& solver, const Option& option) {
  return solver.is_built_in() &&
         contains(
             {"contact_order", "friction_combine", "restitution_combine", "joint_limit_ke",
              "joint_limit_kd", "free_rigid_torsional_friction", "free_rigid_rolling_friction"},
             option.name);
}

EngineArgument argument_for(const Option& option, const Value& value) {
  EngineArgument argument = {option.maker_name.empty() ? option.name : option.maker_name, value};
  if (const auto* choice = std::get_if<std::string>(&value);
      choice != nullptr && !option.enumeration.empty()) {
    argument.member = option.enumeration + ".";
    for (const char letter : *choice) argument.member += static_cast<char>(std::toupper(letter));
  }
  return argument;
}

}  // namespace

bool is_changed(const Option& option, const Settings& settings) {
  const Value* value = settings.find(option.name);
  return value != nullptr && *value != option.default_value;
}

const Solver* external_equivalent(const Solver& solver) {
  if (!solver.is_built_in()) return &solver;
  const std::string name = solver.is_mujoco ? "mujoco" : "newton." + solver.name;
  const auto found = std::ranges::find(external_solvers(), name, &Solver::name);
  return found == external_solvers().end() ? nullptr : &*found;
}

std::vector<EngineArgument> engine_arguments(const WorldConfig& config, const Solver& engine,
                                             Route route) {
  const Solver& solver = *config.solver;
  const SolverOptions& options = config.options;
  std::vector<EngineArgument> arguments;
  for (const Option& option : solver.options) {
    const bool is_idle =
        option.name == "articulation_constraint_max" && config.model->articulations.empty();
    if (option.route == route && is_changed(option, config.engine_settings) &&
        !is_ours_alone(solver, option) && !is_idle)
      arguments.push_back(argument_for(option, config.engine_settings.at(option.name)));
  }
  if (route == Route::kCollision && solver.is_built_in() && options.contact_warmstart)
    arguments.push_back({"contact_matching", std::string("latest")});
  if (route != Route::kSolver) return arguments;
  if (engine.has(Feature::kAngularDamping) && !engine.has(Feature::kOwnAngularDamping) &&
      options.angular_damping != engine.angular_damping)
    arguments.push_back({"angular_damping", options.angular_damping});
  if (engine.has(Feature::kRowsMetric) && config.outputs.row_counts && !options.row_watermark)
    arguments.push_back({"row_watermark", true});
  return arguments;
}

Names settings_left_out(const WorldConfig& config) {
  Names settings;
  if (config.solver->is_mujoco) return settings;
  for (const Option& option : config.solver->options) {
    if (is_ours_alone(*config.solver, option) && is_changed(option, config.engine_settings))
      settings.push_back(option.name + "=" + to_text(config.engine_settings.at(option.name)));
  }
  for (const Field<DofParameters>& field : kDofFields) {
    const auto is_set = [&](const ModelDof& dof) { return field.is_set_in(dof); };
    if (field.newton_name.empty() && std::ranges::any_of(config.model->dofs, is_set))
      settings.push_back(std::string("the joints' ") + field.name);
  }
  const Model& model = *config.model;
  if (!config.file && !model.transmissions.empty())
    settings.emplace_back("tendons, actuators, and the limits of ball joints");
  if (!config.file && has_friction_rules(model))
    settings.emplace_back("`pairs`, `priority` and `condim: 1`");
  return settings;
}

}  // namespace steel_sweep
