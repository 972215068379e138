// Which contacts get rows: the gap gate, Steel's row budget, and the watermarks.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

KERNEL void gate_contacts(World& world) {
  Real count = 0.0F;
  for (int index = 0; index < world.contact_count; ++index) {
    Contact& contact = world.contacts[index];
    count += one_if(contact.active);
    contact.active = contact.active && contact.separation <= world.parameters->gap_gate;
  }
  world.tally->contact_high_water = max(world.tally->contact_high_water, count);
}

// A contact takes one row, or three with friction, in sweep order. The first that does not fit is
// dropped whole, and so is every later one. Each lane counts only its own rows.
KERNEL void reserve_rows(World& world) {
  const Real capacity = world.parameters->row_capacity;
  Real requested = 0.0F;
  Real kept = 0.0F;
  for (int place = 0; place < world.contact_count; ++place) {
    Contact& contact = world.contacts[world.order[place]];
    Anchor& anchor = world.anchors[world.order[place]];
    requested += one_if(contact.active) + 2.0F * one_if(anchor.has_rows);
    const Mask fits = requested <= capacity;
    kept = select(fits, requested, kept);
    contact.active = contact.active && fits;
    anchor.present = anchor.present && fits;
    anchor.has_rows = anchor.has_rows && fits;
  }
  Tally& tally = *world.tally;
  tally.rows_kept_high_water = max(tally.rows_kept_high_water, kept);
  tally.rows_requested_high_water = max(tally.rows_requested_high_water, requested);
  tally.rows_over_capacity_high_water =
      max(tally.rows_over_capacity_high_water, requested - capacity);
  tally.rows_dropped_high_water = max(tally.rows_dropped_high_water, requested - kept);
  tally.overflow_steps += one_if(requested > capacity);
}

}  // namespace KERNEL_NAMESPACE
