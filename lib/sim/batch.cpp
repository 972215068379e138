#include "lib/sim/batch.h"

#include <fmt/core.h>

#include <numeric>

#include "lib/sim/step_options.h"
#include "lib/sim/topology.h"

namespace steel_sweep {

void check_controls(const Model& model, std::size_t worlds, std::span<const Control> controls) {
  std::vector<std::size_t> kinematic;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    if (model.bodies[body].info.role == Role::kKinematic) kinematic.push_back(body);
  }
  const auto can_be_pushed = [&](const BodyWrench& wrench) {
    return model.takes_wrenches && wrench.body < model.bodies.size();
  };
  const auto fits = [&](const Control& control) {
    return std::ranges::all_of(control.wrenches, can_be_pushed) &&
           control.dofs.size() == model.dofs.size() &&
           control.actuators.size() == model.actuators.size() &&
           std::ranges::equal(control.bodies, kinematic, {}, &KinematicBody::body);
  };
  if (controls.size() == worlds && std::ranges::all_of(controls, fits)) return;
  throw std::invalid_argument(
      fmt::format("each of the {} worlds needs a control of {} dofs, {} actuators and {} kinematic "
                  "bodies, and wrenches only if the model takes them",
                  worlds, model.dofs.size(), model.actuators.size(), kinematic.size()));
}

// The lanes of a pack detect collisions and factor mass matrices on the same steps, and a world
// needs both in its first step.
void check_reset(const WorldConfig& config, const State& state, int step) {
  const Model& model = *config.model;
  if (state.bodies.size() != model.bodies.size() ||
      (!state.dofs.empty() && state.dofs.size() != model.dofs.size())) {
    throw std::invalid_argument(
        fmt::format("a state needs {} bodies and {} dofs", model.bodies.size(), model.dofs.size()));
  }
  const long long collide_period = config.options.collide_every;
  const long long factor_period = config.options.update_mass_matrix_interval;
  if (step % collide_period == 0 && step % factor_period == 0) return;
  throw std::invalid_argument(
      fmt::format("a world cannot be reset after step {}: with this `collide_every` and "
                  "`update_mass_matrix_interval`, that must be a multiple of {}",
                  step, std::lcm(collide_period, factor_period)));
}

std::shared_ptr<const WorldConfig> with_parameters(const WorldConfig& config,
                                                   std::shared_ptr<const Model> model) {
  if (config.monitor) throw std::invalid_argument("a monitored world cannot change its parameters");
  auto changed = std::make_shared<WorldConfig>(config);
  changed->model = std::move(model);
  if (std::ranges::equal(TopologyBuffer(config).bytes(), TopologyBuffer(*changed).bytes()) &&
      has_spin_friction(config) == has_spin_friction(*changed) &&
      has_friction_rules(*config.model) == has_friction_rules(*changed->model))
    return changed;
  throw std::invalid_argument(
      "the new model differs in its bodies, joints, meshes, collision filters or kinds of "
      "friction");
}

WorldConfig default_config(std::shared_ptr<const Model> model, const Solver& solver) {
  return {std::move(model), unowned(solver), default_options(solver)};
}

}  // namespace steel_sweep
