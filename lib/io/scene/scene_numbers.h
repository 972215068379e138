// The numbers of a scene that a key such as `bodies.*.mass` stands for, to be changed in place.
#pragma once

#include "lib/base/interval.h"
#include "lib/io/scene/scene.h"

namespace steel_sweep {

// One number of one body, joint, tendon or actuator. A material's is held by each of its shapes.
struct SceneNumber {
  std::string name;  // As in "bodies.trunk.mass", or "bodies.trunk.com.x".
  Interval range;
  std::vector<double*> values = {};
  Signal* signal = nullptr;        // In place of `values`.
  int component = -1;              // Of a vector.
  CommandPath* command = nullptr;  // If the signal is a joint's command.
};

using NumberVisitor = std::function<void(const SceneNumber&)>;

// Actuators must be changed before they become drives, and everything else after.
inline bool is_actuator_key(const std::string& key) { return key.starts_with("actuators."); }

// Calls `visit`, which may change the number. Throws InputError at `place` if the key names none.
void for_each_number(Scene& scene, const std::string& key, const SourceLocation& place,
                     const NumberVisitor& visit);

}  // namespace steel_sweep
