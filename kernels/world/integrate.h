// Free-body dynamics: the velocity before contacts, and the move after them.
#pragma once

#include "kernels/math/rotation.h"
#include "kernels/world/frames.h"

namespace KERNEL_NAMESPACE {

constexpr int kMaxGyroscopicMicrosteps = 32;
constexpr int kMaxGyroscopicIterations = 8;
constexpr float kFreezeSpeed = 1e6F;  // m/s or rad/s. Products of slower speeds cannot overflow.

// Torque-free Euler equations over h by the midpoint rule, in body axes:
//   (I - S) ω' = (I + S) ω,   S = (h/2) [I (ω + ω')/2]×
// S is skew, so each iterate keeps the energy ωᵀIω whether or not it has converged.
KERNEL Vec3 cayley_step(const Matrix& inertia, const Vec3& start, Real h, Mask lanes) {
  const Vec3 momentum = inertia * start;
  const Real tolerance = 1e-12F * dot(start, momentum);
  Vec3 end = start;
  for (int iteration = 0; iteration < kMaxGyroscopicIterations && any(lanes); ++iteration) {
    const Vec3 s = inertia * midpoint(start, end) * (0.5F * h);
    Matrix left = inertia;
    for (int axis = 0; axis < 3; ++axis) left.column[axis] -= cross(s, unit_axis(axis));
    // Solved for the change, (I - S)(ω' - ω) = 2Sω, so that rounding scales with the change.
    const Vec3 next = start + solve(left, cross(s, start) * 2.0F);
    const Vec3 change = next - end;
    end = select(lanes, next, end);
    lanes = lanes && dot(change, inertia * change) > tolerance;
  }
  return end;
}

KERNEL Vec3 precess(const Body& body, const Matrix& axes, const Vec3& spin, float dt, Mask lanes) {
  Vec3 local = transpose_times(axes, spin);
  // At this energy |ω|² ≤ ωᵀIω·trace(I⁻¹). Keep each microstep's rotation under half a radian.
  const Real fastest = sqrt(dot(local, body.inertia * local) * trace(body.inverse_inertia));
  const Real wanted = min(2.0F * dt * fastest, to_real(kMaxGyroscopicMicrosteps));
  Real count = 1.0F;
  while (any(lanes && count < wanted)) count += one_if(count < wanted);

  // Scaling I does not change the solution, and keeps a tiny body's determinant in float's range.
  const Matrix inertia = body.inertia * (1.0F / trace(body.inertia));
  for (int done = 0; any(lanes && to_real(done) < count); ++done) {
    local = cayley_step(inertia, local, dt / count, lanes && to_real(done) < count);
  }
  return select(lanes, axes * local, spin);
}

// v̂ = v + h(g + F/m), and ω̂ from the gyroscopic term and h·I⁻¹T.
KERNEL void predict_velocities(World& world) {
  const float dt = world.options.dt;
  for_each(world.body_count, [&](int index) {
    const BodyState& state = world.states[index];
    const Role role = world.body_infos[index].role;
    if (role != Role::kFree) {
      const Velocity given = carried_velocity(world, index, state.position);
      world.velocities[index] = {given.linear + zero3(), given.angular + zero3()};
      return;
    }
    const Body& body = world.bodies[index];
    Vec3 spin = state.angular_velocity;
    const Mask precesses = running(world) && body.anisotropic > 0.0F;
    if (any(precesses)) spin = precess(body, world.frames[index].pose.axes, spin, dt, precesses);
    Vec3 acceleration = gravity_on(world, index);
    if (world.takes_wrenches) {
      const Wrench& applied = world.applied_wrenches[index];
      acceleration += applied.force * body.inverse_mass;
      spin += world.frames[index].inverse_inertia * applied.torque * dt;
    }
    // Adding zero turns -0 into +0, and no later sum can bring -0 back. From here on a zero
    // impulse changes no bit, so it cannot matter whether a pack applies one or skips it.
    world.velocities[index] = {state.velocity + acceleration * dt + zero3(), spin + zero3()};
  });
}

// Symplectic Euler under World::wrenches: v̂ = v + h(F/m + g),  ω̂ = ω + h·I⁻¹(T - ω × Iω).
KERNEL void predict_from_wrenches(World& world) {
  const float dt = world.options.dt;
  for_each(world.body_count, [&](int index) {
    const Body& body = world.bodies[index];
    const Wrench& wrench = world.wrenches[index];
    const Velocity now = velocity_of(world, index);
    const Vec3 gravity = select(body.inverse_mass > 0.0F, gravity_on(world, index), zero3());
    const Vec3 torque = wrench.torque - cross(now.angular, momentum_of(world, index, now.angular));
    world.velocities[index] = {now.linear + (wrench.force * body.inverse_mass + gravity) * dt,
                               now.angular + world.frames[index].inverse_inertia * torque * dt};
  });
}

KERNEL void move_with_present_velocities(World& world) {
  for_each(world.body_count,
           [&](int body) { world.moving_velocities[body] = world.velocities[body]; });
  for_each(world.options.maximal_coordinates ? 0 : world.dof_count,
           [&](int dof) { world.moving_dof_speeds[dof] = world.dof_speeds[dof]; });
}

// Returns the screw motion that carries one pose to the next. With θ the rotation vector, the part
// of Δp perpendicular to θ is scaled by (|θ|/2)·cot(|θ|/2).
KERNEL Motion motion_between(const BodyState& from, const BodyState& to) {
  const HalfTurn rotation = half_turn_of(to.orientation * conjugate(from.orientation));
  const Vec3& sine = rotation.sine;
  const Vec3 shift = to.position - from.position;
  const Vec3 along = sine * (dot(shift, sine) / max(length_squared(sine), 1e-20F));
  return {shift - (shift - along) * (1.0F - rotation.stretch * rotation.cosine),
          rotation_vector(rotation), midpoint(from.position, to.position)};
}

// Returns false for a NaN velocity too.
KERNEL_INLINE Mask is_below_freeze_speed(const Velocity& velocity) {
  return length_squared(velocity.linear) + length_squared(velocity.angular) <
         kFreezeSpeed * kFreezeSpeed;
}

// Stops any world whose step has blown up. The world keeps its last finite state and no longer
// collides, so that it costs the other lanes nothing. The library reports it as diverged.
KERNEL void freeze_blown_worlds(World& world, const Velocity* velocities, const Real* dof_speeds) {
  Real diverged = total_of(
      world.body_count, [&](int body) { return one_if(!is_below_freeze_speed(velocities[body])); });
  if (world.dof_count > 0 && !world.options.maximal_coordinates)
    diverged += total_of(world.dof_count,
                         [&](int dof) { return one_if(!(abs(dof_speeds[dof]) < kFreezeSpeed)); });
  if (any(diverged > 0.0F))
    publish(world.counters->running, one_if(running(world) && diverged == 0.0F));
}

KERNEL_INLINE Real decay(Real damping, float dt) { return max(1.0F - dt * damping, 0.0F); }

KERNEL_INLINE BodyState moved(BodyState state, const Velocity& velocity, float dt) {
  state.position += velocity.linear * dt;
  state.orientation = spun(state.orientation, velocity.angular, dt);
  return state;
}

// Moves each body that is not a link by World::moving_velocities, and then keeps World::velocities,
// damped, as its velocity.
KERNEL void integrate(World& world) {
  const float dt = world.options.dt;
  for_each(world.body_count, [&](int index) {
    if (is_link(world, index)) return;
    BodyState& state = world.states[index];
    const Body& body = world.bodies[index];
    BodyState next = moved(state, world.moving_velocities[index], dt);
    next.velocity = world.velocities[index].linear * decay(body.linear_damping, dt);
    next.angular_velocity = world.velocities[index].angular * decay(body.angular_damping, dt);
    next = select(running(world), next, state);
    world.motions[index] = motion_between(state, next);
    state = next;
  });
}

}  // namespace KERNEL_NAMESPACE
