// The loop that every back end runs. See Backend::advance.
#pragma once

#include "kernels/solvers/steel.h"

namespace KERNEL_NAMESPACE {

KERNEL void advance_world(World& world, int last_step) {
  if (world.header->step == 0)
    for_each(world.tree_count, [&](int tree) { place_tree_as_it_is(world, world.trees[tree]); });
  for (int step = world.header->step; step < last_step || last_step == 0; ++step) {
    place_bodies(world);
    if (!collide(world)) return;
    if (last_step == 0) return report_touches(world, false);
    step_steel(world, step + 1 == last_step);
    publish(world.header->step, step + 1);
  }
}

}  // namespace KERNEL_NAMESPACE
