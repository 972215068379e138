// Sums each shape pair's contacts for the metrics of contact.
#pragma once

#include "kernels/collision/contacts.h"
#include "kernels/constraints/friction_rows.h"
#include "kernels/constraints/normal_rows.h"

namespace KERNEL_NAMESPACE {

KERNEL Touch sum_touch(const World& world, int first) {
  Touch touch = {0.0F, kHuge, zero3(), zero3(), zero3()};
  for (int index = first; has_slot(world, first, index - first); ++index) {
    const Mask found = world.contacts[index].found;
    const ContactOutcome& outcome = world.outcomes[index];
    const Mask is_deepest = found && outcome.separation < touch.separation;
    touch = {select(found, 1.0F, touch.present),
             select(found, min(outcome.separation, touch.separation), touch.separation),
             select(found, touch.impulse + outcome.impulse, touch.impulse),
             select(is_deepest, position_of(world.contacts[index]), touch.point),
             select(is_deepest, world.contacts[index].normal, touch.normal)};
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

// Sums World::outcomes into one Touch for each shape pair.
KERNEL void report_touches(World& world) {
  const int count = compact(
      world.contact_count, [&](int index) { return world.contacts[index].slot == 0; },
      [&](int first, int touch) {
        world.touch_pairs[touch] = {world.contacts[first].shape_a, world.contacts[first].shape_b};
        world.touches[touch] = sum_touch(world, first);
        if (world.options.lists_contacts) list_contacts(world, first, touch);
      });
  publish(world.header->touch_count, count);
}

// Sets each contact's outcome to its current gap and no impulse.
KERNEL void clear_outcomes(World& world) {
  for_each(world.contact_count, [&](int index) {
    world.outcomes[index] = {world.contacts[index].separation, zero3()};
  });
}

KERNEL_INLINE Vec3 impulse_of_rows(const World& world, int index) {
  return world.contacts[index].normal * world.normal_rows[index].impulse +
         friction_impulse_of(world, index);
}

// Reports the rows' impulses and the predicted gaps. Call this before the bodies move.
KERNEL void report_rows(World& world) {
  for_each(world.contact_count, [&](int index) {
    world.outcomes[index] = {gap_after_move(world, index), impulse_of_rows(world, index)};
  });
  report_touches(world);
}

// Reports held contacts, whose impulses are in World::outcomes. Call this after the bodies move.
KERNEL void report_held_contacts(World& world) {
  place_bodies(world);
  for_each(world.contact_count, [&](int index) {
    world.outcomes[index].separation = carried_contact(world, index).separation;
  });
  report_touches(world);
}

}  // namespace KERNEL_NAMESPACE
