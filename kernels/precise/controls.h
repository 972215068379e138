// What a scene asks of its drives and kinematic bodies, at each tick of `control_hz`.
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

// A kinematic body, at a tick.
struct SteeredBody {
  std::size_t body = 0;  // In the model's.
  BodyState state;
};

SHARED bool operator==(const SteeredBody& a, const SteeredBody& b) {
  return a.body == b.body && a.state == b.state;
}

struct Controls {
  List<const AxisControl> axes;
  List<const SteeredBody> bodies;
};

struct ControlTrack {
  Controls all;   // Tick after tick.
  int ticks = 1;  // Only one if nothing ever changes.
  std::size_t axis_count = 0, body_count = 0;

  SHARED bool varies() const { return ticks > 1; }
  SHARED Controls at_tick(int tick) const {
    const auto row = static_cast<std::size_t>(std::min(tick, ticks - 1));
    return {all.axes.row(row, axis_count), all.bodies.row(row, body_count)};
  }
};

}  // namespace steel_sweep
