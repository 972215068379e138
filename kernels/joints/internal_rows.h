// All the rows within the articulations, in Steel's order. No row joins two articulations, so they
// can be solved in parallel.
#pragma once

#include "kernels/joints/bilateral_rows.h"
#include "kernels/joints/dof_rows.h"
#include "kernels/joints/transmission_rows.h"

namespace KERNEL_NAMESPACE {

// Returns the number of rows.
KERNEL Real build_internal_rows(World& world) {
  if (world.articulation_count == 0) return 0.0F;
  for_each(world.articulation_count, [&](int articulation) {
    if (has_dof_rows(world.options.joints)) invert_matrix(world, world.articulations[articulation]);
    build_bilateral_rows(world, articulation);
    build_transmission_rows(world, articulation);
  });
  const Real bilateral = to_real(world.bilateral_count);
  if (!has_dof_rows(world.options.joints)) return bilateral;
  return bilateral + total_of(world.dof_count, [&](int dof) { return build_dof_rows(world, dof); });
}

KERNEL void solve_internal_rows(World& world, bool with_drives) {
  const JointOptions& options = world.options.joints;
  for_each(world.articulation_count, [&](int index) {
    const ArticulationInfo& articulation = world.articulations[index];
    DofSweep sweep(world, articulation);
    if (options.drive_rows && with_drives) sweep.solve_drives();
    if (with_drives) solve_transmission_forces(world, articulation);
    solve_bilateral_rows(world, articulation);
    solve_transmission_bounds(world, articulation);
    if (options.limits) sweep.solve_limits();
    if (options.friction) sweep.solve_friction();
  });
}

// Solves the speed limits that have rows of their own, and then the limits fused with a drive.
KERNEL void solve_speed_limits(World& world) {
  if (!world.options.joints.velocity_limits) return;
  for_each(world.articulation_count, [&](int articulation) {
    DofSweep sweep(world, world.articulations[articulation]);
    sweep.solve_speed_limits(false);
    sweep.solve_speed_limits(true);
  });
}

// Prepares the rows for the velocity iterations. A limit that is not reached keeps its bias φ/h.
KERNEL void remove_internal_bias(World& world) {
  for_each(world.bilateral_count, [&](int row) {
    world.bilateral_rows[row].bias = world.bilateral_rows[row].carried_speed;
  });
  for_each(world.transmission_count, [&](int index) {
    for (Real& bias : world.transmission_rows[index].limit_bias) bias = max(bias, 0.0F);
  });
  if (!world.options.joints.limits) return;
  for_each(world.dof_count, [&](int dof) {
    for (Real& bias : world.dof_rows[dof].limit_bias) bias = max(bias, 0.0F);
  });
}

}  // namespace KERNEL_NAMESPACE
