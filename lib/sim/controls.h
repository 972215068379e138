// What drives the joints and moves the kinematic bodies.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/precise/clock.h"
#include "kernels/precise/controls.h"

namespace steel_sweep {

// One world's controls at one instant.
struct Control {
  std::vector<DofControl> dofs;            // One for each dof of the model.
  std::vector<KinematicBody> bodies = {};  // One for each kinematic body, in the model's order.
  std::vector<double> actuators = {};      // One for each of the model's actuators.
  // A body that is listed once must be listed in every later control.
  std::vector<BodyWrench> wrenches = {};

  ControlView view() const { return {dofs, bodies, actuators, wrenches}; }
};

inline Control copy_of(const ControlView& view) {
  return {{view.dofs.begin(), view.dofs.end()},
          {view.bodies.begin(), view.bodies.end()},
          {view.actuators.begin(), view.actuators.end()},
          {view.wrenches.begin(), view.wrenches.end()}};
}

// Controls that are known in advance: a row for each tick of a Cadence, or one row if they never
// change. A batch follows its worlds' tables without coming back to its caller.
struct ControlTable {
  std::vector<DofControl> dofs;
  std::vector<KinematicBody> bodies;
  std::vector<double> actuators = {};
  int ticks = 1;
  double hz = 30;
  std::vector<BodyWrench> wrenches = {};

  bool operator==(const ControlTable&) const = default;

  ControlTableView view() const {
    const auto rows = static_cast<std::size_t>(ticks);
    return {{dofs, bodies, actuators, wrenches},
            ticks,
            dofs.size() / rows,
            bodies.size() / rows,
            actuators.size() / rows,
            wrenches.size() / rows};
  }
  bool varies() const { return ticks > 1; }
  ControlView at_tick(int tick) const { return view().at_tick(tick); }

  // Returns the time of the control tick that applies in the last step before `time`.
  double last_taken_before(double time) const {
    return std::max(std::min(std::ceil(time * hz - 1e-6) - 1, ticks - 2.0), 0.0) / hz;
  }
};

// Returns a table of one row, which holds these controls throughout.
inline ControlTable holding(const ControlView& controls) {
  Control row = copy_of(controls);
  return {.dofs = std::move(row.dofs),
          .bodies = std::move(row.bodies),
          .actuators = std::move(row.actuators),
          .wrenches = std::move(row.wrenches)};
}

}  // namespace steel_sweep
