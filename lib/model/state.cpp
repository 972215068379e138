#include "lib/model/state.h"

#include <random>

#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

// Sets each link's pose and velocity from its joint's start position and speed.
void place_links(const Model& model, States& states) {
  const DofStates dofs = start_dofs(model);
  std::vector<DofLine> lines(dofs.size());
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t index : articulation.links) {
      const ModelBody& body = model.bodies[index];
      const bool is_root = body.info.role == Role::kFloatingRoot;
      const Transform pose =
          pose_by_joint(model, states, dofs, index, model.joints[index].start_rotation,
                        [&](int dof, const DofLine& line) { at(lines, dof) = line; });
      if (is_root) continue;
      BodyState state = body.info.parent == kNoBody ? BodyState{} : at(states, body.info.parent);
      const Vector centre = pose * body.centre;
      state = {centre, pose.rotation,
               state.velocity + cross(state.angular_velocity, centre - state.centre),
               state.angular_velocity};
      for (int dof = body.info.first_dof; dof < body.info.first_dof + body.info.dof_count; ++dof) {
        const ModelDof& parameters = at(model.dofs, dof);
        state.velocity =
            state.velocity + velocity_along(parameters, at(lines, dof), centre) * parameters.qd;
        if (parameters.is_angular)
          state.angular_velocity =
              state.angular_velocity + at(lines, dof).direction * parameters.qd;
      }
      states[index] = state;
    }
  }
}

}  // namespace

States start_states(const Model& model, const Jitter& jitter, int world) {
  // The standard fixes every bit of mt19937_64 and seed_seq, though not of its distributions.
  std::optional<std::mt19937_64> generator;  // Seeding one takes longer than a short run.
  const auto draw = [&](double bound) {
    if (!generator) {
      std::seed_seq seeds = {jitter.seed & 0xFFFFFFFFU, jitter.seed >> 32U,
                             static_cast<std::uint64_t>(world)};
      generator.emplace(seeds);
    }
    return bound * (static_cast<double>((*generator)() >> 11U) * 0x1p-52 - 1);
  };
  States states;
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    const ModelBody& body = model.bodies[index];
    auto [pose, velocity, angular_velocity] = model.starts[index];
    const bool is_loose = body.info.role == Role::kFree || body.info.role == Role::kFloatingRoot;
    if (world > 0 && (jitter.xy > 0 || jitter.yaw > 0) && is_loose) {
      pose.position.x += draw(jitter.xy);
      pose.position.y += draw(jitter.xy);
      pose.rotation = rotation_about({0, 0, 1}, draw(jitter.yaw)) * pose.rotation;
    }
    states.push_back({pose * body.centre, pose.rotation, velocity, angular_velocity});
  }
  place_links(model, states);
  return states;
}

DofStates dofs_of(const Model& model, const State& state) {
  return with_derived_speeds(model, state.bodies,
                             state.dofs.empty() ? start_dofs(model) : state.dofs);
}

}  // namespace steel_sweep
