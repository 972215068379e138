// The loop that every back end runs. See Backend::advance.
#pragma once

#include "kernels/solvers/registry.h"

namespace KERNEL_NAMESPACE {

KERNEL void advance_world(World& world, int last_step) {
  if (world.header->step == 0)
    for_each(world.tree_count, [&](int tree) { place_tree_as_it_is(world, world.trees[tree]); });
  for (int step = world.header->step; step < last_step || last_step == 0; ++step) {
    if (last_step > 0) Solvers::set_reach(world);
    place_bodies(world);
    if (!collide(world)) return;
    if (last_step == 0) {
      clear_outcomes(world);
      return report_touches(world);
    }
    Solvers::step(world, step + 1 == last_step);
    publish(world.header->step, step + 1);
  }
}

}  // namespace KERNEL_NAMESPACE
