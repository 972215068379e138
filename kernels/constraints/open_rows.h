// Skips the single contacts that are too far open to take an impulse.
//
// The proof is the one in far_pairs.h, applied to rows that have been built and counted. A team's
// time is proportional to its number of levels (see solve_order.h), and most levels only keep open
// contacts in order. If the proof fails there, only the iterations are repeated, with every
// contact.
#pragma once

#include "kernels/collision/far_pairs.h"
#include "kernels/constraints/friction_rows.h"
#include "kernels/constraints/normal_rows.h"
#include "kernels/constraints/solve_order.h"
#include "kernels/world/integrate.h"

namespace KERNEL_NAMESPACE {

// Returns the E up to which the contact's normal impulse stays zero.
KERNEL_INLINE Real headroom_of_row(const World& world, int index) {
  const NormalRow& row = world.normal_rows[index];
  const Contact& contact = world.contacts[index];
  // The velocity iterations use gap/h as the bias, so take the smaller of the two.
  const Real speed = min(row.bias, contact.separation / world.options.dt);
  const Mask is_open = contact.separation > kGapLeeway && speed > 0.0F;
  return select(contact.active, select(is_open, headroom_for(speed, row.diagonal), 0.0F), kHuge);
}

// Returns whether a CPU may skip the contact. One that bears an anchor is kept.
KERNEL_INLINE bool skip_if_open(World& world, int index) {
  return !world.normal_rows[index].has_friction && may_skip(world, headroom_of_row(world, index));
}

KERNEL_INLINE bool stays_open(const World& world, int index) {
  return any(headroom_of_row(world, index) > world.far.headroom);
}

// An open contact's friction rows still act if another contact of its region bears a load.
KERNEL_INLINE bool may_act(const World& world, int index) {
  const NormalRow& row = world.normal_rows[index];
  if (!stays_open(world, index)) return true;
  for (int other = row.pool.begin; other < row.pool.end && row.has_friction; ++other) {
    if (any(world.normal_rows[other].region == row.region) && !stays_open(world, other))
      return true;
  }
  return false;
}

// Schedules the contacts that may act on a GPU, once their rows are built.
KERNEL void group_acting_rows(World& world, bool overlaps) {
  const Real energy = twice_kinetic_energy(world, [&](int body) { return world.velocities[body]; });
  const Real needed = needed_headroom(world, energy);
  publish(world.far, {energy, needed, needed, 0.0F, running(world)});
  for_each(world.body_count, [&](int body) { world.energy_gains[body] = 0.0F; });
  group_into_levels(world, overlaps, [&](int index) { return may_act(world, index); });
}

KERNEL_APART void restart_with_every_row(World& world, bool overlaps) {
  publish(world.counters->running, one_if(world.far.lanes));
  predict_velocities(world);
  build_normal_rows(world);
  start_friction_rows(world);
  group_into_levels(world, overlaps);
}

// Call this after the iterations. Returns whether the skipped contacts provably took no impulse.
KERNEL bool open_rows_stayed_idle(World& world) {
  Real bound = world.far.energy_bound;
  for (int body = 0; body < world.body_count; ++body) bound += world.energy_gains[body];
  publish(world.far.energy_bound, bound);
  return world.levels.contact_count == world.contact_count || any(bound <= world.far.headroom);
}

}  // namespace KERNEL_NAMESPACE
