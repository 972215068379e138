// A run's steps, and the rates at which it is steered, sampled and recorded.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/shared.h"

namespace steel_sweep {

// Something that recurs at a steady rate. Tick 0 is the start, and the last tick is the run's end.
struct Cadence {
  double hz = 30;
  double steps_per_tick = 8;
  int ticks = 1;
  int last_step = 0;

  SHARED bool is_every_step() const { return steps_per_tick == 1; }

  // The step nearest to a tick's time.
  SHARED int step_at(int tick) const {
    if (tick >= ticks - 1) return last_step;
    return is_every_step() ? tick : static_cast<int>(std::lround(tick * steps_per_tick));
  }

  // The latest tick that has come by this step.
  SHARED int tick_at(int step) const {
    if (step >= last_step) return ticks - 1;
    if (is_every_step()) return step;
    auto tick = static_cast<int>((step + 0.5) / steps_per_tick);
    while (step_at(tick) > step) --tick;
    return tick;
  }

  SHARED bool ticks_at(int step) const { return step_at(tick_at(step)) == step; }
  SHARED int next_step_after(int step) const { return step_at(tick_at(step) + 1); }
  SHARED double time_of(int tick) const { return tick / hz; }  // s
};

struct Clock {
  double dt = 1.0 / 240;  // s
  int steps = 0;
  Cadence frames;    // When replay frames are recorded.
  Cadence controls;  // When targets, forces and kinematic motion are taken.
  Cadence samples;   // When metrics and faults are judged.
};

// Goes from `step` to `last_step` of the run's clock by advance_to(step), and calls steer(tick) at
// each of the controls' ticks. Past the run's end, everything stays as it was last steered. Returns
// false as soon as advance_to does.
template <class Steer, class Advance>
SHARED_INLINE bool follow_controls(const Cadence& controls, int step, int last_step, Steer steer,
                                   Advance advance_to) {
  do {
    const int tick = controls.tick_at(step);
    if (controls.step_at(tick) == step) steer(tick);
    step = step < controls.last_step ? std::min(controls.step_at(tick + 1), last_step) : last_step;
    if (!advance_to(step)) return false;
  } while (step < last_step);
  return true;
}

}  // namespace steel_sweep
