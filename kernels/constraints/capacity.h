// Decides which contacts get rows, by the gap gate and Steel's two row budgets, and records the
// high-water marks.
#pragma once

#include "kernels/collision/far_links.h"
#include "kernels/constraints/spin_rows.h"

namespace KERNEL_NAMESPACE {

KERNEL void gate_contacts(World& world) {
  const Real count = total_of(world.contact_count,
                              [&](int index) { return one_if(world.contacts[index].active); });
  publish(world.counters->contact_high_water, max(world.counters->contact_high_water, count));
  for_each(world.contact_count, [&](int index) {
    Contact& contact = world.contacts[index];
    contact.active = contact.active && contact.separation <= world.parameters->gap_gate;
  });
}

KERNEL_INLINE Real rows_of(const World& world, int index) {
  const Contact& contact = world.contacts[index];
  const Real per_anchor =
      2.0F + (world.options.contacts.spin_friction ? spin_row_count(world, contact) : 0.0F);
  return one_if(contact.active) + select(world.anchors[index].has_rows, per_anchor, 0.0F);
}

// A contact takes one row, two more with friction and up to three for spin, in solve order. The
// first contact that does not fit is dropped whole, and so is every later one. Each lane counts
// only its own rows. `range` is a part of World::order, and `taken` rows are already in use.
KERNEL void reserve_budget(World& world, Range range, Real taken, Real capacity,
                           RowCounters& counters) {
  const int* order = world.order + range.begin;
  const int count = range.end - range.begin;
  const Real requested =
      taken + running_sum<Real>(
                  count, [&](int i) { return Amount<Real>{rows_of(world, order[i])}; },
                  [&](int i, const Amount<Real>& rows, Real before) {
                    const Mask fits = taken + before + rows.amount <= capacity;
                    Contact& contact = world.contacts[order[i]];
                    Anchor& anchor = world.anchors[order[i]];
                    contact.active = contact.active && fits;
                    anchor.present = anchor.present && fits;
                    anchor.has_rows = anchor.has_rows && fits;
                  });
  if (!kSharesWork) world.far.rows += requested;
  Real kept = requested;
  if (any(requested > capacity))
    kept = taken + total_of(count, [&](int i) { return rows_of(world, order[i]); });
  const Mask counts = running(world);
  once([&] {
    counters.kept_high_water = max(counters.kept_high_water, min(kept, capacity));
    counters.requested_high_water = max(counters.requested_high_water, requested);
    counters.over_capacity_high_water =
        max(counters.over_capacity_high_water, requested - capacity);
    counters.dropped_high_water = max(counters.dropped_high_water, requested - kept);
    counters.overflow_steps += one_if(counts && requested > capacity);
  });
}

// Joint rows count against the articulations' budget, but are never dropped, because a run that
// exceeds the budget has failed anyway.
KERNEL void reserve_rows(World& world, Real joint_rows, Real far_rows) {
  const Parameters& parameters = *world.parameters;
  if (world.articulation_count > 0 && takes_census(world)) {
    reserve_budget(
        world, {0, world.jointed_count}, select(running(world), joint_rows, 0.0F),
        select(parameters.grows_articulation_rows > 0.0F, kHuge, parameters.articulation_capacity),
        world.counters->articulation);
  }
  reserve_budget(world, {world.jointed_count, world.contact_count}, far_rows,
                 select(parameters.grows_rows > 0.0F, kHuge, parameters.row_capacity),
                 world.counters->free_body);
}

}  // namespace KERNEL_NAMESPACE
