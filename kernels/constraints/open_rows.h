// Lets a GPU team skip the contacts that are too far open to take an impulse.
//
// The proof is the one in far_pairs.h, applied to rows that have been built and counted. A team's
// time is proportional to its number of levels (see solve_order.h), and most levels only keep open
// contacts in order. If the proof fails, only the iterations are repeated, with every contact.
#pragma once

#include "kernels/collision/far_pairs.h"
#include "kernels/constraints/friction_rows.h"
#include "kernels/constraints/normal_rows.h"
#include "kernels/constraints/solve_order.h"
#include "kernels/world/integrate.h"

namespace KERNEL_NAMESPACE {

// Whether the contact's normal impulse stays zero while E is at most FarPairs::headroom.
KERNEL_INLINE bool stays_open(const World& world, int index) {
  const NormalRow& row = world.normal_rows[index];
  const Real gap = world.contacts[index].separation;
  // The velocity iterations use gap/h as the bias, so take the smaller of the two.
  const Real speed = min(row.bias, gap / world.options.dt);
  return row.is_idle || any(gap > kGapLeeway && speed > 0.0F &&
                            headroom_for(speed, row.diagonal) > world.far.headroom);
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

// Schedules the contacts that may act, once their rows are built. The headroom allows for the
// energy that the iterations added in the previous step.
KERNEL void group_acting_rows(World& world, bool overlaps) {
  const Real energy = twice_kinetic_energy(world, [&](int body) { return world.velocities[body]; });
  publish(world.far,
          {energy, max(kCaution * energy, 2.0F * world.far.energy_bound), 0.0F, running(world)});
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
