// Visits the contacts so that each body meets its own in sweep order.
//
// A team does that in levels. A contact's level is one above the latest earlier contact on either
// of its moving bodies. The contacts of a level share no moving body, so they can be solved at
// once, and the result is that of the serial sweep, bit for bit. One thread takes them in that
// order too, so that the processor can overlap them.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

// A contact on any link moves its whole tree, so the tree's first link stands for all.
KERNEL_INLINE int mover_of(const World& world, int body) {
  return is_link(world, body)
             ? world.tree_members[world.trees[world.body_links[body].tree].first_link]
             : body;
}

// Regroups World::order by level.
KERNEL void group_into_levels(World& world) {
  const int count = world.contact_count;
  int* ends = world.level_ends;
  for_each(world.body_count, [&](int body) { world.body_levels[body] = 0; });
  for_each(count, [&](int level) { ends[level] = 0; });
  once([&] {
    int level_count = 0;
    for (int place = 0; place < count; ++place) {
      const int index = world.order[place];
      const int a = mover_of(world, world.contacts[index].body_a);
      const int b = mover_of(world, world.contacts[index].body_b);
      int level = world.body_levels[b];
      if (a != kStaticBody) {
        if (world.body_levels[a] > level) level = world.body_levels[a];
        world.body_levels[a] = level + 1;
      }
      world.body_levels[b] = level + 1;
      if (level == level_count) ++level_count;
      ++ends[level];
      world.sorting[index].index = level;
    }
    world.level_count = level_count;
  });
  running_sum<int>(
      world.level_count, [&](int level) { return Amount<int>{ends[level]}; },
      [&](int level, const Amount<int>& /*size*/, int start) { ends[level] = start; });
  // Filling a level moves its mark from its start to its end.
  for_each(count,
           [&](int index) { world.order[take_ticket(ends[world.sorting[index].index])] = index; });
}

// visit(index) may touch the contact's bodies, and read the rows of its body pair.
template <class Visit>
KERNEL_INLINE void in_sweep_order(const World& world, Visit visit) {
  const int level_count = kSharesWork ? world.level_count : 1;
  int start = 0;
  for (int level = 0; level < level_count; ++level) {
    const int end = kSharesWork ? world.level_ends[level] : world.contact_count;
    for_each(end - start, [&](int i) { visit(world.order[start + i]); });
    start = end;
  }
}

}  // namespace KERNEL_NAMESPACE
