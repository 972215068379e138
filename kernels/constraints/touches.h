// Sums each shape pair's contacts for the penetration and contact force metrics.
#pragma once

#include "kernels/constraints/friction_rows.h"
#include "kernels/constraints/normal_rows.h"

namespace KERNEL_NAMESPACE {

// Before the first step nothing is `solved`: there are gaps to report, but no impulses.
KERNEL Touch sum_touch(const World& world, int first, bool solved) {
  Touch touch = {0.0F, kHuge, zero3()};
  for (int index = first; has_slot(world, first, index - first); ++index) {
    const Contact& contact = world.contacts[index];
    Real separation = contact.separation;
    Vec3 impulse = zero3();
    if (solved) {
      separation = gap_after_move(world, index);
      impulse =
          contact.normal * world.normal_rows[index].impulse + friction_impulse_of(world, index);
    }
    touch = {select(contact.found, 1.0F, touch.present),
             select(contact.found, min(separation, touch.separation), touch.separation),
             select(contact.found, touch.impulse + impulse, touch.impulse)};
  }
  return touch;
}

KERNEL void list_contacts(World& world, int first, int touch) {
  for (int slot = 0; slot < kMaxManifoldPoints; ++slot) {
    const bool exists = has_slot(world, first, slot);
    const Contact& contact = world.contacts[exists ? first + slot : first];
    world.start_contacts[kMaxManifoldPoints * touch + slot] = {
        one_if(contact.found && exists), contact.separation, contact.normal, position_of(contact)};
  }
}

KERNEL void report_touches(World& world, bool solved) {
  const int count = compact(
      world.contact_count, [&](int index) { return world.contacts[index].slot == 0; },
      [&](int first, int place) {
        world.touch_pairs[place] = {world.contacts[first].shape_a, world.contacts[first].shape_b};
        world.touches[place] = sum_touch(world, first, solved);
        if (world.schedule.lists_contacts) list_contacts(world, first, place);
      });
  publish(world.header->touch_count, count);
}

}  // namespace KERNEL_NAMESPACE
