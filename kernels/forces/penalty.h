// Contacts as explicit springs. With u the velocity of B's point relative to A's, in overlap:
//
//   N = -ke·φ - kd·min(u·n, 0),   friction = -kf·uₜ, no longer than μN
//
// Each coefficient but μ is the average over the two shapes. Friction has no memory, so a held body
// creeps.
#pragma once

#include "kernels/constraints/touches.h"
#include "kernels/forces/wrenches.h"

namespace KERNEL_NAMESPACE {

// An open contact exerts no force, so it is needed only if contacts are held over several steps.
KERNEL_INLINE Real penalty_reach(const World& world) {
  return world.options.collide_every > 1 ? kHuge : 0.0F;
}

// Returns the contact's force on body B.
KERNEL_INLINE Vec3 penalty_force(const World& world, const Contact& contact) {
  const Vec3 velocity = point_velocity(world, contact.body_b, contact.point_b) -
                        point_velocity(world, contact.body_a, contact.point_a);
  const Real load =
      -average_of(world, contact, &Shape::ke) * contact.separation -
      average_of(world, contact, &Shape::kd) * min(dot(velocity, contact.normal), 0.0F);
  const Vec3 drag = tangential(velocity, contact.normal) * average_of(world, contact, &Shape::kf);
  const Real limit = sliding_friction_of(world, contact) * load;
  const Real size = sqrt(length_squared(drag));
  return contact.normal * load - drag * select(size > limit, limit / size, 1.0F);
}

// Sets World::wrenches to the sum of the applied and contact forces.
KERNEL void sum_penalty_forces(World& world) {
  start_from_applied_wrenches(world);
  clear_outcomes(world);
  order_contacts_as_found(world);
  in_solve_order(world, [&](int index) {
    const Contact& contact = world.contacts[index];
    const Mask presses = contact.active && contact.separation < 0.0F;
    if (!any(presses)) return;
    const Vec3 force = select(presses, penalty_force(world, contact), zero3());
    world.outcomes[index].impulse = force * world.options.dt;
    push_along(world,
               sliding_jacobian(world, contact.body_a, contact.body_b, force, contact.point_a,
                                contact.point_b),
               contact.body_a, contact.body_b, 1.0F, 1.0F);
  });
}

// Ends a step of an explicit solver.
KERNEL void move_explicitly(World& world, bool report) {
  if (report) hold_contacts_for_this_step(world);
  move_with_present_velocities(world);
  move_world(world);
  if (report) report_held_contacts(world);
}

}  // namespace KERNEL_NAMESPACE
