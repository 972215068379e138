// The rows that act on one axis alone. They share that axis's response Y, and A = Y at the axis.
//
//   drive:     λ ← (1 - x)λ + x·[h·ke(q_t - q) + h·kd·q̇_t - a·q̇],  within ±h·effort,
//              with a = h·kd + h²·ke and x = 1/(1 + aA). It has no cfm and no relaxation.
//   limit:     λ ← max(0, λ - ρ(±q̇ + b)/(A + cfm)),  b = βφ/h past the bound and φ/h short of it
//   friction:  λ ← λ - ρ·q̇/(A + cfm),  within ±h·friction
//   speed:     takes out whatever is over the limit, and remembers nothing
#pragma once

#include "kernels/joints/joint_row.h"
#include "kernels/joints/predict.h"

namespace KERNEL_NAMESPACE {

// Returns how many rows Steel would allocate for the axis.
KERNEL Real build_axis_rows(World& world, int index) {
  const JointOptions& options = world.options.joints;
  const Parameters& parameters = *world.parameters;
  const Axis& axis = world.axes[index];
  const AxisState& state = world.axis_states[index];
  const bool is_scalar = world.axis_links[index].is_scalar != 0;
  const float dt = world.options.dt;
  AxisRows& rows = world.axis_rows[index];
  rows.row = empty_row(world, world.axis_entries + place_of(index, world.widest_tree),
                       world.axis_links[index].tree, kNoTree);
  entry_at(rows.row, index).weight = 1.0F;
  find_response(world, rows.row, true);
  const Real response = entry_at(rows.row, index).response;
  rows.inverse_diagonal = gain_for(1.0F, response + parameters.cfm);
  rows.drive_share = 1.0F / (1.0F + drive_inertia(axis, dt) * response);

  const Mask driven = drive_inertia(axis, dt) > 0.0F && options.drive_rows;
  const Real distances[2] = {state.position - axis.lower, axis.upper - state.position};
  Real count = one_if(driven) + one_if(axis.friction > 0.0F && options.friction);
  for (int side = 0; side < 2; ++side) {
    rows.has_limit[side] =
        distances[side] <= parameters.limit_activation_gap && (options.limits && is_scalar);
    rows.limit_bias[side] =
        select(distances[side] < 0.0F, parameters.baumgarte, 1.0F) * distances[side] / dt;
    count += one_if(rows.has_limit[side]);
  }
  const Mask fused = has_fused_limit(world, index);
  rows.has_speed_limit =
      (fused || abs(state.speed) >= parameters.velocity_limit_activation * axis.velocity_limit) &&
      (options.velocity_limits && is_scalar);
  for (int kind = 0; kind < kAxisImpulseCount; ++kind) axis_impulse(world, index, kind) = 0.0F;
  return count + 2.0F * one_if(rows.has_speed_limit && !fused);
}

// `sign` is the row's direction along the axis.
KERNEL_INLINE void set_axis_impulse(World& world, int index, int kind, Real impulse, float sign) {
  Real& held = axis_impulse(world, index, kind);
  const Real change = impulse - held;
  if (!any(change != 0.0F)) return;
  held = impulse;
  apply_joint_impulse(world, world.axis_rows[index].row, change * sign);
}

KERNEL_INLINE void solve_drive_row(World& world, int index) {
  const float dt = world.options.dt;
  const Axis& axis = world.axes[index];
  const Real share = world.axis_rows[index].drive_share;
  const Real wanted =
      drive_demand(world, index) * dt - drive_inertia(axis, dt) * world.axis_speeds[index];
  const Real impulse = (1.0F - share) * axis_impulse(world, index, kDriveImpulse) + share * wanted;
  set_axis_impulse(world, index, kDriveImpulse,
                   clamp(impulse, -axis.effort_limit * dt, axis.effort_limit * dt), 1.0F);
}

KERNEL_INLINE void solve_limit_rows(World& world, int index) {
  const AxisRows& rows = world.axis_rows[index];
  const Real gain = world.parameters->relaxation * rows.inverse_diagonal;
  for (int side = 0; side < 2; ++side) {
    const float sign = side == 0 ? 1.0F : -1.0F;
    const Real residual = world.axis_speeds[index] * sign + rows.limit_bias[side];
    const Real impulse =
        max(0.0F, axis_impulse(world, index, kLowerImpulse + side) - gain * residual);
    set_axis_impulse(world, index, kLowerImpulse + side,
                     select(rows.has_limit[side], impulse, 0.0F), sign);
  }
}

KERNEL_INLINE void solve_joint_friction_row(World& world, int index) {
  const Real bound = world.axes[index].friction * world.options.dt;
  const Real gain = world.parameters->relaxation * world.axis_rows[index].inverse_diagonal;
  const Real impulse =
      axis_impulse(world, index, kFrictionImpulse) - gain * world.axis_speeds[index];
  set_axis_impulse(world, index, kFrictionImpulse, clamp(impulse, -bound, bound), 1.0F);
}

KERNEL_INLINE void solve_speed_limit(World& world, int index, Mask lanes) {
  const AxisRows& rows = world.axis_rows[index];
  const Real speed = world.axis_speeds[index];
  const Real limit = world.axes[index].velocity_limit;
  const Mask over = lanes && rows.has_speed_limit && abs(speed) > limit;
  if (!any(over)) return;
  apply_joint_impulse(
      world, rows.row,
      select(over, (signed_like(limit, speed) - speed) * rows.inverse_diagonal, 0.0F));
}

}  // namespace KERNEL_NAMESPACE
