// Sums each shape pair's contacts for the penetration and contact force metrics.
#pragma once

#include "kernels/constraints/friction_rows.h"
#include "kernels/constraints/normal_rows.h"

namespace KERNEL_NAMESPACE {

// Before the first step nothing is `solved`: there are gaps to report, but no impulses.
KERNEL void report_touches(World& world, bool solved) {
  int count = 0;
  for (int index = 0; index < world.contact_count; ++index) {
    const Contact& contact = world.contacts[index];
    if (contact.slot == 0) {
      world.touch_pairs[count] = {contact.shape_a, contact.shape_b};
      world.touches[count++] = {0.0F, kHuge, zero3()};
    }
    Real separation = contact.separation;
    Vec3 impulse = zero3();
    if (solved) {
      separation = gap_after_move(world, index);
      impulse =
          contact.normal * world.normal_rows[index].impulse + friction_impulse_of(world, index);
    }
    Touch& touch = world.touches[count - 1];
    touch = {select(contact.active, 1.0F, touch.present),
             select(contact.active, min(separation, touch.separation), touch.separation),
             select(contact.active, touch.impulse + impulse, touch.impulse)};
  }
  world.header->touch_count = count;
}

}  // namespace KERNEL_NAMESPACE
