// Tells a Profile, if there is one, where a step's time goes.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE bool is_profiled(const World& world) {
  return !kSharesWork && world.profile != nullptr;
}

// The time until the next call goes to this stage.
KERNEL_INLINE void enter(const World& world, Stage stage) {
  if (is_profiled(world)) world.profile->enter(*world.profile, stage);
}

// `carried` is the work that every lane pays for, and `used` is the part that each lane needed.
KERNEL_INLINE void count_work(const World& world, Work work, Real used, int carried) {
  float lanes[STEEL_SWEEP_LANES];
  __builtin_memcpy(lanes, &used, sizeof lanes);
  WorkCount& count = world.profile->counts[static_cast<int>(work)];
  for (const float lane : lanes) count.used += static_cast<double>(lane);
  count.carried += static_cast<double>(carried) * STEEL_SWEEP_LANES;
}

// For work that is the same in every lane.
KERNEL_INLINE void count_shared_work(const World& world, Work work, int amount) {
  count_work(world, work, to_real(amount) * one_if(running(world)), amount);
}

KERNEL_APART void count_iteration(const World& world, bool with_friction) {
  Real used = 0.0F;
  int carried = 0;
  for (int turn = 0; turn < world.levels.contact_count; ++turn) {
    const int index = world.schedule[turn].index;
    const NormalRow& row = world.normal_rows[index];
    if (row.is_idle) continue;
    used += one_if(world.contacts[index].active) +
            select(world.anchors[index].has_rows && with_friction, 2.0F, 0.0F);
    carried += with_friction && row.has_friction ? 3 : 1;
  }
  count_work(world, Work::kRows, used, carried);
}

}  // namespace KERNEL_NAMESPACE
