// Predicts the joint speeds before any constraint acts: q̂ = q̇ + h·H̃⁻¹(τ - c).
//
// τ holds the applied force, the passive spring k(q₀ - q) and damper -d·q̇, and an augmented drive.
// The damper and that drive are implicit: H̃ = H + h·d + h·kd + h²·ke. The spring is explicit.
#pragma once

#include "kernels/joints/dynamics.h"

namespace KERNEL_NAMESPACE {

// Returns what an implicit drive adds to the diagonal of H: h·kd + h²·ke.
KERNEL_INLINE Real drive_inertia(const Dof& dof, float dt) { return (dof.ke * dt + dof.kd) * dt; }

// Returns the drive's force at zero joint speed: ke(q_t - q) + kd·q̇_t.
KERNEL_INLINE Real drive_demand(const World& world, int dof) {
  const Control& control = world.controls[dof];
  return world.dofs[dof].ke * (control.target - world.dof_states[dof].position) +
         world.dofs[dof].kd * control.target_velocity;
}

// Whether the dof's drive row also enforces its velocity limit.
KERNEL_INLINE Mask has_fused_limit(const World& world, int dof) {
  const JointOptions& options = world.options.joints;
  return drive_inertia(world.dofs[dof], world.options.dt) > 0.0F &&
         (options.drive_rows && options.fused_velocity_limits);
}

// Scales the speeds of an articulation's scalar dofs by one factor, so that none exceeds its limit.
KERNEL void slow_to_limits(World& world, const ArticulationInfo& articulation) {
  const auto is_slowed = [&](int dof) {
    return !has_fused_limit(world, dof) && world.dof_infos[dof].is_scalar != 0;
  };
  Real ratio = 1.0F;
  for (int dof = articulation.first_dof; dof < articulation.first_dof + articulation.dof_count;
       ++dof) {
    const Real allowed = world.dofs[dof].velocity_limit / abs(world.dof_states[dof].speed);
    ratio = select(running(world) && is_slowed(dof) && allowed < ratio, allowed, ratio);
  }
  if (!any(ratio < 1.0F)) return;
  for (int dof = articulation.first_dof; dof < articulation.first_dof + articulation.dof_count;
       ++dof) {
    Real& speed = world.dof_states[dof].speed;
    speed = select(is_slowed(dof), speed * ratio, speed);
  }
  forward_kinematics(world, articulation);
}

// d = damping + quadratic_damping·|q̇|
KERNEL_INLINE Real damping_of(const World& world, int index) {
  const Dof& dof = world.dofs[index];
  return dof.damping + dof.quadratic_damping * abs(world.dof_states[index].speed);
}

// τ + k(q₀ - q) - d·q̇
KERNEL_INLINE Real undriven_force(const World& world, int index) {
  const Dof& dof = world.dofs[index];
  const DofState& state = world.dof_states[index];
  return world.controls[index].force + dof.stiffness * (dof.rest_q - state.position) -
         damping_of(world, index) * state.speed;
}

// Newton has these two options on each joint, with the same defaults.
constexpr OptionInfo kLimitKeOption = {"joint_limit_ke",
                                       OptionKind::kNumber,
                                       1e4,
                                       0,
                                       kUnbounded,
                                       "N/m or N·m/rad",
                                       "The spring past a joint's limit."};
constexpr OptionInfo kLimitKdOption = {"joint_limit_kd",
                                       OptionKind::kNumber,
                                       10,
                                       0,
                                       kUnbounded,
                                       "N·s/m or N·m·s/rad",
                                       "The damper past a joint's limit."};

// Returns the joint force with an explicit drive. Past a limit, a spring and a damper replace the
// drive.
KERNEL Real explicit_force(const World& world, int index, Real limit_ke, Real limit_kd) {
  const Dof& dof = world.dofs[index];
  const DofState& state = world.dof_states[index];
  const Real excess = state.position - clamp(state.position, dof.lower, dof.upper);
  return undriven_force(world, index) + select(excess != 0.0F,
                                               -limit_ke * excess - limit_kd * state.speed,
                                               drive_demand(world, index) - dof.kd * state.speed);
}

// What a dof adds to τ, and to the diagonal of H.
struct DofLoad {
  Real force, inertia;
};

// Returns the drive's force at the present speed, and at the position that this speed leads to.
KERNEL_INLINE Real explicit_drive(const World& world, int index) {
  const Dof& dof = world.dofs[index];
  return drive_demand(world, index) -
         (dof.ke * world.options.dt + dof.kd) * world.dof_states[index].speed;
}

// A drive's row and a contact or limit that opposes it converge by only H/(H + a) an iteration,
// with a = h·kd + h²·ke. So a drive whose a rivals H is augmented instead, which is exact, unless
// it is saturated: then its row stays at the bound, and needs no iterations.
KERNEL_INLINE DofLoad fold_stiff_drive(World& world, int index, const DofLoad& passive) {
  const Dof& dof = world.dofs[index];
  const ArticulationInfo& articulation = world.articulations[world.dof_infos[index].articulation];
  const Real drive = explicit_drive(world, index);
  const Real inertia = drive_inertia(dof, world.options.dt);
  const Mask folds = 4.0F * inertia > matrix_entry(world, articulation, index, index) &&
                     abs(drive) < dof.effort_limit;
  world.dof_rows[index].is_folded = folds;
  return {select(folds, passive.force + drive, passive.force),
          select(folds, passive.inertia + inertia, passive.inertia)};
}

// Only the explicit part of an augmented drive is clamped to the effort limit.
KERNEL_INLINE DofLoad implicit_load(World& world, int index) {
  const float dt = world.options.dt;
  const Dof& dof = world.dofs[index];
  const DofLoad passive = {undriven_force(world, index), damping_of(world, index) * dt};
  if (world.options.joints.folds_stiff_drives) return fold_stiff_drive(world, index, passive);
  if (world.options.joints.drive_rows) return passive;
  const Real drive = explicit_drive(world, index);
  return {passive.force + clamp(drive, -dof.effort_limit, dof.effort_limit),
          passive.inertia + drive_inertia(dof, dt)};
}

// Turns the -c in World::dof_speeds into q̂. load_of(dof) returns a DofLoad.
template <class LoadOf>
KERNEL_INLINE void solve_for_speeds(World& world, const ArticulationInfo& articulation,
                                    LoadOf load_of) {
  const int end = articulation.first_dof + articulation.dof_count;
  const bool renews = renews_matrices(world);
  for (int dof = articulation.first_dof; dof < end; ++dof) {
    const DofLoad load = load_of(dof);
    world.dof_speeds[dof] += load.force;
    if (renews) matrix_entry(world, articulation, dof, dof) += load.inertia;
  }
  if (renews) factor_matrix(world, articulation);
  solve_matrix(world, articulation, [&](int dof) -> Real& { return world.dof_speeds[dof]; });
  // Adding zero rules out -0, as in predict_velocities.
  for (int dof = articulation.first_dof; dof < end; ++dof)
    world.dof_speeds[dof] =
        world.dof_states[dof].speed + world.dof_speeds[dof] * world.options.dt + 0.0F;
}

// Explicit gyroscopic forces add a share of up to h·ω² of a tumbling articulation's energy each
// second. Where that matters, this assembles the dynamics again with the root's spin halfway to its
// prediction, which is the midpoint rule. Returns whether it did.
KERNEL bool assemble_at_midpoint_spin(World& world, const ArticulationInfo& articulation,
                                      const Wrench* applied) {
  constexpr float kNegligibleGain = 1e-3F;  // 1/s
  const int root = world.articulation_links[articulation.first_link];
  if (world.body_infos[root].role != Role::kFloatingRoot) return false;
  const Mask tumbles =
      running(world) &&
      length_squared(world.states[root].angular_velocity) * world.options.dt > kNegligibleGain;
  if (!any(tumbles)) return false;
  const int first = world.body_infos[root].first_dof + 3;
  Real spin[3];
  for (int i = 0; i < 3; ++i) {
    Real& speed = world.dof_states[first + i].speed;
    spin[i] = speed;
    speed = select(tumbles, 0.5F * (speed + world.dof_speeds[first + i]), speed);
  }
  forward_kinematics(world, articulation);
  assemble_dynamics(world, articulation, applied);
  for (int i = 0; i < 3; ++i) world.dof_states[first + i].speed = spin[i];
  forward_kinematics(world, articulation);
  return true;
}

// `applied` holds wrenches on the links, or is null.
template <class LoadOf>
KERNEL_INLINE void predict_joint_speeds(World& world, const Wrench* applied, LoadOf load_of) {
  if (world.has_kinematic_parent) follow_kinematic_parents(world);
  for_each(world.articulation_count, [&](int index) {
    const ArticulationInfo& articulation = world.articulations[index];
    if (world.options.joints.velocity_limits) slow_to_limits(world, articulation);
    assemble_dynamics(world, articulation, applied);
    solve_for_speeds(world, articulation, load_of);
    if (world.options.joints.midpoint_spin &&
        assemble_at_midpoint_spin(world, articulation, applied))
      solve_for_speeds(world, articulation, load_of);
  });
}

}  // namespace KERNEL_NAMESPACE
