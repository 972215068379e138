// Works out what a scene asks of its drives and kinematic bodies, tick by tick.
#pragma once

#include "kernels/precise/clock.h"
#include "kernels/precise/controls.h"
#include "lib/model/model.h"

namespace steel_sweep {

// It holds the lists of a ControlTableView.
struct ControlTable {
  std::vector<DofControl> dofs;
  std::vector<KinematicBody> bodies;
  int ticks = 1;
  double hz = 30;

  bool operator==(const ControlTable&) const = default;

  ControlTableView track() const {
    const auto rows = static_cast<std::size_t>(ticks);
    return {{dofs, bodies}, ticks, dofs.size() / rows, bodies.size() / rows};
  }
  bool varies() const { return ticks > 1; }
  Controls at_tick(int tick) const { return track().at_tick(tick); }

  // The time of the controls that the last step before `time` follows.
  double last_taken_before(double time) const {
    return std::max(std::min(std::ceil(time * hz - 1e-6) - 1, ticks - 2.0), 0.0) / hz;
  }
};

// A timeline that never leaves these controls.
inline ControlTable holding(const Controls& controls) {
  return {{controls.dofs.begin(), controls.dofs.end()},
          {controls.bodies.begin(), controls.bodies.end()}};
}

// Throws InputError for an expression that is not finite at some tick.
ControlTable make_control_table(const Model& model, const Cadence& cadence);

}  // namespace steel_sweep
