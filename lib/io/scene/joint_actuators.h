// Turns the actuators that a joint's drive can stand for into that drive, so that every solver has
// them.
#pragma once

#include "lib/io/scene/scene.h"

#include <map>

namespace steel_sweep {

// One of a joint's axes, by the index of its body in the scene and its own in the joint.
struct AxisIndex {
  int body, axis;

  auto operator<=>(const AxisIndex&) const = default;
};

SceneAxis& axis_at(Scene& scene, AxisIndex index);

// Finds hinges and slides by their names.
class AxisFinder {
 public:
  explicit AxisFinder(const Scene& scene);

  // Throws InputError. `role` is what names the joint, as in "the tendon `rope`".
  AxisIndex find(const Reference& joint, const std::string& role) const;
  const std::map<std::string, AxisIndex>& all() const { return axes_; }

 private:
  std::map<std::string, AxisIndex> axes_;
};

// Narrows the actuator's `force_range`, so that `gear` times its force stays within the bounds.
void bound_force(SceneActuator& actuator, const Bounds& bounds, double gear);

// Adds each joint actuator's armature and damping to its joint. Then removes the actuators that a
// drive can stand for, and gives their joints the keys of that drive that the scene leaves out.
void fold_actuators_into_drives(Scene& scene);

// For the actuators that are left, once their joints' numbers are final.
void hold_actuators_to_effort_limits(Scene& scene);

}  // namespace steel_sweep
