// Builds all of a step's rows, and runs the Gauss-Seidel iterations over them.
#pragma once

#include "kernels/collision/contact_order.h"
#include "kernels/collision/far_pairs.h"
#include "kernels/constraints/capacity.h"
#include "kernels/constraints/coupled_rows.h"
#include "kernels/constraints/island_groups.h"
#include "kernels/constraints/momentum.h"
#include "kernels/constraints/open_pairs.h"
#include "kernels/constraints/open_rows.h"
#include "kernels/constraints/sleep.h"
#include "kernels/joints/internal_rows.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE bool has_plain_contacts(const World& world) {
  const ContactOptions& options = world.options.contacts;
  return !kSharesWork && !options.coupled_friction && !options.spin_friction;
}

// Whether successive iterations may be taken together, which needs there to be no other work
// between them. A GPU team overlaps them, and a CPU takes a large world's by islands.
KERNEL_INLINE bool overlaps_iterations(const World& world) {
  if (!kSharesWork && !(has_plain_contacts(world) && world.contact_count > 4 * kContactsInCache))
    return false;
  return !world.options.momentum && world.articulation_count == 0 && world.options.iterations > 2;
}

// Predicts the unconstrained velocities, and then builds the rows.
KERNEL void predict_and_build_rows(World& world) {
  enter(world, Stage::kDynamics);
  predict_joint_speeds(world, world.takes_wrenches ? world.applied_wrenches : nullptr,
                       [&](int dof) { return implicit_load(world, dof); });
  predict_velocities(world);
  raise_speed_peaks(world, {0, world.dof_count});
  enter(world, Stage::kRows);
  const Real joint_rows = build_internal_rows(world);
  gate_contacts(world);
  const Real far_rows = skips_far_pairs(world) ? drop_open_pairs(world) : 0.0F;
  if (world.options.contacts.sleeping) put_islands_to_sleep(world);
  enter(world, Stage::kOrder);
  order_contacts(world);
  enter(world, Stage::kPatches);
  if (world.options.patch_friction) {
    place_patch_anchors(world);
  } else {
    place_point_anchors(world);
  }
  enter(world, Stage::kRows);
  reserve_rows(world, joint_rows, far_rows);
  build_normal_rows(world);
  start_friction_rows(world);
  if (world.options.contacts.spin_friction) start_spin_rows(world);
  enter(world, Stage::kOrder);
  if (skips_open_rows(world)) {
    group_acting_rows(world, overlaps_iterations(world));
  } else if (skips_far_pairs(world) && world.options.contacts.skips_open_rows) {
    group_into_levels(world, false, [&](int index) { return !skip_if_open(world, index); });
  } else {
    group_into_levels(world, overlaps_iterations(world));
  }
  enter(world, Stage::kSolve);
}

template <class Moved>
KERNEL_INLINE void solve_contact(World& world, int index, bool with_friction, Moved sides) {
  solve_normal_row(world, world.normal_rows[index], sides);
  if (with_friction) solve_friction_rows(world, index, sides);
  sides.finish();
}

KERNEL_APART void solve_any_contact(World& world, int index, bool with_friction) {
  const NormalRow& row = world.normal_rows[index];
  if (world.options.contacts.coupled_friction && with_friction &&
      row.jacobian.joints.weights == nullptr) {
    solve_coupled_rows(world, index);
  } else {
    solve_contact(world, index, with_friction && row.has_friction, AnySides(world, row));
  }
  if (world.options.contacts.spin_friction && with_friction && row.has_friction)
    solve_spin_rows(world, index);
}

// One iteration on a CPU, over contacts with only a normal row and two friction rows.
KERNEL_APART void solve_plain_contacts(World& world, Range turns, bool has_friction) {
  for (int turn = turns.begin; turn < turns.end; ++turn) {
    const int index = world.schedule[turn].index;
    const NormalRow& row = world.normal_rows[index];
    const bool with_friction = has_friction && row.has_friction;
    if (row.is_idle) continue;
    if (row.sides == Sides::kTwoFree) {
      solve_contact(world, index, with_friction, FreeSides<true>(world, row));
    } else if (row.sides == Sides::kOneFree) {
      solve_contact(world, index, with_friction, FreeSides<false>(world, row));
    } else if (row.sides == Sides::kLinks) {
      solve_contact(world, index, with_friction, LinkSides(world, row));
    } else {
      solve_any_contact(world, index, with_friction);
    }
  }
}

// Solves each contact's normal row and then its friction rows. A GPU team's threads would have to
// take the kinds of sides in turn.
KERNEL void solve_contacts(World& world, int iteration_count, int first_with_friction) {
  for (int iteration = 0; iteration < iteration_count && is_profiled(world); ++iteration)
    count_iteration(world, iteration >= first_with_friction);
  if (has_plain_contacts(world)) {
    const int groups = iteration_count > 1 ? group_islands(world) : 1;
    for (int group = 0, begin = 0; group < groups; ++group) {
      const int end = iteration_count > 1 ? world.group_ends[group] : world.levels.contact_count;
      for (int iteration = 0; iteration < iteration_count; ++iteration)
        solve_plain_contacts(world, {begin, end}, iteration >= first_with_friction);
      begin = end;
    }
    return;
  }
  in_solve_order(world, iteration_count, [&](int index, int iteration) {
    if (!world.normal_rows[index].is_idle)
      solve_any_contact(world, index, iteration >= first_with_friction);
  });
}

KERNEL void solve_without_friction(World& world) { solve_contacts(world, 1, 1); }

KERNEL void run_iterations(World& world, int count, int first_with_friction, bool with_drives) {
  const bool momentum = world.options.momentum;
  const bool with_joints = world.articulation_count > 0 && !world.options.joints.contacts_first;
  if (momentum) start_momentum(world);
  Real age = 0.0F;
  for (int iteration = 0, together = 1; iteration < count; iteration += together) {
    if (iteration > 0 && overlaps_iterations(world)) together = count - iteration;
    if (momentum && iteration > 0) age = extrapolate(world, age, iteration == first_with_friction);
    if (momentum || iteration == 0) renew_energy_bound(world);
    if (with_joints) solve_internal_rows(world, with_drives);
    raise_speed_peaks(world, {0, world.dof_count});
    solve_contacts(world, together, first_with_friction - iteration);
    if (with_joints) solve_speed_limits(world);
    // A huge overshoot can cancel in the next iteration and leave only rounding error, so check
    // now.
    if (iteration == 0 && count > 1) freeze_blown_worlds(world, world.velocities, world.dof_speeds);
  }
  for (int iteration = 0; iteration < count && world.options.joints.contacts_first; ++iteration) {
    solve_internal_rows(world, with_drives);
    solve_speed_limits(world);
  }
  raise_speed_peaks(world, {0, world.dof_count});
}

}  // namespace KERNEL_NAMESPACE
