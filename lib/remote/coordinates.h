// An engine's own vectors of joint positions and speeds, in which a free body is a joint too.
#pragma once

#include "lib/sim/engine.h"

namespace steel_sweep {

struct Slot {
  std::size_t position = 0, speed = 0;
};

class CoordinateLayout {
 public:
  CoordinateLayout(const Model& model, Family family);

  // The bodies, in the order in which the engine has their joints.
  const std::vector<std::size_t>& order() const { return order_; }

  // Where a body's joint starts, and where a scalar axis lies.
  Slot of_body(std::size_t body) const { return slots_[body]; }
  Slot of_dof(std::size_t dof) const;

  // Appends all the positions, then all the speeds.
  void write(const WorldStart& start, std::vector<double>& numbers) const;
  Slot size() const { return size_; }

 private:
  const Model* model_;
  Family family_;
  std::vector<std::size_t> order_;
  std::vector<Slot> slots_;
  Slot size_;
};

// The axes that have a coordinate.
std::vector<std::size_t> scalar_dofs(const Model& model);

// The controls that change as a step begins.
struct ControlChange {
  int step = 0;
  std::vector<std::pair<std::size_t, DofControl>> dofs;  // By place in scalar_dofs.
  std::vector<KinematicBody> bodies;                     // Those whose velocity changes.
};

std::vector<ControlChange> control_changes(const Run& run);

}  // namespace steel_sweep
