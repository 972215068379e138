// All the rows within the trees, in Steel's order. No row joins two trees, so each is a task.
#pragma once

#include "kernels/joints/axis_rows.h"
#include "kernels/joints/bilateral_rows.h"

namespace KERNEL_NAMESPACE {

// Returns the number of rows.
KERNEL Real build_internal_rows(World& world) {
  if (world.tree_count == 0) return 0.0F;
  for_each(world.tree_count, [&](int tree) { build_bilateral_rows(world, tree); });
  const Real bilateral = to_real(world.bilateral_count);
  if (!has_axis_rows(world.options.joints)) return bilateral;
  return bilateral +
         total_of(world.axis_count, [&](int axis) { return build_axis_rows(world, axis); });
}

KERNEL void sweep_internal_rows(World& world, bool with_drives) {
  const JointOptions& options = world.options.joints;
  for_each(world.tree_count, [&](int index) {
    const TreeLink& tree = world.trees[index];
    const Range axes = axes_of(tree);
    for (int axis = axes.begin; axis < axes.end && options.drive_rows && with_drives; ++axis)
      solve_drive_row(world, axis);
    solve_bilateral_rows(world, tree);
    for (int axis = axes.begin; axis < axes.end && options.limits; ++axis)
      solve_limit_rows(world, axis);
    for (int axis = axes.begin; axis < axes.end && options.friction; ++axis)
      solve_joint_friction_row(world, axis);
  });
}

// The limits that have rows of their own, then those fused with a drive.
KERNEL void sweep_speed_limits(World& world) {
  if (!world.options.joints.velocity_limits) return;
  for_each(world.tree_count, [&](int tree) {
    const Range axes = axes_of(world.trees[tree]);
    for (int axis = axes.begin; axis < axes.end; ++axis)
      solve_speed_limit(world, axis, !has_fused_limit(world, axis));
    for (int axis = axes.begin; axis < axes.end; ++axis)
      solve_speed_limit(world, axis, has_fused_limit(world, axis));
  });
}

// For the velocity sweeps. A limit that is not reached keeps its allowance.
KERNEL void remove_internal_bias(World& world) {
  for_each(world.bilateral_count, [&](int row) { world.bilateral_rows[row].bias = 0.0F; });
  if (!world.options.joints.limits) return;
  for_each(world.axis_count, [&](int axis) {
    for (Real& bias : world.axis_rows[axis].limit_bias) bias = max(bias, 0.0F);
  });
}

}  // namespace KERNEL_NAMESPACE
