// Skips the pairs of links that are too far apart to take an impulse, and proves afterwards that
// skipping them changed nothing. far_pairs.h does the same for free bodies.
//
// Two links, or a link and a static shape, close no faster than Σ |q̇|·r over the dofs between them,
// where r is the lever from each axis. The solver keeps each dof's greatest speed at any point of
// its iterations. Before the step each dof is allowed a speed, from those of the last steps, and a
// pair is skipped if it stays idle at those speeds.
#pragma once

#include "kernels/collision/far_pairs.h"
#include "kernels/collision/general_pairs.h"

namespace KERNEL_NAMESPACE {

// The rows of skipped pairs would still fill Steel's budget, so they are counted on these steps.
KERNEL_INLINE bool takes_census(const World& world) {
  return !world.options.contacts.samples_rows || world.header->step % kCensusSteps == 0;
}

KERNEL void allow_speeds(World& world) {
  constexpr float kFading = 0.97F;  // For each step.
  for (int dof = 0; dof < world.dof_count; ++dof) {
    SpeedPeak& peak = world.speed_peaks[dof];
    const float least = world.dof_infos[dof].is_angular != 0 ? 2.0F : 0.5F;  // rad/s or m/s
    const Real recent = max(peak.reached, abs(world.dof_states[dof].speed));
    peak = {0.0F, max(2.0F * recent + least, kFading * peak.allowed)};
  }
}

// Returns the fastest that two bodies can close at the allowed speeds. The dofs that they share
// move both alike. The levers are a tenth too long, for margins and rounding.
KERNEL Real allowed_closing_speed(const World& world, int first, int second) {
  const int bodies[2] = {first, second};
  int dofs[2];
  for (int side = 0; side < 2; ++side)
    dofs[side] = bodies[side] == kStaticBody ? kNoDof : world.body_infos[bodies[side]].last_dof;
  Real speed = kTiny;
  while (dofs[0] != dofs[1]) {
    const int side = dofs[0] > dofs[1] ? 0 : 1;
    const int dof = dofs[side];
    Real lever = 1.0F;
    if (world.dof_infos[dof].is_angular != 0)
      lever =
          world.bodies[bodies[side]].radius +
          sqrt(length_squared(world.states[bodies[side]].position - world.dof_frames[dof].point));
    speed += 1.1F * lever * world.speed_peaks[dof].allowed;
    dofs[side] = world.dof_infos[dof].parent;
  }
  return speed;
}

// Returns a lower bound on the gap, which need not be good once it is above `enough`.
KERNEL Real least_gap(const World& world, ShapePair pair, Real enough) {
  const Real gap = max(gap_between_bounds(world, pair) - kGapLeeway, 0.0F);
  const Mask is_unsure = running(world) && gap <= enough;
  if (!any(is_unsure) || has_mesh(world, pair) ||
      world.shape_infos[pair.a].type == ShapeType::kPlane)
    return gap;
  const Convex a = convex_of(world, pair.a, world.shape_poses[pair.a]);
  const Convex b = convex_of(world, pair.b, world.shape_poses[pair.b]);
  const Real padding = rounding_of(a) + rounding_of(b) + kGapLeeway +
                       world.shapes[pair.a].widest_margin + world.shapes[pair.b].widest_margin;
  return max(gap, -least_overlap(a, b, enough + padding, 0.1F * enough, is_unsure).depth - padding);
}

// Returns how many times the allowed speeds the pairs of two bodies stay idle at, or a number up to
// 1 if they must be kept.
KERNEL Real idle_factor(const World& world, Range pairs) {
  const ShapePair shapes = shapes_of(world.pairs[pairs.begin].key);
  const int a = world.shape_infos[shapes.a].body;
  const int b = world.shape_infos[shapes.b].body;
  if (!is_link_or_static(world, a) || !is_link_or_static(world, b)) return 0.0F;
  const Real needed = allowed_closing_speed(world, a, b) * world.options.dt /
                      min(world.parameters->speculative_scale, 1.0F);
  Real gap = kHuge;
  for (int pair = pairs.begin; pair < pairs.end && !any(running(world) && !(gap > needed));
       ++pair) {
    const Key key = world.pairs[pair].key;
    gap = has_warm_impulse(world, key) ? Real(0.0F)
                                       : min(gap, least_gap(world, shapes_of(key), needed));
  }
  return gap / needed;
}

// FarPairs::headroom is here the least idle factor of the skipped pairs.
KERNEL void drop_far_links(World& world) {
  allow_speeds(world);
  world.far = {0.0F, kHuge, 1.0F, 0.0F, running(world)};
  if (takes_census(world)) return;
  drop_body_pairs(world, [&](Range pairs) { return may_skip(world, idle_factor(world, pairs)); });
}

KERNEL bool far_links_stayed_idle(const World& world) {
  Mask is_proven = true;
  for (int dof = 0; dof < world.dof_count; ++dof) {
    const SpeedPeak& peak = world.speed_peaks[dof];
    is_proven = is_proven && peak.reached < world.far.headroom * peak.allowed;
  }
  // A world that has just blown up may have had a NaN, which no peak shows.
  return !any(world.far.lanes && world.far.headroom < kHuge && !(is_proven && running(world)));
}

}  // namespace KERNEL_NAMESPACE
