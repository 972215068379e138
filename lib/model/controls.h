// What a scene asks of its drives and kinematic bodies, frame by frame. Each is held for a frame.
#pragma once

#include <algorithm>

#include "lib/model/model.h"

namespace steel_sweep {

struct AxisControl {
  double target = 0, target_velocity = 0, force = 0;

  bool operator==(const AxisControl&) const = default;
};

struct Controls {
  std::vector<AxisControl> axes;
  // Each kinematic body's place in Model::bodies, and its state as the frame begins.
  std::vector<std::pair<std::size_t, BodyState>> bodies;
};

struct Timeline {
  std::vector<Controls> frames;  // Only one if nothing ever changes.
  double fps = 30;

  bool varies() const { return frames.size() > 1; }
  const Controls& at_frame(int frame) const {
    return at(frames, std::min(frame, static_cast<int>(frames.size()) - 1));
  }
  const Controls& at_time(double time) const {
    return at_frame(static_cast<int>(std::min(time * fps + 1e-6, 2e9)));
  }
  // The time of the controls that the last step before `time` follows.
  double last_taken_before(double time) const {
    const double last_stepped = static_cast<double>(frames.size()) - 2;
    return std::max(std::min(std::ceil(time * fps - 1e-6) - 1, last_stepped), 0.0) / fps;
  }
};

// Throws InputError for an expression that is not finite at some frame.
Timeline make_timeline(const Model& model, double fps, int frames);

}  // namespace steel_sweep
