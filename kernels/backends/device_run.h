// What a team of GPU threads does with its world in one launch. See cuda::Launch.
#pragma once

#include "kernels/backends/cuda.h"
#include "kernels/measure/observe.h"
#include "kernels/solvers/advance.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Lane lane_of(const cuda::Launch& launch, std::size_t index) {
  return {launch.memory.state + index * launch.layout.state_bytes, &launch.layout, 1, 0};
}

// Returns false if the world needs more room.
KERNEL_INLINE bool steer_and_step(const cuda::Launch& launch, std::size_t index, World& world,
                                  int last_step) {
  const ControlTrack& controls = launch.controls[index];
  const auto steer = [&](int frame) {
    if (last_step > 0 && controls.varies())
      once([&] { write_controls(lane_of(launch, index), controls.at_frame(frame)); });
  };
  return follow_frames(launch.clock, launch.first_step + world.header->step,
                       launch.first_step + last_step, steer, [&](int step) {
                         advance_world(world, step - launch.first_step);
                         return world.header->pairs_needed <= world.pair_capacity;
                       });
}

KERNEL_INLINE void observe_frame(const cuda::Launch& launch, std::size_t index) {
  const auto own = [&](auto list) { return list.row(index, list.size() / launch.watches.size()); };
  const FrameRoom& room = launch.room;
  const measure::Watch& watch = launch.watches[index];
  measure::observe(
      watch, read_frame(lane_of(launch, index), launch.clock.dt, watch.brief->counts_rows,
                        {own(room.states), own(room.axes), own(room.touches), own(room.awake)}));
}

// Each world knows how far it has come. One that stopped for room takes up where it was, and the
// others have nothing left to do when the launch is repeated.
KERNEL_INLINE void run_world(const cuda::Launch& launch, std::size_t index, World& world) {
  once([&] {
    world = open_world(launch.program, launch.layout,
                       {lane_of(launch, index).state,
                        launch.memory.scratch + index * launch.layout.scratch_bytes});
  });
  const measure::Watch* watch = launch.watches.empty() ? nullptr : &launch.watches[index];
  while (watch == nullptr || measure::wants_frames(*watch)) {
    const int frame_step = watch == nullptr ? -1 : launch.clock.step_at(watch->standing->frames);
    const bool has_frame = watch != nullptr && frame_step <= launch.last_step;
    if (!steer_and_step(launch, index, world, has_frame ? frame_step : launch.last_step) ||
        !has_frame)
      return;
    once([&] { observe_frame(launch, index); });
  }
}

}  // namespace KERNEL_NAMESPACE
