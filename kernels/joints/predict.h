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
  const JointOptions& options = world.options.joints;
  return drive_inertia(world.axes[axis], world.options.dt) > 0.0F &&
         (options.drive_rows && options.fused_velocity_limits);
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

// τ + k(q₀ - q) - d·q̇
KERNEL_INLINE Real undriven_force(const World& world, int index) {
  const Axis& axis = world.axes[index];
  const AxisState& state = world.axis_states[index];
  return world.controls[index].force + axis.stiffness * (axis.rest - state.position) -
         axis.damping * state.speed;
}

// Newton has these on each joint, with the same defaults.
constexpr OptionInfo kLimitKeOption = {"joint_limit_ke",
                                       OptionKind::kNumber,
                                       1e4,
                                       0,
                                       kUnbounded,
                                       "N/m or N·m/rad",
                                       "The spring past a joint's limit."};
constexpr OptionInfo kLimitKdOption = {"joint_limit_kd", OptionKind::kNumber,  10,           0,
                                       kUnbounded,       "N·s/m or N·m·s/rad", "Its damper."};

// With the drive as it pulls now. Past a bound, a spring and a damper take the drive's place.
KERNEL Real explicit_force(const World& world, int index, Real limit_ke, Real limit_kd) {
  const Axis& axis = world.axes[index];
  const AxisState& state = world.axis_states[index];
  const Real excess = state.position - clamp(state.position, axis.lower, axis.upper);
  return undriven_force(world, index) + select(excess != 0.0F,
                                               -limit_ke * excess - limit_kd * state.speed,
                                               drive_demand(world, index) - axis.kd * state.speed);
}

// What an axis adds to τ, and to the diagonal of H.
struct AxisLoad {
  Real force, inertia;
};

// Only the explicit part of an augmented drive is held to the effort limit.
KERNEL_INLINE AxisLoad implicit_load(const World& world, int index) {
  const float dt = world.options.dt;
  const Axis& axis = world.axes[index];
  const AxisLoad passive = {undriven_force(world, index), axis.damping * dt};
  if (world.options.joints.drive_rows) return passive;
  const Real drive =
      drive_demand(world, index) - (axis.ke * dt + axis.kd) * world.axis_states[index].speed;
  return {passive.force + clamp(drive, -axis.effort_limit, axis.effort_limit),
          passive.inertia + drive_inertia(axis, dt)};
}

// `applied` holds wrenches on the links, or is null. load_of(axis) gives an AxisLoad.
template <class LoadOf>
KERNEL_INLINE void predict_joint_speeds(World& world, const Wrench* applied, LoadOf load_of) {
  for_each(world.tree_count, [&](int index) {
    const TreeLink& tree = world.trees[index];
    const int end = tree.first_axis + tree.axis_count;
    const bool renews = renews_matrices(world);
    if (world.options.joints.velocity_limits) slow_to_limits(world, tree);
    assemble_dynamics(world, tree, applied);
    for (int axis = tree.first_axis; axis < end; ++axis) {
      const AxisLoad load = load_of(axis);
      world.axis_speeds[axis] += load.force;
      if (renews) matrix_entry(world, tree, axis, axis) += load.inertia;
    }
    if (renews) factor_matrix(world, tree);
    solve_matrix(world, tree, [&](int axis) -> Real& { return world.axis_speeds[axis]; });
    // Adding zero rules out -0, as in predict_velocities.
    for (int axis = tree.first_axis; axis < end; ++axis)
      world.axis_speeds[axis] =
          world.axis_states[axis].speed + world.axis_speeds[axis] * world.options.dt + 0.0F;
  });
}

}  // namespace KERNEL_NAMESPACE
