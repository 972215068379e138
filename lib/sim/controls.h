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

  ControlView view() const { return {dofs, bodies, actuators}; }
};

inline Control copy_of(const ControlView& view) {
  return {{view.dofs.begin(), view.dofs.end()},
          {view.bodies.begin(), view.bodies.end()},
          {view.actuators.begin(), view.actuators.end()}};
}

// Controls that are known in advance: a row for each tick of a Cadence, or one row if they never
// change. A batch follows its worlds' tables without coming back to its caller.
struct ControlTable {
  std::vector<DofControl> dofs;
  std::vector<KinematicBody> bodies;
  std::vector<double> actuators = {};
  int ticks = 1;
  double hz = 30;

  bool operator==(const ControlTable&) const = default;

  ControlTableView view() const {
    const auto rows = static_cast<std::size_t>(ticks);
    return {{dofs, bodies, actuators},
            ticks,
            dofs.size() / rows,
            bodies.size() / rows,
            actuators.size() / rows};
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
  return {std::move(row.dofs), std::move(row.bodies), std::move(row.actuators)};
}

}  // namespace steel_sweep
