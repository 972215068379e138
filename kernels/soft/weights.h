// The inverse weights by which MuJoCo scales each constraint's compliance. They are diagonals of
// J·M⁻¹·Jᵀ in the model's reference pose, and so are found once for each set of masses.
#pragma once

#include "kernels/soft/dynamics.h"

namespace KERNEL_NAMESPACE {

// Returns rᵀM⁻¹r for the row in kDenseRow, and clears that.
KERNEL Real take_response(const SoftSystem& system) {
  for (int dof = 0; dof < system.size; ++dof) system[kSearch][dof] = system[kDenseRow][dof];
  solve_factored(system.mass_factors, system[kSearch]);
  const Real response = dot(system[kDenseRow], system[kSearch], system.size);
  for (int dof = 0; dof < system.size; ++dof) system[kDenseRow][dof] = 0.0F;
  return response;
}

// MuJoCo gives a lone body that only slides along its own axes the weight of a free one.
KERNEL Mask only_slides(const World& world, int body) {
  const BodyInfo& info = world.body_infos[body];
  if (info.role != Role::kJointed || info.parent != kStaticBody || info.dof_count == 0)
    return false;
  if (has_child(world, body)) return false;
  Mask is_simple = length_squared(world.bodies[body].centre) == 0.0F;
  for (int dof = info.first_dof; dof < info.first_dof + info.dof_count; ++dof) {
    const Vec3 axis =
        abs(transpose_times(world.frames[body].pose.axes, world.dof_frames[dof].direction));
    is_simple = is_simple && Mask(world.dof_infos[dof].is_angular == 0) &&
                max(axis.x, max(axis.y, axis.z)) > 0.999999F;
  }
  return is_simple;
}

KERNEL void weigh_body(const World& world, const SoftSystem& system, int body) {
  Real sums[2] = {0.0F, 0.0F};
  for (int row = 0; row < 6; ++row) {
    for (DofChain chain(world, system, body); chain.dof() != kNoDof; chain.climb()) {
      const Velocity motion = chain.motion_at(world, world.states[body].position);
      system[kDenseRow][chain.dof()] = component(row < 3 ? motion.linear : motion.angular, row % 3);
    }
    sums[row / 3] += take_response(system) * (1.0F / 3);
  }
  world.inverse_weights[place_of(body, 2)] =
      select(only_slides(world, body), 1.0F / world.bodies[body].mass, sums[0]);
  world.inverse_weights[place_of(body, 2) + 1] = sums[1];
}

// The three dofs of a ball joint share their mean.
KERNEL void weigh_dofs(const World& world, const SoftSystem& system) {
  for (int dof = 0; dof < world.dof_count; ++dof) {
    system[kDenseRow][dof] = 1.0F;
    dof_weight(world, dof) = take_response(system);
  }
  for (int body = 0; body < world.body_count; ++body) {
    if (world.body_infos[body].role != Role::kBall) continue;
    Real* weights = &dof_weight(world, world.body_infos[body].first_dof);
    store_vec3(weights, splat((weights[0] + weights[1] + weights[2]) * (1.0F / 3)));
  }
  for (int number = 0; number < world.articulation_count; ++number) {
    const Range transmissions = transmissions_of(world.articulations[number]);
    for (int index = transmissions.begin; index < transmissions.end; ++index) {
      add_along(world.transmission_rows[index].row, 1.0F, system[kDenseRow]);
      const ElementInfo& first = world.element_infos[world.transmission_infos[index].first_element];
      const Real response = take_response(system);
      transmission_weight(world, index) =
          first.kind == ElementKind::kBallAngle
              ? dof_weight(world, world.body_infos[first.index].first_dof)
              : response;
    }
  }
}

KERNEL void place_links(World& world) {
  for (int index = 0; index < world.articulation_count; ++index)
    forward_kinematics(world, world.articulations[index]);
  for (int body = 0; body < world.body_count; ++body) place_body(world, body);
}

// The joints go to their reference positions and back. A floating body is turned as it is in the
// world, so that the weights do not depend on when they were found.
KERNEL_APART void find_inverse_weights(World& world, const SoftSystem& system) {
  Real* positions = system[kGradient];
  for (int dof = 0; dof < world.dof_count; ++dof) {
    positions[dof] = world.dof_states[dof].position;
    world.dof_states[dof].position = softness_of(world, SoftPart::kLimit, dof).reference;
  }
  const Quaternion upright = {0.0F, 0.0F, 0.0F, 1.0F};
  for (int body = 0; body < world.body_count; ++body) {
    const Role role = world.body_infos[body].role;
    BodyState& saved = world.saved_states[body] = world.states[body];
    if (role == Role::kFree || role == Role::kFloatingRoot)
      world.states[body] = {zero3(), upright, zero3(), zero3()};
    if (role != Role::kBall) continue;
    saved.orientation = world.ball_rotations[body];
    world.ball_rotations[body] = upright;
  }
  place_links(world);
  assemble_system(world, system);
  for (int body = 0; body < world.body_count; ++body) weigh_body(world, system, body);
  weigh_dofs(world, system);
  Real trace = 0.0F;
  for (int dof = 0; dof < system.size; ++dof) trace += system.mass(dof, dof);
  mean_inertia(world) = trace / to_real(system.size > 0 ? system.size : 1);

  for (int dof = 0; dof < world.dof_count; ++dof) world.dof_states[dof].position = positions[dof];
  for (int body = 0; body < world.body_count; ++body) {
    const BodyState& saved = world.saved_states[body];
    if (world.body_infos[body].role == Role::kBall) {
      world.ball_rotations[body] = saved.orientation;
    } else {
      world.states[body] = saved;
    }
  }
  place_links(world);
  world.parameters->has_new_masses = 0.0F;
}

}  // namespace KERNEL_NAMESPACE
