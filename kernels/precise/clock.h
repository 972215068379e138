// A run's frames and steps.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/shared.h"

namespace steel_sweep {

struct Clock {
  double fps = 30;
  double dt = 1.0 / 240;  // s
  int frames = 0;         // The start counts as one.

  SHARED double frame_time(int frame) const { return frame / fps; }
  SHARED double steps_per_frame() const { return 1 / (fps * dt); }
  // The step nearest to a frame's time.
  SHARED int step_at(int frame) const {
    return static_cast<int>(std::lround(frame * steps_per_frame()));
  }
  // The latest frame that has begun by this step.
  SHARED int frame_at(int step) const {
    auto frame = static_cast<int>((step + 0.5) / steps_per_frame());
    while (step_at(frame) > step) --frame;
    return frame;
  }
  SHARED int steps() const { return step_at(frames - 1); }
};

// Goes from `step` to `last_step` of the run's clock by advance_to(step), and calls steer(frame) as
// each frame begins. Past the run's end, everything stays as it was last steered. It gives up, and
// returns false, if advance_to does.
template <class Steer, class Advance>
SHARED_INLINE bool follow_frames(const Clock& clock, int step, int last_step, Steer steer,
                                 Advance advance_to) {
  do {
    const int frame = clock.frame_at(step);
    const bool is_live = frame < clock.frames;
    if (is_live && clock.step_at(frame) == step) steer(frame);
    step = is_live ? std::min(clock.step_at(frame + 1), last_step) : last_step;
    if (!advance_to(step)) return false;
  } while (step < last_step);
  return true;
}

}  // namespace steel_sweep
