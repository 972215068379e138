// The layout of an engine's vectors of joint positions and speeds, where a free body has a joint
// too.
#pragma once

#include "lib/sim/world_config.h"

namespace steel_sweep {

struct Slot {
  std::size_t position = 0, speed = 0;
};

class CoordinateLayout {
 public:
  CoordinateLayout(const Model& model, Family family);

  // The bodies, in the order in which the engine has their joints.
  const std::vector<std::size_t>& order() const { return order_; }

  // Where a body's joint starts, and where a scalar dof lies.
  Slot of_body(std::size_t body) const { return slots_[body]; }
  Slot of_dof(std::size_t dof) const;

  // Appends all the positions, then all the speeds.
  void write(const State& start, std::vector<double>& numbers) const;
  Slot size() const { return size_; }

 private:
  const Model* model_;
  Family family_;
  std::vector<std::size_t> order_;
  std::vector<Slot> slots_;
  Slot size_;
};

// Returns the dofs that have a position coordinate.
std::vector<std::size_t> scalar_dofs(const Model& model);

// Appends one row of controls: the target, target velocity and force of each scalar dof, each
// actuator's control, each body's force and torque if the model takes them, and then the position,
// xyzw rotation, velocity and angular velocity of each kinematic body.
void append_controls(const Model& model, const ControlView& controls, std::vector<double>& numbers);

// A row of a control table that a worker must be told of, and the step at which it applies.
struct ControlChange {
  int step;
  ControlView controls;
};

// Returns the changes after `first_step`, up to and including `last_step`. A kinematic body that
// keeps its velocity is no change, since the worker moves it on.
std::vector<ControlChange> control_changes(const WorldConfig& config, int first_step,
                                           int last_step);

}  // namespace steel_sweep
