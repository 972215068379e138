// What a scene asks of its drives, pushes and kinematic bodies, at each tick of `control_hz`.
#pragma once

#include <algorithm>

#include "kernels/precise/bodies.h"

namespace steel_sweep {

struct DofControl {
  double target = 0, target_velocity = 0, force = 0;
};

SHARED bool operator==(const DofControl& a, const DofControl& b) {
  return a.target == b.target && a.target_velocity == b.target_velocity && a.force == b.force;
}

// A kinematic body, at a tick.
struct KinematicBody {
  std::size_t body = 0;  // An index into the model's bodies.
  BodyState state;
};

SHARED bool operator==(const KinematicBody& a, const KinematicBody& b) {
  return a.body == b.body && a.state == b.state;
}

// A push on a body, about its centre of mass and in world axes.
struct BodyWrench {
  std::size_t body = 0;
  Vector force, torque;  // N, N·m
};

SHARED bool operator==(const BodyWrench& a, const BodyWrench& b) {
  return a.body == b.body && a.force == b.force && a.torque == b.torque;
}

struct ControlView {
  List<const DofControl> dofs;
  List<const KinematicBody> bodies;
  List<const double> actuators = {};
  List<const BodyWrench> wrenches = {};
};

struct ControlTableView {
  ControlView all;  // The rows of all ticks, end to end.
  int ticks = 1;    // Only one if nothing ever changes.
  std::size_t dof_count = 0, body_count = 0, actuator_count = 0, wrench_count = 0;

  SHARED bool varies() const { return ticks > 1; }
  SHARED ControlView at_tick(int tick) const {
    const auto row = static_cast<std::size_t>(std::min(tick, ticks - 1));
    return {all.dofs.row(row, dof_count), all.bodies.row(row, body_count),
            all.actuators.row(row, actuator_count), all.wrenches.row(row, wrench_count)};
  }
};

}  // namespace steel_sweep
