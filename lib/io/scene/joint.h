// Joints and loop closures, as a scene gives them.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "kernels/precise/bodies.h"
#include "lib/io/scene/signal.h"
#include "lib/model/builder.h"

namespace steel_sweep {

// Another body's name, and where it was written.
struct Reference {
  std::string name;
  SourceLocation place;
};

// How one of a joint's commands is scaled and limited before the joint gets it.
struct CommandPath {
  Bounds range;  // What the joint's actuators allow.
  // Whether the scene's own signal is held to the range too, as a controller's command always is.
  bool is_held = false;
  double factor = 1, offset = 0;  // What `randomize` does to a controller's command.
};

// One of a joint's `axes`: a dof, and what the scene asks of it over time.
struct SceneAxis : DofParameters {
  std::string own_name;
  bool has_motor = false;  // It has an actuator, or the scene gives `ke`, `kd` or `effort_limit`.
  Names given;             // The keys that the scene gives.
  Signal target, target_velocity, force;
  double target_rate = kInfinity;  // m/s or rad/s, the fastest that the drive's target may move
  std::array<CommandPath, 3> commands;  // Of `target`, `target_velocity` and `force`.

  // The signal of each of `commands`.
  static constexpr std::array kSignals = {&SceneAxis::target, &SceneAxis::target_velocity,
                                          &SceneAxis::force};

  // A force is also held to the effort limit.
  double within_range(std::size_t part, double command) const {
    const double held = std::clamp(command, commands[part].range.lower, commands[part].range.upper);
    return part == 2 ? std::clamp(held, -effort_limit, effort_limit) : held;
  }
  // The scene's own command at that time.
  double command_at(std::size_t part, double time) const {
    const double command = (this->*kSignals[part]).at(time);
    return commands[part].is_held ? within_range(part, command) : command;
  }
};

// q = ratio·q_leader + offset
struct SceneMimic {
  Reference leader;
  double ratio = 1, offset = 0;
  SoftParameters softness = {};
};

struct SceneJoint : ModelJoint, JointFrames {
  std::string own_name;
  SourceLocation place;
  Reference parent = {"world", {}};
  bool chain = false;           // Each copy but a chain's first hangs from the copy before.
  std::vector<SceneAxis> axes;  // A ball has three.
  std::optional<SceneMimic> mimic;
  TendonParameters ball_angle;  // A ball's limit and spring.
};

struct SceneLoop : LoopShape {
  SourceLocation place;
  Reference child, parent = {"world", {}};
};

// A kinematic body follows `position` if that varies, and otherwise `velocity`. Its rotation
// follows `rpy` or `angular_velocity` by the same rule.
struct Path {
  std::array<Signal, 3> position, rpy, velocity, angular_velocity;
};

}  // namespace steel_sweep
