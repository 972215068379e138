// A user's controller, and the arrays that pass between it and a batch of worlds.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include <cstdint>
#include "lib/base/text.h"

namespace steel_sweep {

// A Python class, as a scene names it.
struct ControllerSpec {
  std::string file, class_name;
  std::string arguments;  // A JSON object.
  Names argument_files;   // The files that its arguments name.
};

// What a controller is told of its worlds. The joints are the hinges and slides, and the actuators
// are those that have not become a joint's drive.
struct WorldsInfo {
  std::size_t worlds = 0;
  int first_world = 0;
  std::uint64_t seed = 0;
  Names joints, bodies, actuators;
  std::vector<double> centres;  // [body][x y z], of mass, in the body's frame
};

// The state of a batch is these arrays end to end, each with a row for each world: q and qd by
// joint, and then position, xyzw rotation, velocity and angular velocity by body.
inline std::size_t state_size(const WorldsInfo& info) {
  return info.worlds * (2 * info.joints.size() + 13 * info.bodies.size());
}

// The names are those of a step's arguments in Python.
constexpr std::array<const char*, 5> kCommandNames = {"target", "target_velocity", "force", "ctrl",
                                                      "body_force"};
constexpr std::size_t kJointCommands = 3, kActuatorCommand = 3, kBodyCommand = 4;

// Each array has a row for each world, or is empty to leave that command as it is. A body has a
// force and then a torque.
using Commands = std::array<std::span<const double>, kCommandNames.size()>;

inline std::size_t command_width(const WorldsInfo& info, std::size_t command) {
  if (command < kJointCommands) return info.joints.size();
  return command == kActuatorCommand ? info.actuators.size() : 6 * info.bodies.size();
}

class Controller {
 public:
  virtual ~Controller() = default;
  // The commands last until the next call. Throws EngineFailure.
  virtual Commands act(double time, std::vector<double> state) = 0;
  virtual Names warnings() const = 0;

  double seconds = 0;  // Spent in `act` so far.
};

}  // namespace steel_sweep
