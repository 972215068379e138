// The rows that act on a single dof. They share its response Y = H⁻¹Jᵀ, and A is Y at that dof.
//
//   drive:     λ ← (1 - x)λ + x·[h·ke(q_t - q) + h·kd·q̇_t - a·q̇],  within ±h·effort,
//              with a = h·kd + h²·ke and x = 1/(1 + aA). It has no cfm and no relaxation.
//   limit:     λ ← max(0, λ - ρ(±q̇ + b)/(A + cfm)),  b = βφ/h past the bound and φ/h short of it
//   friction:  λ ← λ - ρ(q̇ - q̇₀·τ/(τ + h))/(A + cfm),  within ±h·friction, with q̇₀ the speed
//              before the step and τ the `friction_lead`. It opposes q̇ + τ·q̈.
//   speed:     takes out whatever is over the limit, and remembers nothing
#pragma once

#include "kernels/joints/joint_row.h"
#include "kernels/joints/predict.h"

namespace KERNEL_NAMESPACE {

// Returns how many rows Steel would allocate for the dof.
KERNEL Real build_dof_rows(World& world, int index) {
  const JointOptions& options = world.options.joints;
  const Parameters& parameters = *world.parameters;
  const Dof& dof = world.dofs[index];
  const DofState& state = world.dof_states[index];
  const bool is_scalar = world.dof_infos[index].is_scalar != 0;
  const float dt = world.options.dt;
  DofRows& rows = world.dof_rows[index];
  rows.row = empty_row(world, world.dof_entries + place_of(index, world.widest_articulation),
                       world.dof_infos[index].articulation, kNoArticulation);
  entry_at(rows.row, index).weight = 1.0F;
  find_response(world, rows.row, true);
  const Real response = entry_at(rows.row, index).response;
  rows.inverse_diagonal = effective_mass_for(1.0F, response + parameters.cfm);
  rows.drive_share = 1.0F / (1.0F + drive_inertia(dof, dt) * response);
  if (options.folds_stiff_drives) rows.drive_share = select(rows.is_folded, 0.0F, rows.drive_share);

  rows.friction_speed = state.speed * dof.friction_lead / (dof.friction_lead + dt);

  const Mask driven = drive_inertia(dof, dt) > 0.0F && options.drive_rows;
  const Real distances[2] = {state.position - dof.lower, dof.upper - state.position};
  Real count = one_if(driven) + one_if(dof.friction > 0.0F && options.friction);
  for (int side = 0; side < 2; ++side) {
    rows.has_limit[side] =
        distances[side] <= parameters.limit_activation_gap && (options.limits && is_scalar);
    rows.limit_bias[side] = limit_bias_for(world, distances[side]);
    count += one_if(rows.has_limit[side]);
  }
  const Mask fused = has_fused_limit(world, index);
  rows.has_speed_limit =
      (fused || abs(state.speed) >= parameters.velocity_limit_activation * dof.velocity_limit) &&
      (options.velocity_limits && is_scalar);
  for (int kind = 0; kind < kDofImpulseCount; ++kind) dof_impulse(world, index, kind) = 0.0F;
  return count + 2.0F * one_if(rows.has_speed_limit && !fused);
}

// `sign` is the row's direction along the dof.
KERNEL_INLINE void set_dof_impulse(World& world, int index, int kind, Real impulse, float sign) {
  Real& held = dof_impulse(world, index, kind);
  const Real change = impulse - held;
  if (!any(change != 0.0F)) return;
  held = impulse;
  apply_joint_impulse(world, world.dof_rows[index].row, change * sign);
}

KERNEL_INLINE void solve_drive_row(World& world, int index) {
  const float dt = world.options.dt;
  const Dof& dof = world.dofs[index];
  const ImplicitForce drive = {drive_demand(world, index) * dt, drive_inertia(dof, dt),
                               world.dof_rows[index].drive_share, -dof.effort_limit * dt,
                               dof.effort_limit * dt};
  set_dof_impulse(
      world, index, kDriveImpulse,
      next_impulse(drive, dof_impulse(world, index, kDriveImpulse), world.dof_speeds[index]), 1.0F);
}

KERNEL_INLINE void solve_limit_rows(World& world, int index) {
  const DofRows& rows = world.dof_rows[index];
  const Real effective_mass = world.parameters->relaxation * rows.inverse_diagonal;
  for (int side = 0; side < 2; ++side) {
    const float sign = side == 0 ? 1.0F : -1.0F;
    const Real residual = world.dof_speeds[index] * sign + rows.limit_bias[side];
    const Real impulse =
        max(0.0F, dof_impulse(world, index, kLowerImpulse + side) - effective_mass * residual);
    set_dof_impulse(world, index, kLowerImpulse + side, select(rows.has_limit[side], impulse, 0.0F),
                    sign);
  }
}

KERNEL_INLINE void solve_joint_friction_row(World& world, int index) {
  const Real bound = world.dofs[index].friction * world.options.dt;
  const Real effective_mass = world.parameters->relaxation * world.dof_rows[index].inverse_diagonal;
  const Real slip = world.dof_speeds[index] - world.dof_rows[index].friction_speed;
  const Real impulse = dof_impulse(world, index, kFrictionImpulse) - effective_mass * slip;
  set_dof_impulse(world, index, kFrictionImpulse, clamp(impulse, -bound, bound), 1.0F);
}

KERNEL_INLINE void solve_speed_limit(World& world, int index, Mask lanes) {
  const DofRows& rows = world.dof_rows[index];
  const Real speed = world.dof_speeds[index];
  const Real limit = world.dofs[index].velocity_limit;
  const Mask over = lanes && rows.has_speed_limit && abs(speed) > limit;
  if (!any(over)) return;
  apply_joint_impulse(
      world, rows.row,
      select(over, (signed_like(limit, speed) - speed) * rows.inverse_diagonal, 0.0F));
}

}  // namespace KERNEL_NAMESPACE
