// The loop that every back end runs. See Backend::advance.
#pragma once

#include "kernels/monitor/monitor.h"
#include "kernels/solvers/memory.h"

namespace KERNEL_NAMESPACE {

// `Choice` is Solvers, or a OneSolver.
template <class Choice>
KERNEL void advance_world(World& world, int last_step) {
  if (world.header->step == 0 && !world.keeps_link_poses)
    for_each(world.articulation_count, [&](int articulation) {
      forward_kinematics(world, world.articulations[articulation]);
    });
  for (int step = world.header->step; step < last_step || last_step == 0; ++step) {
    enter(world, Stage::kBroadPhase);
    if (last_step > 0) Choice::set_reach(world);
    place_bodies(world);
    if (!collide(world)) return;
    const bool is_monitored = world.monitor_info.is_on != 0;
    if (last_step == 0) {
      if (is_monitored) start_monitor(world);
      clear_outcomes(world);
      return report_touches(world);
    }
    if (is_profiled(world)) count_work(world, Work::kSteps, one_if(running(world)), 1);
    enter(world, Stage::kBookkeeping);
    const Mask has_deep_contact = is_monitored ? monitor_before_step(world) : Real(0.0F) > 0.0F;
    enter(world, Stage::kSolve);
    Choice::step(world, step + 1 == last_step || world.monitor_info.needs_touches != 0);
    enter(world, Stage::kBookkeeping);
    Doubt doubt = skips_far_pairs(world) ? doubt_about_far_pairs(world) : Doubt::kNone;
    if (skips_far_links(world) && !far_links_stayed_idle(world)) doubt = Doubt::kImpulses;
    if (doubt != Doubt::kNone) return publish(world.header->doubt, doubt);
    if (is_monitored) monitor_after_step(world, has_deep_contact);
    publish(world.header->step, step + 1);
    if (world.header->wants_judge != 0) return;
  }
}

}  // namespace KERNEL_NAMESPACE
