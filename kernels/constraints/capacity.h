// Which contacts get rows: the gap gate, Steel's row budget, and the watermarks.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

KERNEL void gate_contacts(World& world) {
  const Real count = total_of(world.contact_count,
                              [&](int index) { return one_if(world.contacts[index].active); });
  publish(world.tally->contact_high_water, max(world.tally->contact_high_water, count));
  for_each(world.contact_count, [&](int index) {
    Contact& contact = world.contacts[index];
    contact.active = contact.active && contact.separation <= world.parameters->gap_gate;
  });
}

KERNEL_INLINE Real rows_of(const World& world, int index) {
  return one_if(world.contacts[index].active) + 2.0F * one_if(world.anchors[index].has_rows);
}

// A contact takes one row, or three with friction, in sweep order. The first that does not fit is
// dropped whole, and so is every later one. Each lane counts only its own rows.
KERNEL void reserve_rows(World& world) {
  const Real capacity = world.parameters->row_capacity;
  const Real requested = running_sum<Real>(
      world.contact_count,
      [&](int place) { return Amount<Real>{rows_of(world, world.order[place])}; },
      [&](int place, const Amount<Real>& rows, Real before) {
        const Mask fits = before + rows.amount <= capacity;
        Contact& contact = world.contacts[world.order[place]];
        Anchor& anchor = world.anchors[world.order[place]];
        contact.active = contact.active && fits;
        anchor.present = anchor.present && fits;
        anchor.has_rows = anchor.has_rows && fits;
      });
  Real kept = requested;
  if (any(requested > capacity))
    kept = total_of(world.contact_count, [&](int index) { return rows_of(world, index); });
  once([&] {
    Tally& tally = *world.tally;
    tally.rows_kept_high_water = max(tally.rows_kept_high_water, kept);
    tally.rows_requested_high_water = max(tally.rows_requested_high_water, requested);
    tally.rows_over_capacity_high_water =
        max(tally.rows_over_capacity_high_water, requested - capacity);
    tally.rows_dropped_high_water = max(tally.rows_dropped_high_water, requested - kept);
    tally.overflow_steps += one_if(requested > capacity);
  });
}

}  // namespace KERNEL_NAMESPACE
