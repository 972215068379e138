// The order in which the solver's iterations visit contacts.
//
// Each order is a function of a contact's shapes and slot alone. A lane therefore visits its own
// contacts in the same order whatever contacts the other lanes have.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/collision/general_pairs.h"
#include "kernels/constraints/solve_order.h"

namespace KERNEL_NAMESPACE {

template <class KeyOf>
KERNEL_INLINE void order_by(World& world, KeyOf key_of) {
  for_each(world.contact_count, [&](int index) {
    world.sorting[index] = {key_of(world.contacts[index]), index};
  });
  sort_together(world.sorting, world.contact_count);
  for_each(world.contact_count, [&](int i) { world.order[i] = world.sorting[i].index; });
}

KERNEL void order_shuffled(World& world) {
  const Key salt =
      scramble(scramble(world.options.shuffle_seed + 1) + static_cast<Key>(world.header->step));
  order_by(world, [&](const Contact& contact) {
    return scramble((shape_pair_of(contact.key) << 8U | static_cast<Key>(contact.slot)) ^ salt);
  });
}

// Two pairs of bodies (a, a + d) share no body if ⌊a/d⌋ is even for both, or odd for both. So d,
// that parity and the slot give a graph colouring which, unlike a greedy one, does not depend on
// the other contacts.
KERNEL void order_by_colour(World& world) {
  order_by(world, [&](const Contact& contact) {
    const int a = mover_of(world, contact.body_a);
    const int b = mover_of(world, contact.body_b);
    const int low = a < b ? a : b;
    const int distance = a == kStaticBody ? 0 : a + b - 2 * low;
    const int parity = distance == 0 ? 0 : low / distance % 2;
    const int colour = (2 * distance + parity) * kMaxReducedPoints + contact.slot;
    return static_cast<Key>(colour) << 32U | shape_pair_of(contact.key);
  });
}

// Newton finds the contacts that have a closed form in one pass, and the rest in a later one.
KERNEL_INLINE bool is_found_late(const World& world, ShapePair pair) {
  if (is_general_pair(world, pair)) return world.shape_infos[pair.a].type != ShapeType::kPlane;
  return world.shape_infos[pair.a].type >= ShapeType::kCapsule &&
         world.shape_infos[pair.b].type == ShapeType::kBox;
}

KERNEL_INLINE Key order_key(const World& world, Key key) {
  if (world.options.contact_order != ContactOrder::kByPair) return shape_pair_of(key);
  const ShapePair pair = shapes_of(key);
  const auto low = static_cast<Key>(pair.a < pair.b ? pair.a : pair.b);
  const auto high = static_cast<Key>(pair.a < pair.b ? pair.b : pair.a);
  return static_cast<Key>(is_found_late(world, pair)) << 32U | low << 16U | high;
}

// Fills World::sorting with each shape pair's first contact, pairs ascending, and counts them.
KERNEL int sort_shape_pairs(World& world) {
  const int count = compact(
      world.contact_count, [&](int index) { return world.contacts[index].slot == 0; },
      [&](int index, int to) {
        world.sorting[to] = {order_key(world, world.contacts[index].key), index};
      });
  sort_together(world.sorting, count);
  return count;
}

// The by_pair order is Newton's on a CPU: pairs ascend within each of Newton's passes, and each
// pair's contacts stay together. In the interleaved order pairs descend: first the plane pairs with
// all their contacts, then every other pair's first contact, every pair's second, and so on.
// Steel's own order depends on thread timing; this rule is fitted to Steel's published figures.
KERNEL void order_all_contacts(World& world) {
  if (world.options.contact_order == ContactOrder::kShuffled) return order_shuffled(world);
  const int pair_count = sort_shape_pairs(world);
  const bool interleaved = world.options.contact_order == ContactOrder::kInterleaved;
  const auto pair_at = [&](int rank) {
    return world.sorting[interleaved ? pair_count - 1 - rank : rank];
  };
  const auto stays_whole = [&](int rank) {
    return !interleaved ||
           world.shape_infos[shapes_of(pair_at(rank).key).a].type == ShapeType::kPlane;
  };
  int placed = running_sum<int>(
      pair_count,
      [&](int rank) {
        int size = 0;
        while (stays_whole(rank) && has_slot(world, pair_at(rank).index, size)) ++size;
        return Amount<int>{size};
      },
      [&](int rank, const Amount<int>& size, int first) {
        for (int slot = 0; slot < size.amount; ++slot)
          world.order[first + slot] = pair_at(rank).index + slot;
      });
  for (int slot = 0; placed < world.contact_count; ++slot) {
    placed += compact(
        pair_count,
        [&](int rank) { return !stays_whole(rank) && has_slot(world, pair_at(rank).index, slot); },
        [&](int rank, int offset) { world.order[placed + offset] = pair_at(rank).index + slot; });
  }
}

// Unless the contacts are coloured, those on links come first. Both groups keep their order.
KERNEL void order_contacts(World& world) {
  if (world.options.contacts.colored) return order_by_colour(world);

  order_all_contacts(world);
  if (world.articulation_count == 0) return;
  const int count = world.contact_count;
  for_each(count, [&](int from) { world.sorting[from].index = world.order[from]; });
  const auto jointed = [&](int from) {
    return is_jointed(world, world.contacts[world.sorting[from].index]);
  };
  const int first = compact(count, jointed,
                            [&](int from, int to) { world.order[to] = world.sorting[from].index; });
  compact(
      count, [&](int from) { return !jointed(from); },
      [&](int from, int to) { world.order[first + to] = world.sorting[from].index; });
  publish(world.jointed_count, first);
}

}  // namespace KERNEL_NAMESPACE
