// From one world's commands to the controls that its solver gets. A command is laid over the
// scene's own, and then passes through the joint's `target_rate`, its `delay` and its explicit PD.
#pragma once

#include <deque>

#include "lib/study/sweep/run.h"

namespace steel_sweep {

class Steering {
 public:
  // The run must outlive this object.
  explicit Steering(const Run& run);

  // A command is taken at the next tick of `control_hz`, and holds until another replaces it.
  // `part` is 0 for the target, 1 for the target velocity and 2 for the force.
  void command(std::size_t dof, std::size_t part, double value) {
    commands_[dof][part] = value;
    has_news_ = is_active_ = true;
  }
  // The same, as the world's draws change it, and held to what the joint's actuators allow.
  void command_within_range(std::size_t dof, std::size_t part, double value) {
    const SceneAxis& axis = *axes_[dof];
    const CommandPath& path = axis.commands[part];
    command(dof, part, axis.within_range(part, path.factor * value + path.offset));
  }
  void command_actuator(std::size_t actuator, double control);
  // Adds to the scene's own push. The model must take wrenches.
  void push(std::size_t body, const Vector& force, const Vector& torque);
  bool is_commanded(std::size_t dof) const { return !std::isnan(commands_[dof][0]); }
  void drop_commands();
  // For a world that has been reset: ramps start again, and no command is on its way.
  void restart();

  // False as long as the world does just what its control table says.
  bool is_active() const { return is_active_; }
  bool needs_dofs_at(int step) const {
    return !explicit_dofs_.empty() && (run_->pd_ticks.ticks_at(step) || has_restarted_);
  }
  // Call this once at each step that next_step names, and at most once at any other.
  void update(int step, std::span<const DofState> dofs, Control& control);
  int next_step(int step) const;
  // The dofs' commands after `target_rate`, and before `delay`.
  const std::vector<DofControl>& requested() const { return requested_; }

 private:
  struct Sent {
    int step;
    DofControl command;
  };

  // A joint's commands that are still on their way, and the last that has arrived. For an actuator
  // on the joint, `force` stands for its control.
  struct DelayLine {
    std::size_t dof;
    double steps;
    DofControl idle;  // What asks the joint to stay where it starts.
    std::optional<std::size_t> actuator = {};
    std::deque<Sent> sent = {};
  };

  void add_delay_lines(std::size_t dof);
  void take_commands(int step, const ControlView& scene);
  static DofControl delayed(DelayLine& line, int step);
  void apply_pd(int step, std::span<const DofState> dofs, Control& control);

  const Run* run_;
  Cadence ticks_;
  std::vector<std::array<double, 3>> commands_;  // NaN leaves the scene's own.
  std::vector<const SceneAxis*> axes_;           // One for each dof.
  std::vector<double> actuator_commands_, actuators_;
  std::vector<BodyWrench> push_commands_, pushes_;  // Each is empty, or has every body.
  std::vector<DofControl> requested_;
  std::vector<std::size_t> ramped_dofs_, explicit_dofs_;
  std::vector<DelayLine> delay_lines_;
  std::vector<double> pd_forces_;  // One for each explicit dof.
  bool is_active_, has_news_ = false, has_restarted_ = true, has_started_ = false;
};

}  // namespace steel_sweep
