// What `init` needs to know of a model: which joints to drive, how hard, and where it stands.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct RobotJoint {
  std::string name;
  bool is_angular = true;
  bool is_driven = false, is_follower = false;
  bool is_given = false;           // The model has gains of its own, and these are those.
  double ke = 0, kd = 0;           // The second is critical damping.
  double start = 0;                // Inside the limits, and in step with the joint that it mimics.
  bool is_moved = false;           // The model's own start is not.
  std::vector<double> steps = {};  // Moves that it should manage, the roomier way first.
  std::optional<double> reach = {};  // Where it stands in a far heavier pose, if elsewhere.
};

struct Robot {
  std::vector<RobotJoint> joints;  // Those with one coordinate.
  bool floats = false;             // It has a free root that carries joints.
  bool has_ground = false;
  bool overlaps_itself = false;  // At the start.
  bool overlaps = false;         // With anything, at the start.
  double lowest = 0;             // m, the least z of anything that moves
  Names too_weak_to_start;       // Why it cannot hold its start; one for each such joint.
  Names too_weak_to_reach;       // Likewise for other poses.
  Names jammed;                  // Likewise, why a joint cannot move.

  bool has_drives() const { return std::ranges::any_of(joints, &RobotJoint::is_driven); }
};

// ω_n of a suggested drive, unless its load asks for more.
constexpr double kSuggestedFrequency = 60;  // rad/s

// Only the names and the starts are filled in.
std::vector<RobotJoint> legal_start(const SceneModel& model);

// Without `drives_all`, a model that says which joints have motors keeps the others passive.
Robot study(const Run& run, bool drives_all);

}  // namespace steel_sweep
