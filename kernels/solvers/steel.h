// The `steel` solver: projected Gauss-Seidel on velocities, as in Newton's SolverSteel.
#pragma once

#include "kernels/collision/contact_order.h"
#include "kernels/collision/contacts.h"
#include "kernels/constraints/capacity.h"
#include "kernels/constraints/momentum.h"
#include "kernels/constraints/patches.h"
#include "kernels/constraints/sweep_order.h"
#include "kernels/constraints/touches.h"
#include "kernels/constraints/warm_start.h"
#include "kernels/joints/internal_rows.h"

namespace KERNEL_NAMESPACE {

// Each contact's normal row, then at once its friction rows.
// It is the hottest loop, so everything that it calls is inlined.
KERNEL_FLAT void sweep_contacts(World& world, bool with_friction) {
  in_sweep_order(world, [&](int index) {
    NormalRow& row = world.normal_rows[index];
    solve_normal_row(world, row);
    if (with_friction && row.has_friction) solve_friction_rows(world, index);
  });
}

KERNEL void run_sweeps(World& world, int count, int first_with_friction, bool with_drives) {
  const bool momentum = world.schedule.momentum;
  const bool with_joints = world.tree_count > 0 && !world.schedule.joints.contacts_first;
  if (momentum) start_momentum(world);
  Real age = 0.0F;
  for (int sweep = 0; sweep < count; ++sweep) {
    if (momentum && sweep > 0) age = extrapolate(world, age, sweep == first_with_friction);
    if (with_joints) sweep_internal_rows(world, with_drives);
    sweep_contacts(world, sweep >= first_with_friction);
    if (with_joints) sweep_speed_limits(world);
    // A vast overshoot can cancel in the next sweep, and take every true digit with it.
    if (sweep == 0) freeze_blown_worlds(world, world.velocities, world.axis_speeds);
  }
  for (int sweep = 0; sweep < count && world.schedule.joints.contacts_first; ++sweep) {
    sweep_internal_rows(world, with_drives);
    sweep_speed_limits(world);
  }
}

KERNEL void build_rows(World& world) {
  const Real joint_rows = build_internal_rows(world);
  gate_contacts(world);
  order_contacts(world);
  if (world.schedule.patch_friction) {
    place_patch_anchors(world);
  } else {
    place_point_anchors(world);
  }
  reserve_rows(world, joint_rows);
  build_normal_rows(world);
  start_friction_rows(world);
  group_into_levels(world);
}

// The position sweeps give the velocities that move the bodies. The velocity sweeps then take out
// what only served to correct overlap, and their result is what the bodies keep.
KERNEL void solve_velocities(World& world) {
  const Schedule& schedule = world.schedule;
  const int late = schedule.friction_iterations;
  if (schedule.warm_start) warm_start(world);
  project_eliminated_rows(world);
  run_sweeps(world, schedule.iterations, late < 0 ? 0 : schedule.iterations - late, true);
  for_each(world.body_count,
           [&](int body) { world.moving_velocities[body] = world.velocities[body]; });
  for_each(world.axis_count,
           [&](int axis) { world.moving_axis_speeds[axis] = world.axis_speeds[axis]; });
  if (schedule.velocity_iterations == 0) return;
  remove_normal_bias(world);
  remove_friction_bias(world);
  remove_internal_bias(world);
  run_sweeps(world, schedule.velocity_iterations, 0, schedule.joints.drives_in_velocity_sweeps);
}

// One step, from contacts already found.
KERNEL void step_steel(World& world, bool report) {
  predict_joint_speeds(world);
  predict_velocities(world);
  build_rows(world);
  solve_velocities(world);
  if (world.schedule.patch_friction) remember_anchors(world);
  if (world.schedule.warm_start) remember_impulses(world);
  if (report) report_touches(world, true);
  freeze_blown_worlds(world, world.moving_velocities, world.moving_axis_speeds);
  freeze_blown_worlds(world, world.velocities, world.axis_speeds);
  integrate(world);
  integrate_trees(world);
}

}  // namespace KERNEL_NAMESPACE
