// Nesterov momentum over a world's impulses, with adaptive restart.
//
// Before each iteration but the first, with δ the previous extrapolation:
//   age ← 0 if (λ - λ_previous - δ)·δ < 0, else age + 1
//   γ = max(0, (age - 1)/(age + 2)),   δ ← γ(λ - λ_previous),   λ_previous ← λ,   λ ← λ + δ
// Velocities are linear in λ, so they are extrapolated with it. The next iteration clamps λ.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Vec3 impulses_of(const World& world, int index) {
  const Vec2& friction = world.friction_rows[index].impulse;
  return {world.normal_rows[index].impulse, friction.x, friction.y};
}

KERNEL void start_momentum(World& world) {
  for_each(world.contact_count, [&](int index) {
    world.trends[index] = {impulses_of(world, index), zero3(), 0.0F};
    if (world.options.contacts.spin_friction)
      world.spin_rows[index].previous_impulse = world.spin_rows[index].impulse;
  });
  for_each(world.body_count,
           [&](int body) { world.previous_velocities[body] = world.velocities[body]; });
  for_each(joint_impulse_count(world), [&](int index) {
    world.joint_trends[index] = {world.joint_impulses[index], 0.0F};
  });
  for_each(world.dof_count,
           [&](int dof) { world.previous_dof_speeds[dof] = world.dof_speeds[dof]; });
}

KERNEL void extrapolate_velocities(World& world, Real gamma) {
  for_each(world.body_count, [&](int body) {
    const Velocity now = world.velocities[body];
    const Velocity& before = world.previous_velocities[body];
    world.velocities[body] = {now.linear + (now.linear - before.linear) * gamma,
                              now.angular + (now.angular - before.angular) * gamma};
    world.previous_velocities[body] = now;
  });
}

KERNEL void extrapolate_joints(World& world, Real gamma) {
  for_each(joint_impulse_count(world), [&](int index) {
    Real& impulse = world.joint_impulses[index];
    JointTrend& trend = world.joint_trends[index];
    trend = {impulse, (impulse - trend.previous) * gamma};
    impulse += trend.extrapolation;
  });
  for_each(world.dof_count, [&](int dof) {
    const Real now = world.dof_speeds[dof];
    world.dof_speeds[dof] = now + (now - world.previous_dof_speeds[dof]) * gamma;
    world.previous_dof_speeds[dof] = now;
  });
}

// Extrapolates all impulses and velocities. Returns the new age, the iterations since a restart.
KERNEL Real extrapolate(World& world, Real age, bool restart) {
  for_each(world.contact_count, [&](int index) {
    ImpulseTrend& trend = world.trends[index];
    trend.agreement =
        dot(impulses_of(world, index) - trend.previous - trend.extrapolation, trend.extrapolation);
  });
  // A float sum depends on its order, so this one is serial.
  Real agreement = 0.0F;
  for (int index = 0; index < world.contact_count; ++index)
    agreement += world.trends[index].agreement;
  for (int index = 0; index < joint_impulse_count(world); ++index) {
    const JointTrend& trend = world.joint_trends[index];
    agreement +=
        (world.joint_impulses[index] - trend.previous - trend.extrapolation) * trend.extrapolation;
  }
  age = select(agreement < 0.0F || restart, 0.0F, age + 1.0F);
  const Real gamma = max((age - 1.0F) / (age + 2.0F), 0.0F);

  for_each(world.contact_count, [&](int index) {
    const Vec3 impulses = impulses_of(world, index);
    const Vec3 step = (impulses - world.trends[index].previous) * gamma;
    world.trends[index] = {impulses, step, 0.0F};
    world.normal_rows[index].impulse = impulses.x + step.x;
    world.friction_rows[index].impulse = {impulses.y + step.y, impulses.z + step.z};
    if (!world.options.contacts.spin_friction) return;
    SpinRows& spin = world.spin_rows[index];
    const Vec3 now = spin.impulse;
    spin.impulse += (now - spin.previous_impulse) * gamma;
    spin.previous_impulse = now;
  });
  extrapolate_velocities(world, gamma);

  extrapolate_joints(world, gamma);
  return age;
}

}  // namespace KERNEL_NAMESPACE
