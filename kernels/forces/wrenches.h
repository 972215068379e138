// Sums the wrenches on each body, for the solvers that compute all forces from the same state.
#pragma once

#include "kernels/constraints/jacobian.h"
#include "kernels/constraints/solve_order.h"

namespace KERNEL_NAMESPACE {

// These solvers do not iterate in contact order, but that option also decides when two boxes get a
// fifth contact. The contacts are held so that they can be reported after the bodies have moved.
inline void find_contacts_as_newton(StepOptions& options) {
  options.holds_contacts = true;
  options.contact_order = ContactOrder::kByPair;
}

KERNEL void clear_wrenches(World& world) {
  for_each(world.body_count, [&](int body) {
    world.wrenches[body] = {zero3(), zero3()};
    world.push_counts[body] = 0.0F;
  });
}

KERNEL void start_from_applied_wrenches(World& world) {
  clear_wrenches(world);
  for_each(world.takes_wrenches ? world.body_count : 0, [&](int body) {
    world.wrenches[body].force += world.applied_wrenches[body].force;
    world.wrenches[body].torque += world.applied_wrenches[body].torque;
  });
}

// Float sums depend on their order, so each body adds its contacts in the order of their keys.
KERNEL void order_contacts_as_found(World& world) {
  for_each(world.contact_count, [&](int index) { world.order[index] = index; });
  group_into_levels(world);
}

// Adds Jᵀ·λ, where λ is `linear` for the force and `angular` for the torques. A sum starts at +0,
// so adding a zero, in a lane that does not use the row, changes no bit of the sum.
KERNEL void push_along(World& world, const Jacobian& row, int body_a, int body_b, Real linear,
                       Real angular) {
  Wrench& b = world.wrenches[body_b];
  b = {b.force + row.direction * linear, b.torque + row.r_cross_n_b * angular};
  if (body_a == kStaticBody) return;
  Wrench& a = world.wrenches[body_a];
  a = {a.force - row.direction * linear, a.torque - row.r_cross_n_a * angular};
}

KERNEL_INLINE Vec3 point_velocity(const World& world, int body, const Vec3& point) {
  if (body == kStaticBody) return zero3();
  const BodyState& state = world.states[body];
  return state.velocity + cross(state.angular_velocity, point - state.position);
}

}  // namespace KERNEL_NAMESPACE
