// Lets a CPU take a large world's iterations a few islands at a time, while their rows are in the
// cache. Islands share no moving body, so no bit changes.
#pragma once

#include "kernels/constraints/solve_order.h"

namespace KERNEL_NAMESPACE {

// The rows of about so many contacts fill a first-level cache on one lane.
constexpr int kContactsInCache = 64;

// Returns the body that stands for a body's island. Range::begin of World::body_levels holds the
// union-find forest, with -1 at a root.
KERNEL_INLINE int island_of(const World& world, int body) {
  Range* links = world.body_levels;
  int root = body;
  while (links[root].begin >= 0) root = links[root].begin;
  while (body != root) {
    const int next = links[body].begin;
    links[body].begin = root;
    body = next;
  }
  return root;
}

// Reorders World::schedule by groups of whole islands, keeping the order within each group. Returns
// the number of groups, whose ends are in World::group_ends. Call this after group_into_levels.
KERNEL int group_islands(World& world) {
  const int count = world.levels.contact_count;
  const auto contact_at = [&](int turn) -> const Contact& {
    return world.contacts[world.schedule[turn].index];
  };
  for (int body = 0; body < world.body_count; ++body) world.body_levels[body] = {-1, 0};
  for (int turn = 0; turn < count; ++turn) {
    const Contact& contact = contact_at(turn);
    if (contact.body_a == kStaticBody) continue;
    const int a = island_of(world, contact.body_a);
    const int b = island_of(world, contact.body_b);
    if (a != b) world.body_levels[b].begin = a;
  }
  // A root's Range::end is first its island's size, and then its group.
  for (int turn = 0; turn < count; ++turn) {
    const int island = island_of(world, contact_at(turn).body_b);
    world.sorting[turn] = {static_cast<Key>(island), world.schedule[turn].index};
    ++world.body_levels[island].end;
  }
  int groups = 0;
  for (int body = 0, placed = 0; body < world.body_count; ++body) {
    int& entry = world.body_levels[body].end;
    if (entry == 0) continue;
    if (groups == 0 || placed - world.group_ends[groups - 1] >= kContactsInCache)
      world.group_ends[groups++] = placed;
    placed += entry;
    entry = groups - 1;
  }
  // Filling a group moves its entry in `group_ends` from the group's start to its end.
  for (int turn = 0; turn < count; ++turn) {
    const SortItem& item = world.sorting[turn];
    world.schedule[world.group_ends[world.body_levels[item.key].end]++].index = item.index;
  }
  return groups;
}

}  // namespace KERNEL_NAMESPACE
