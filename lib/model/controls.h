// Works out what a scene asks of its drives and kinematic bodies, frame by frame.
#pragma once

#include "kernels/precise/controls.h"
#include "lib/model/model.h"

namespace steel_sweep {

// It holds the lists of a ControlTrack.
struct Timeline {
  std::vector<AxisControl> axes;
  std::vector<SteeredBody> bodies;
  int frames = 1;
  double fps = 30;

  ControlTrack track() const { return {{axes, bodies}, frames, fps}; }
  bool varies() const { return track().varies(); }
  Controls at_frame(int frame) const { return track().at_frame(frame); }

  // The time of the controls that the last step before `time` follows.
  double last_taken_before(double time) const {
    return std::max(std::min(std::ceil(time * fps - 1e-6) - 1, frames - 2.0), 0.0) / fps;
  }
};

// A timeline that never leaves these controls.
inline Timeline holding(const Controls& controls) {
  return {{controls.axes.begin(), controls.axes.end()},
          {controls.bodies.begin(), controls.bodies.end()}};
}

// Throws InputError for an expression that is not finite at some frame.
Timeline make_timeline(const Model& model, double fps, int frames);

}  // namespace steel_sweep
