// MuJoCo's Euler and implicitfast integrators: v ← v + h·(M + hD)⁻¹f, and then q ← q + h·v. D holds
// the joints' dampers, and for implicitfast also those of the drives, tendons and actuators.
#pragma once

#include "kernels/soft/dynamics.h"

namespace KERNEL_NAMESPACE {

// Under implicitfast, a free body's gyroscopic torque and origin shift are implicit too:
// (I + h(ω × I· - Iω × ·))α = τ.
KERNEL void spin_implicitly(const World& world, const SoftSystem& system, int body,
                            Real* accelerations) {
  const float dt = world.options.dt;
  const Matrix inertia = world_inertia(world, body);
  const Vec3& spin = world.states[body].angular_velocity;
  Matrix slope;
  for (int i = 0; i < 3; ++i)
    slope.column[i] = inertia.column[i] +
                      (cross(spin, inertia.column[i]) + cross(unit_axis(i), inertia * spin)) * dt;
  // The determinant of a small body's inertia would underflow.
  const Real scale = 1.0F / trace(inertia);
  Real* own = accelerations + floating_dof_of(world, system, body);
  const Vec3 angular = solve(slope * scale, inertia * load_vec3(own + 3) * scale);
  const Vec3 arm = centre_arm(world, body);
  store_vec3(own, load_vec3(own) -
                      (cross(angular, cross(spin, arm)) + cross(spin, cross(angular, arm))) * dt);
  store_vec3(own + 3, angular);
}

// Puts in kSearch the accelerations that the step takes. Where damping is implicit they follow from
// the solver's forces, which differ from M·a if the solve was cut short.
KERNEL_APART void find_step_accelerations(const World& world, const SoftSystem& system,
                                          bool is_fast, bool damps_implicitly) {
  const float dt = world.options.dt;
  Real* accelerations = system[kSearch];
  Mask is_damped = is_fast;
  for (int dof = 0; dof < system.size; ++dof) {
    is_damped = is_damped || (system[kDampings][dof] > 0.0F && Mask(damps_implicitly));
    accelerations[dof] =
        system[kSmoothForces][dof] + (system[kInertialForces][dof] - system[kGradient][dof]);
  }
  if (any(is_damped)) {
    const SymmetricMatrix& damped = system.mass_factors;
    copy_matrix(system.mass, damped);
    for (int dof = 0; dof < system.size; ++dof) damped(dof, dof) += system[kDampings][dof] * dt;
    for (int number = 0; number < world.articulation_count && is_fast; ++number) {
      const Range transmissions = transmissions_of(world.articulations[number]);
      for (int index = transmissions.begin; index < transmissions.end; ++index) {
        const TransmissionRow& row = world.transmission_rows[index];
        if (!any(row.passive.inertia != 0.0F)) continue;
        for_each_coupling(world, row.row, [&](int i, int j, Real product) {
          damped(i, j) += row.passive.inertia * dt * product;
        });
      }
    }
    factor(damped, system.mass);
    solve_factored(damped, accelerations);
  }
  for (int dof = 0; dof < system.size; ++dof)
    accelerations[dof] = select(is_damped, accelerations[dof], system[kAccelerations][dof]);
  for (int body = 0; body < world.body_count && is_fast; ++body) {
    if (floating_dof_of(world, system, body) != kNoDof && !has_child(world, body))
      spin_implicitly(world, system, body, accelerations);
  }
}

// Returns the rotation by h·ω.
KERNEL_INLINE Quaternion turn_of(const Vec3& spin, float dt) {
  return rotation_about(unit_or(spin, unit_axis(0)), sqrt(length_squared(spin)) * dt);
}

// Moves a floating body's origin in a straight line, and turns the body about it. `speeds` are its
// six new ones, and become those of where it ends. MuJoCo keeps the angular part of the warm start
// in the body's axes.
KERNEL BodyState float_on(const World& world, int body, Real* speeds, Real* warm) {
  const float dt = world.options.dt;
  const BodyState& state = world.states[body];
  const Vec3 spin = load_vec3(speeds + 3);
  const Quaternion turn = turn_of(spin, dt);
  const Vec3 arm = centre_arm(world, body);
  const Vec3 swing = rotate(turn, arm) - arm;
  const Vec3 velocity = load_vec3(speeds);
  store_vec3(speeds, velocity + cross(spin, swing));
  const Vec3 angular = rotate(turn, load_vec3(warm + 3));
  store_vec3(warm, load_vec3(warm) - cross(load_vec3(warm + 3), arm) + cross(angular, arm + swing));
  store_vec3(warm + 3, angular);
  return {state.position + (velocity - cross(spin, arm)) * dt + swing,
          normalize(turn * state.orientation), load_vec3(speeds), spin};
}

KERNEL void move_articulation(World& world, const ArticulationInfo& articulation, Real* speeds) {
  const float dt = world.options.dt;
  const Mask moves = running(world);
  for_each_link(world, articulation, [&](int body) {
    const BodyInfo& info = world.body_infos[body];
    Real* own = speeds + info.first_dof;
    Real* warm = world.warm_accelerations + info.first_dof;
    if (info.role == Role::kFloatingRoot)
      world.saved_states[body] = float_on(world, body, own, warm);
    if (info.role == Role::kBall) {
      const Quaternion turn = turn_of(load_vec3(own), dt);
      world.ball_rotations[body] =
          select(moves, normalize(turn * world.ball_rotations[body]), world.ball_rotations[body]);
      store_vec3(warm, rotate(turn, load_vec3(warm)));
    }
    for (int i = 0; i < info.dof_count; ++i) {
      DofState& state = world.dof_states[info.first_dof + i];
      const Real position = info.role == Role::kJointed ? state.position + own[i] * dt : Real(0.0F);
      state = {select(moves, position, state.position), select(moves, own[i], state.speed)};
    }
  });
  place_articulation(world, articulation, false,
                     [&](int body) { return world.saved_states[body]; });
}

// A world whose step has blown up keeps its last state, as in freeze_blown_worlds.
KERNEL_APART void move_system(World& world, const SoftSystem& system) {
  Real* speeds = system[kSpeeds];
  Mask is_sound = running(world);
  for (int dof = 0; dof < system.size; ++dof) {
    // Adding zero rules out -0, as in predict_velocities.
    speeds[dof] = speeds[dof] + system[kSearch][dof] * world.options.dt + 0.0F;
    world.warm_accelerations[dof] = system[kAccelerations][dof] + 0.0F;
    is_sound = is_sound && abs(speeds[dof]) < kFreezeSpeed;
    if (dof < world.dof_count) world.dof_speeds[dof] = speeds[dof];
  }
  world.counters->running = one_if(is_sound);
  for (int body = 0; body < world.body_count; ++body) {
    const Role role = world.body_infos[body].role;
    BodyState& state = world.states[body];
    const int first = system.first_dofs[body];
    if (role == Role::kFree)
      state = select(
          is_sound, float_on(world, body, speeds + first, world.warm_accelerations + first), state);
    if (role == Role::kKinematic)
      state = select(is_sound, moved(state, velocity_of(world, body), world.options.dt), state);
  }
  for (int index = 0; index < world.articulation_count; ++index)
    move_articulation(world, world.articulations[index], speeds);
}

}  // namespace KERNEL_NAMESPACE
