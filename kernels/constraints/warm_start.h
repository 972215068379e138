// Starts each contact from the impulses that it had on the previous step.
#pragma once

#include "kernels/constraints/anchor_history.h"
#include "kernels/constraints/solve_order.h"

namespace KERNEL_NAMESPACE {

struct WarmImpulses {
  Real normal;
  Vec3 friction;
};

// Claims the nearest unclaimed old contact of the same shape pair and returns its impulses, or zero
// if none is within 0.5 mm or `leeway` times the pair's radius, whichever is more.
KERNEL WarmImpulses claim_warm_impulses(World& world, const Contact& contact, float leeway) {
  constexpr float kMatchDistance = 5e-4F;  // m
  const Range range = find_key(world.warm_contacts, world.header->warm_count, contact.key);
  WarmImpulses found = {0.0F, zero3()};
  Real nearest = square(max(kMatchDistance, patch_radius(world, contact) * leeway));
  Real match = -1.0F;
  for (int index = range.begin; index < range.end; ++index) {
    const WarmContact& old = world.warm_contacts[index];
    const Real distance = length_squared(old.position - position_of(contact));
    const Mask fits = contact.active && old.unclaimed && distance < nearest &&
                      dot(old.normal, contact.normal) >= kSameDirection;
    nearest = select(fits, distance, nearest);
    match = select(fits, to_real(index), match);
    found = {select(fits, old.normal_impulse, found.normal),
             select(fits, old.friction_impulse, found.friction)};
  }
  for (int index = range.begin; index < range.end; ++index) {
    WarmContact& old = world.warm_contacts[index];
    old.unclaimed = old.unclaimed && match != to_real(index);
  }
  return found;
}

// The time step never changes within a run, so Steel's factor h/h_previous is 1.
KERNEL void warm_start(World& world, float leeway) {
  const Real decay = world.parameters->warm_start_decay;
  // A shape pair's contacts share their bodies, so no two of them claim an old contact at once.
  in_solve_order(world, [&](int index) {
    const WarmImpulses old = claim_warm_impulses(world, world.contacts[index], leeway);
    NormalRow& row = world.normal_rows[index];
    Anchor& anchor = world.anchors[index];
    row.impulse = decay * old.normal;
    apply_impulse(world, row.jacobian, row.body_a, row.body_b, row.impulse);
    anchor.impulse = select(anchor.inherited, anchor.impulse, old.friction);
  });
  // Friction comes second because its limit needs the whole region's load.
  in_solve_order(world, [&](int index) {
    const Real limit = friction_limit(world, index);
    if (!any(limit > 0.0F)) return;
    if (!world.normal_rows[index].friction_built) build_friction_rows(world, index);
    const Vec2 impulse =
        project(tangents_of(world.contacts[index].normal), world.anchors[index].impulse) * decay;
    set_friction_impulse(world, index,
                         select(limit > 0.0F, clamp_to_disk(impulse, limit), zero2()));
  });
}

KERNEL void remember_impulses(World& world) {
  publish(world.header->warm_count, world.contact_count);
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    world.warm_contacts[index] = {position_of(contact),
                                  contact.normal,
                                  friction_impulse_of(world, index),
                                  world.normal_rows[index].impulse,
                                  contact.active,
                                  contact.key};
  });
}

}  // namespace KERNEL_NAMESPACE
