// What a scene asks of its drives and kinematic bodies, frame by frame. Each is held for a frame.
#pragma once

#include <algorithm>

#include "kernels/precise/bodies.h"

namespace steel_sweep {

struct AxisControl {
  double target = 0, target_velocity = 0, force = 0;
};

SHARED bool operator==(const AxisControl& a, const AxisControl& b) {
  return a.target == b.target && a.target_velocity == b.target_velocity && a.force == b.force;
}

// A kinematic body, as a frame begins.
struct SteeredBody {
  std::size_t body = 0;  // In the model's.
  BodyState state;
};

struct Controls {
  List<const AxisControl> axes;
  List<const SteeredBody> bodies;
};

struct ControlTrack {
  Controls all;    // Frame after frame.
  int frames = 1;  // Only one if nothing ever changes.
  double fps = 30;

  SHARED bool varies() const { return frames > 1; }
  SHARED Controls at_frame(int frame) const {
    const auto row = static_cast<std::size_t>(std::min(frame, frames - 1));
    const auto rows = static_cast<std::size_t>(frames);
    return {all.axes.row(row, all.axes.size() / rows),
            all.bodies.row(row, all.bodies.size() / rows)};
  }
  SHARED Controls at_time(double time) const {
    return at_frame(static_cast<int>(std::min(time * fps + 1e-6, 2e9)));
  }
};

}  // namespace steel_sweep
