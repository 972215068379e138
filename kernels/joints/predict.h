// The joint speeds before any row acts: q̂ = q̇ + h·H̃⁻¹(τ - c).
//
// τ holds the applied force, the passive spring k(q₀ - q) and damper -d·q̇, and an augmented drive.
// The damper and that drive are implicit: H̃ = H + h·d + h·kd + h²·ke. The spring is explicit.
#pragma once

#include "kernels/joints/dynamics.h"

namespace KERNEL_NAMESPACE {

// h·kd + h²·ke
KERNEL_INLINE Real drive_inertia(const Axis& axis, float dt) {
  return (axis.ke * dt + axis.kd) * dt;
}

// ke(q_t - q) + kd·q̇_t: what the drive would give at rest.
KERNEL_INLINE Real drive_demand(const World& world, int axis) {
  const Control& control = world.controls[axis];
  return world.axes[axis].ke * (control.target - world.axis_states[axis].position) +
         world.axes[axis].kd * control.target_velocity;
}

// A drive's row holds its own speed limit, if the two are fused.
KERNEL_INLINE Mask has_fused_limit(const World& world, int axis) {
  const JointSchedule& schedule = world.schedule.joints;
  return drive_inertia(world.axes[axis], world.schedule.dt) > 0.0F &&
         (schedule.drive_rows && schedule.fused_velocity_limits);
}

// Slows all of a tree's one-axis joints alike, until none is over its limit.
KERNEL void slow_to_limits(World& world, const TreeLink& tree) {
  const auto is_slowed = [&](int axis) {
    return !has_fused_limit(world, axis) && world.axis_links[axis].is_scalar != 0;
  };
  Real ratio = 1.0F;
  for (int axis = tree.first_axis; axis < tree.first_axis + tree.axis_count; ++axis) {
    const Real allowed = world.axes[axis].velocity_limit / abs(world.axis_states[axis].speed);
    ratio = select(running(world) && is_slowed(axis) && allowed < ratio, allowed, ratio);
  }
  if (!any(ratio < 1.0F)) return;
  for (int axis = tree.first_axis; axis < tree.first_axis + tree.axis_count; ++axis) {
    Real& speed = world.axis_states[axis].speed;
    speed = select(is_slowed(axis), speed * ratio, speed);
  }
  place_tree_as_it_is(world, tree);
}

// Only the explicit part of an augmented drive is held to the effort limit.
KERNEL_INLINE void add_joint_forces(World& world, const TreeLink& tree, int index) {
  const float dt = world.schedule.dt;
  const Axis& axis = world.axes[index];
  const AxisState& state = world.axis_states[index];
  Real force = world.controls[index].force + axis.stiffness * (axis.rest - state.position) -
               axis.damping * state.speed;
  Real inertia = axis.damping * dt;
  if (!world.schedule.joints.drive_rows) {
    const Real drive = drive_demand(world, index) - (axis.ke * dt + axis.kd) * state.speed;
    force += clamp(drive, -axis.effort_limit, axis.effort_limit);
    inertia += drive_inertia(axis, dt);
  }
  world.axis_speeds[index] += force;
  matrix_entry(world, tree, index, index) += inertia;
}

KERNEL void predict_joint_speeds(World& world) {
  for_each(world.tree_count, [&](int index) {
    const TreeLink& tree = world.trees[index];
    const int end = tree.first_axis + tree.axis_count;
    if (world.schedule.joints.velocity_limits) slow_to_limits(world, tree);
    assemble_dynamics(world, tree);
    for (int axis = tree.first_axis; axis < end; ++axis) add_joint_forces(world, tree, axis);
    factor_matrix(world, tree);
    solve_matrix(world, tree, [&](int axis) -> Real& { return world.axis_speeds[axis]; });
    // Adding zero rules out -0, as in predict_velocities.
    for (int axis = tree.first_axis; axis < end; ++axis)
      world.axis_speeds[axis] =
          world.axis_states[axis].speed + world.axis_speeds[axis] * world.schedule.dt + 0.0F;
  });
}

}  // namespace KERNEL_NAMESPACE
