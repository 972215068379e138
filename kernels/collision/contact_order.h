// The order in which the sweeps visit contacts.
//
// Each order is a function of a contact's shapes and slot alone. A lane therefore meets its own
// contacts in the same order whatever other contacts its neighbours bring.
#pragma once

#include "kernels/collision/broad_phase.h"

namespace KERNEL_NAMESPACE {

KERNEL void order_shuffled(World& world) {
  const Key salt =
      scramble(scramble(world.schedule.shuffle_seed + 1) + static_cast<Key>(world.header->step));
  for (int index = 0; index < world.contact_count; ++index) {
    const Contact& contact = world.contacts[index];
    const Key identity = shape_pair_of(contact.key) << 8U | static_cast<Key>(contact.slot);
    world.sorting[index] = {scramble(identity ^ salt), index};
  }
  sort(world.sorting, world.contact_count);
  for (int i = 0; i < world.contact_count; ++i) world.order[i] = world.sorting[i].index;
}

// Fills World::sorting with each shape pair's first contact, pairs ascending, and counts them.
KERNEL int sort_shape_pairs(World& world) {
  int count = 0;
  for (int index = 0; index < world.contact_count; ++index) {
    const Contact& contact = world.contacts[index];
    if (contact.slot == 0) world.sorting[count++] = {shape_pair_of(contact.key), index};
  }
  sort(world.sorting, count);
  return count;
}

// by_pair: pairs ascending, each pair's contacts together.
// interleaved: pairs descending; plane pairs first and whole, then every other pair's first
// contact, every pair's second, and so on. Steel's own order depends on thread timing; this rule
// is the project's, fitted to Steel's published figures.
KERNEL void order_contacts(World& world) {
  if (world.schedule.contact_order == ContactOrder::kShuffled) return order_shuffled(world);
  const int pair_count = sort_shape_pairs(world);
  int placed = 0;
  const auto place = [&](int pair, int first_slot, int end_slot) {
    for (int slot = first_slot; slot < end_slot; ++slot) {
      const int index = world.sorting[pair].index + slot;
      if (index >= world.contact_count || world.contacts[index].slot != slot) return;
      world.order[placed++] = index;
    }
  };
  if (world.schedule.contact_order == ContactOrder::kByPair) {
    for (int pair = 0; pair < pair_count; ++pair) place(pair, 0, kMaxManifoldPoints);
    return;
  }
  const auto on_plane = [&](int pair) {
    return world.links[shapes_of(world.sorting[pair].key).a].type == ShapeType::kPlane;
  };
  for (int pair = pair_count - 1; pair >= 0; --pair) {
    if (on_plane(pair)) place(pair, 0, kMaxManifoldPoints);
  }
  for (int slot = 0; slot < kMaxManifoldPoints; ++slot) {
    for (int pair = pair_count - 1; pair >= 0; --pair) {
      if (!on_plane(pair)) place(pair, slot, slot + 1);
    }
  }
}

}  // namespace KERNEL_NAMESPACE
