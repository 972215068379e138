// Schedules the contacts so that each body sees its own contacts in the order of World::order.
//
// The contacts are sorted into levels. A contact's level is one above that of the latest earlier
// contact on either of its moving bodies. The contacts of a level share no moving body, so a GPU
// team can solve them at once and get the serial result, bit for bit. A single thread also goes
// level by level, so that the processor can overlap independent contacts; see also island_groups.h.
//
// A team can overlap its iterations as well. If no body's contacts span more than P levels (the
// period), a contact of level l can run its k-th iteration at the time l + k·P: each body then
// finishes one iteration before it starts the next. So the contacts are kept in P groups, by
// l mod P.
#pragma once

#include "kernels/world/profile.h"
#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

// Returns the body's mover: the body itself, or for a link the first link of its articulation,
// because a contact on any link moves them all.
KERNEL_INLINE int mover_of(const World& world, int body) {
  return is_link(world, body)
             ? world.articulation_links[world.articulations[world.body_infos[body].articulation]
                                            .first_link]
             : body;
}

// Packs a contact's two movers. The keys of World::sorting hold these until levels replace them.
KERNEL_INLINE Key movers_key(const World& world, const Contact& contact) {
  const int b = mover_of(world, contact.body_b);
  const int a = contact.body_a == kStaticBody ? b : mover_of(world, contact.body_a);
  return static_cast<Key>(a) << 32U | static_cast<Key>(b);
}

// Gives each contact the first level after the last one that used either of its bodies. Calls
// visit(item, level, levels of A, levels of B) before it updates World::body_levels.
template <class Visit>
KERNEL_INLINE void assign_levels(World& world, int count, Visit visit) {
  for (int i = 0; i < count; ++i) {
    SortItem& item = world.sorting[i];
    Range& a = world.body_levels[item.key >> 32U];
    Range& b = world.body_levels[item.key & 0xFFFFFFFFU];
    const int level = a.end > b.end ? a.end : b.end;
    visit(item, level, a, b);
    a.end = b.end = level + 1;
  }
}

// Runs on one thread. In the first iteration a contact may come long before its body's next one, so
// overlapping iterations use the levels of a second pass, which are closer together.
KERNEL void assign_levels(World& world, int count, bool overlaps) {
  if (overlaps) assign_levels(world, count, [](SortItem&, int, Range&, Range&) {});
  Levels levels = {count, {overlaps ? 2 * count : 0, 0}, 1};
  assign_levels(world, count, [&](SortItem& item, int level, Range& a, Range& b) {
    item.key = static_cast<Key>(level);
    if (level >= levels.range.end) levels.range.end = level + 1;
    if (!overlaps) return;
    if (level < levels.range.begin) levels.range.begin = level;
    if (a.begin < 0) a.begin = level;
    if (b.begin < 0) b.begin = level;
    const int span = level + 1 - (a.begin < b.begin ? a.begin : b.begin);
    if (span > levels.period) levels.period = span;
  });
  if (!overlaps || count == 0) levels.period = levels.range.end;
  world.levels = levels;
}

// Fills World::schedule with the contacts of World::order for which is_solved(index) holds.
template <class IsSolved>
KERNEL_INLINE void group_into_levels(World& world, bool overlaps, IsSolved is_solved) {
  const int count = compact(
      world.contact_count, [&](int from) { return is_solved(world.order[from]); },
      [&](int from, int to) {
        const int index = world.order[from];
        world.sorting[to] = {movers_key(world, world.contacts[index]), index};
      });
  for_each(world.body_count, [&](int body) { world.body_levels[body] = {-1, 0}; });
  once([&] { assign_levels(world, count, kSharesWork && overlaps); });
  if (is_profiled(world)) count_shared_work(world, Work::kLevels, world.levels.range.end);
  const int period = world.levels.period;
  int* ends = world.group_ends;
  const auto level_of = [&](int i) { return static_cast<int>(world.sorting[i].key); };
  const auto lag_of = [&](int i) { return kSharesWork ? level_of(i) / period : 0; };
  const auto group_of = [&](int i) { return level_of(i) - lag_of(i) * period; };
  for_each(period, [&](int group) { ends[group] = 0; });
  for_each(count, [&](int i) { take_ticket(ends[group_of(i)]); });
  running_sum<int>(
      period, [&](int group) { return Amount<int>{ends[group]}; },
      [&](int group, const Amount<int>& /*size*/, int start) { ends[group] = start; });
  // Filling a group moves its entry in `ends` from the group's start to its end.
  for_each(count, [&](int i) {
    world.schedule[take_ticket(ends[group_of(i)])] = {world.sorting[i].index, lag_of(i)};
  });
}

KERNEL void group_into_levels(World& world, bool overlaps = false) {
  group_into_levels(world, overlaps, [](int) { return true; });
}

// Calls visit(index, iteration) for each scheduled contact, in each iteration. `visit` may write to
// the contact's bodies, and read the rows of its body pair.
template <class Visit>
KERNEL_INLINE void in_solve_order(const World& world, int iteration_count, Visit visit) {
  const Levels levels = world.levels;
  const ScheduledContact* schedule = world.schedule;
  if (levels.contact_count == 0) return;
  if (!kSharesWork) {
    for (int iteration = 0; iteration < iteration_count; ++iteration) {
      for (int i = 0; i < levels.contact_count; ++i) visit(schedule[i].index, iteration);
    }
    return;
  }
  int round = levels.range.begin / levels.period;
  int group = levels.range.begin % levels.period;
  int start = group == 0 ? 0 : world.group_ends[group - 1];
  const long long last_time = levels.range.end + (iteration_count - 1LL) * levels.period;
  for (long long time = levels.range.begin; time < last_time; ++time) {
    const int end = world.group_ends[group];
    for_each(end - start, [&](int i) {
      const ScheduledContact contact = schedule[start + i];
      if (round >= contact.lag && round - contact.lag < iteration_count)
        visit(contact.index, round - contact.lag);
    });
    start = end;
    if (++group < levels.period) continue;
    group = start = 0;
    ++round;
  }
}

template <class Visit>
KERNEL_INLINE void in_solve_order(const World& world, Visit visit) {
  in_solve_order(world, 1, [&](int index, int /*iteration*/) { visit(index); });
}

}  // namespace KERNEL_NAMESPACE
