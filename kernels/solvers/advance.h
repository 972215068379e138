// The loop that every back end runs. See Backend::advance.
#pragma once

#include "kernels/solvers/steel.h"

namespace KERNEL_NAMESPACE {

KERNEL void advance(const Program& program, const Layout& layout, PackMemory memory,
                    int last_step) {
  World world = open_world(program, layout, memory);
  int& step = world.header->step;
  while (step < last_step || last_step == 0) {
    place_bodies(world);
    if (!collide(world)) return;
    if (last_step == 0) return report_touches(world, false);
    step_steel(world, step + 1 == last_step);
    ++step;
  }
}

}  // namespace KERNEL_NAMESPACE
