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
  const int articulation = world.dof_infos[index].articulation;
  const ArticulationInfo& info = world.articulations[articulation];
  const auto response_at = [&](int other) -> Real& {
    return response_of(world, index)[other - info.first_dof];
  };
  if (info.eliminated_count > 0)
    eliminate(world, articulation, response_at, [](const BilateralRow&) { return Real(0.0F); });
  rows.inverse_diagonal = effective_mass_for(1.0F, response_at(index) + parameters.cfm);
  rows.effective_mass = parameters.relaxation * rows.inverse_diagonal;
  const Real inertia = drive_inertia(dof, dt);
  rows.drive = {drive_demand(world, index) * dt, inertia,
                1.0F / (1.0F + inertia * response_at(index)), -dof.effort_limit * dt,
                dof.effort_limit * dt};
  if (options.folds_stiff_drives) rows.drive.share = select(rows.is_folded, 0.0F, rows.drive.share);
  rows.friction_bound = dof.friction * dt;
  rows.friction_speed = state.speed * dof.friction_lead / (dof.friction_lead + dt);

  const Mask driven = inertia > 0.0F && options.drive_rows;
  const Real distances[2] = {state.position - dof.lower, dof.upper - state.position};
  Real count = one_if(driven) + one_if(dof.friction > 0.0F && options.friction);
  for (int side = 0; side < 2; ++side) {
    rows.has_limit[side] =
        distances[side] <= parameters.limit_activation_gap && (options.limits && is_scalar);
    rows.limit_bias[side] = limit_bias_for(world, distances[side]);
    count += one_if(rows.has_limit[side]);
  }
  rows.has_drive = any(driven);
  rows.has_friction = any(dof.friction > 0.0F);
  rows.has_limits = any(rows.has_limit[0] || rows.has_limit[1]);
  const Mask fused = has_fused_limit(world, index);
  rows.has_speed_limit =
      (fused || abs(state.speed) >= parameters.velocity_limit_activation * dof.velocity_limit) &&
      (options.velocity_limits && is_scalar);
  for (int kind = 0; kind < kDofImpulseCount; ++kind) dof_impulse(world, index, kind) = 0.0F;
  return count + 2.0F * one_if(rows.has_speed_limit && !fused);
}

// One pass over the rows of an articulation's dofs.
class DofSweep {
 public:
  KERNEL_INLINE DofSweep(World& world, const ArticulationInfo& articulation)
      : world_(world),
        dofs_(dofs_of(articulation)),
        speeds_(world.dof_speeds + dofs_.begin, articulation.dof_count) {}

  KERNEL_INLINE void solve_drives() {
    for (int dof = dofs_.begin; dof < dofs_.end; ++dof) {
      const DofRows& rows = world_.dof_rows[dof];
      if (rows.has_drive)
        set_impulse(
            dof, kDriveImpulse,
            next_impulse(rows.drive, dof_impulse(world_, dof, kDriveImpulse), speed_of(dof)), 1.0F);
    }
    speeds_.finish();
  }

  KERNEL_INLINE void solve_limits() {
    for (int dof = dofs_.begin; dof < dofs_.end; ++dof) {
      const DofRows& rows = world_.dof_rows[dof];
      if (!rows.has_limits) continue;
      KERNEL_UNROLL(2)
      for (int side = 0; side < 2; ++side) {
        const Real residual =
            side == 0 ? rows.limit_bias[0] + speed_of(dof) : rows.limit_bias[1] - speed_of(dof);
        const Real impulse = max(
            0.0F, dof_impulse(world_, dof, kLowerImpulse + side) - rows.effective_mass * residual);
        set_impulse(dof, kLowerImpulse + side, select(rows.has_limit[side], impulse, 0.0F),
                    side == 0 ? 1.0F : -1.0F);
      }
    }
    speeds_.finish();
  }

  KERNEL_INLINE void solve_friction() {
    for (int dof = dofs_.begin; dof < dofs_.end; ++dof) {
      const DofRows& rows = world_.dof_rows[dof];
      if (!rows.has_friction) continue;
      const Real slip = speed_of(dof) - rows.friction_speed;
      const Real impulse = dof_impulse(world_, dof, kFrictionImpulse) - rows.effective_mass * slip;
      set_impulse(dof, kFrictionImpulse, clamp(impulse, -rows.friction_bound, rows.friction_bound),
                  1.0F);
    }
    speeds_.finish();
  }

  // Solves the speed limits that are fused with a drive, or else the others.
  KERNEL_INLINE void solve_speed_limits(bool are_fused) {
    for (int dof = dofs_.begin; dof < dofs_.end; ++dof) {
      const DofRows& rows = world_.dof_rows[dof];
      const Real speed = speed_of(dof);
      const Real limit = world_.dofs[dof].velocity_limit;
      Mask over = rows.has_speed_limit && abs(speed) > limit;
      if (!any(over)) continue;
      over = over && (are_fused ? has_fused_limit(world_, dof) : !has_fused_limit(world_, dof));
      speeds_.add(response_of(world_, dof),
                  select(over, (signed_like(limit, speed) - speed) * rows.inverse_diagonal, 0.0F));
    }
    speeds_.finish();
  }

 private:
  KERNEL_INLINE Real speed_of(int dof) const { return speeds_[dof - dofs_.begin]; }

  // `sign` is the row's direction along the dof.
  KERNEL_INLINE void set_impulse(int dof, int kind, Real impulse, float sign) {
    Real& held = dof_impulse(world_, dof, kind);
    const Real change = impulse - held;
    if (!any(change != 0.0F)) return;
    held = impulse;
    speeds_.add(response_of(world_, dof), sign > 0 ? change : -change);
  }

  World& world_;
  Range dofs_;
  RowSum speeds_;
};

}  // namespace KERNEL_NAMESPACE
