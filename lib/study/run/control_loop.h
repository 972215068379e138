// Steps a batch whose controls depend on its state, on a controller, or on its caller.
#pragma once

#include <set>

#include "lib/measure/observer.h"
#include "lib/sim/engine.h"
#include "lib/study/run/steering.h"

namespace steel_sweep {

// Returns the hinges' and slides' dofs, by the scene's `joint_order`, or else in the order of its
// bodies.
std::vector<std::size_t> joints_in_order(const SceneModel& model);

WorldsInfo info_of(const Run& run, std::size_t worlds, int first_world);

class ControlLoop {
 public:
  // Takes a run and a start for each world. The batch and the runs must outlive the loop.
  ControlLoop(Batch& batch, const std::vector<const Run*>& runs, std::span<const WorldStart> starts,
              int threads);

  const WorldsInfo& info() const { return info_; }
  Steering& steering(std::size_t world) { return worlds_[world].steering; }

  // Each of these must outlive the loop.
  void set_observer(std::size_t world, Observer& observer) { worlds_[world].observer = &observer; }
  void set_controller(Controller& controller) { controller_ = &controller; }

  // Keeps a world's commands at each frame, as Recording::commands has them.
  void keep_commands_of(std::size_t world) { recorded_.insert(world); }
  const std::vector<DofControl>& commands_of(std::size_t world) const {
    return worlds_[world].commands;
  }

  // Call this after changing a world's Steering.
  void wake() { next_update_ = step_; }
  // Puts a world back at its start, which is returned. Time and commands carry on.
  State reset(std::size_t world);
  // A joint's command is held to its actuators' ranges and its effort limit. Throws
  // std::invalid_argument, and does nothing, if a sound world's command is not finite.
  void advance(int last_step, Commands commands = {});
  // `state` must have room for state_size numbers.
  void read_state(std::span<double> state);
  // Whether it had blown up or dropped rows, at the last read_state.
  bool has_failed(std::size_t world) const { return worlds_[world].has_failed; }

 private:
  struct World {
    const Run* run;
    Steering steering;
    State start;
    Observer* observer = nullptr;
    bool has_failed = false;
    std::vector<DofControl> commands = {};
  };

  void for_each_world(const std::function<void(std::size_t, Frame&)>& task);
  void read(std::size_t world, Frame& frame);
  void check_commands(const Commands& commands) const;
  void command_world(std::size_t index, const Commands& commands);
  Commands call_controller();
  void update(Commands commands);
  void keep_commands(int end_step);

  Batch* batch_;
  int threads_;
  WorldsInfo info_;
  std::vector<std::size_t> joints_, bodies_;
  std::vector<World> worlds_;
  std::vector<Control> controls_;
  std::vector<int> next_steps_;     // When each world's controls next change.
  std::set<std::size_t> recorded_;  // The worlds whose commands are kept.
  std::vector<Frame> frames_;       // One for each thread.
  Controller* controller_ = nullptr;
  int step_ = 0, next_update_ = 0;
  bool has_advanced_ = false;
};

}  // namespace steel_sweep
