// What a team of GPU threads does with its world in one launch. See cuda::Launch.
#pragma once

#include "kernels/backends/cuda.h"
#include "kernels/measure/observe.h"
#include "kernels/solvers/advance.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Lane lane_of(const cuda::Launch& launch, std::size_t index) {
  return {launch.memory.state + index * launch.layout.state_bytes, &launch.layout, 1, 0};
}

// Returns false if the world needs room for more pairs. Stops early if the monitor wants the judge.
template <class Solver>
KERNEL_INLINE bool steer_and_step(const cuda::Launch& launch, std::size_t index, World& world,
                                  int last_step) {
  const ControlTableView& controls = launch.controls[index];
  const auto advance_to = [&](int step) {
    advance_world<OneSolver<Solver>>(world, step - launch.first_step);
    return world.header->pairs_needed <= world.pair_capacity && world.header->wants_judge == 0;
  };
  const auto steer = [&](int tick) {
    once([&] { write_controls(lane_of(launch, index), controls.at_tick(tick)); });
  };
  // With no cadence, the controls stay as they are.
  const bool steers = last_step > 0 && controls.varies() && launch.follows_tables;
  follow_controls(steers ? launch.control_cadence : Cadence{1, 1, 1, -1},
                  launch.first_step + world.header->step, launch.first_step + last_step, steer,
                  advance_to);
  return world.header->pairs_needed <= world.pair_capacity;
}

KERNEL_APART void observe_frame(const cuda::Launch& launch, std::size_t index) {
  const auto this_worlds = [&](auto list) {
    return list.row(index, list.size() / launch.metrics_states.size());
  };
  const FrameRoom& room = launch.room;
  const measure::MetricsState& metrics = launch.metrics_states[index];
  FrameView frame = read_frame(lane_of(launch, index), launch.dt,
                               {this_worlds(room.states), this_worlds(room.dofs),
                                this_worlds(room.touches), this_worlds(room.awake)});
  frame.lane = lane_of(launch, index);
  measure::observe(metrics, frame);
}

// Each world keeps its step count. When a launch is repeated, a world that stopped for lack of room
// resumes where it was, and the other worlds have nothing left to do.
template <class Solver>
KERNEL_INLINE void run_world(const cuda::Launch& launch, std::size_t index, World& world) {
  once([&] {
    world = open_world(launch.args, launch.layout,
                       {lane_of(launch, index).state,
                        launch.memory.scratch + index * launch.layout.scratch_bytes});
  });
  const measure::MetricsState* metrics =
      launch.metrics_states.empty() ? nullptr : &launch.metrics_states[index];
  while (metrics == nullptr || measure::wants_frames(*metrics)) {
    const int next = metrics == nullptr ? launch.last_step
                                        : std::min(metrics->status->next_step, launch.last_step);
    if (metrics != nullptr && metrics->status->has_started && world.header->step >= next) return;
    if (!steer_and_step<Solver>(launch, index, world, next) || metrics == nullptr) return;
    once([&] {
      if (measure::must_observe(*metrics, lane_of(launch, index))) observe_frame(launch, index);
    });
  }
}

}  // namespace KERNEL_NAMESPACE
