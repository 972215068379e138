// Joints and loop closures, as a scene gives them.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/precise/bodies.h"
#include "lib/io/yaml/expression.h"

namespace steel_sweep {

// A number that may depend on the time `t`.
struct Signal {
  double start = 0;             // At t = 0.
  std::string expression = {};  // Empty if it does not vary.
  std::shared_ptr<const Scope> scope = {};
  SourceLocation place = {};

  bool varies() const { return !expression.empty(); }
  bool is_set() const { return start != 0 || varies(); }

  // Throws InputError where it is not finite.
  double at(double time) const;
};

// Another body's name, and where it was written.
struct Reference {
  std::string name;
  SourceLocation place;
};

struct SceneAxis : DofNumbers {
  std::string own_name;
  bool has_motor = false;  // It is given a gain or an effort limit, of whatever size.
  Signal target, target_velocity, force;

  bool is_driven() const { return ke > 0 || kd > 0; }
  bool is_bounded() const { return lower > -kNoBound || upper < kNoBound; }
};

enum class JointType { kRevolute, kPrismatic, kBall, kFixed, kD6 };

// q = ratio·q_leader + offset
struct SceneMimic {
  Reference leader;
  double ratio = 1, offset = 0;
};

struct SceneJoint {
  std::string own_name;
  JointType type = JointType::kFixed;
  SourceLocation place;
  Reference parent = {"world", {}};
  bool chain = false;  // Each copy but a chain's first hangs from the copy before.
  bool collide_parent = false;
  std::optional<Vector> parent_anchor;  // m, in the parent's frame
  std::optional<Rotation> parent_frame;
  Transform child_anchor;
  std::vector<SceneAxis> axes;  // A ball has three.
  Rotation turn;                // A ball's, at the start.
  std::optional<SceneMimic> mimic;
};

struct SceneLoop {
  std::string name;
  SourceLocation place;
  JointType type = JointType::kBall;
  Reference child, parent = {"world", {}};
  Vector child_anchor;                  // m
  std::optional<Vector> parent_anchor;  // m; by default where the child's is at the start
  Vector axis = {0, 0, 1};              // Unit, in the child's frame.
};

// A kinematic body follows `position` if that varies and otherwise `velocity`; so too for turning.
struct Path {
  std::array<Signal, 3> position, rpy, velocity, angular_velocity;
};

}  // namespace steel_sweep
