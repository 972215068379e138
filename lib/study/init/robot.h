// What `init` needs to know of a model: which joints to drive, how hard, and where it stands.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct RobotJoint {
  std::string name;
  std::size_t dof = 0;
  bool is_angular = true;
  bool is_driven = false, is_follower = false;
  bool is_given = false;  // The model has gains of its own, which `ke` and `kd` repeat.
  double ke = 0, kd = 0;  // A suggested `kd` gives critical damping.
  double start = 0;       // Inside the limits, and consistent with the joint that it mimics.
  bool is_moved = false;  // `start` differs from the model's own start position.
  std::vector<double> steps = {};    // Target steps to test, the direction with more room first.
  double top_speed = 0;              // rad/s or m/s, by its limits and its damping
  std::optional<double> reach = {};  // The position in a far heavier pose, if not `start`.
};

struct Robot {
  std::vector<RobotJoint> joints;  // The joints' scalar dofs; ball joints are left out.
  bool floats = false;             // The robot has a free root that carries joints.
  bool has_ground = false;
  bool overlaps_itself = false;     // Two of its links overlap at the start.
  bool has_triangle_links = false;  // Two or more links collide as their meshes' triangles.
  bool overlaps = false;            // Any two shapes overlap at the start.
  double mass = 0;                  // kg, of all that moves
  double lowest = 0;                // m, the least z of anything that moves
  Names too_weak_to_start;          // A message for each joint that cannot hold the start pose.
  Names too_weak_to_reach;          // A message for each joint that cannot hold some other pose.
  Names jammed;                     // A message for each joint that friction keeps from moving.

  bool has_drives() const { return std::ranges::any_of(joints, &RobotJoint::is_driven); }
};

// ω_n of a suggested drive, unless its load asks for more.
constexpr double kSuggestedFrequency = 60;  // rad/s

// Sets the position of each mimic joint from that of its leader.
void follow_mimics(const Model& model, std::vector<ModelDof>& dofs);

// Returns the joints with start positions that obey their limits and mimics, but without drives.
std::vector<RobotJoint> legal_start(const SceneModel& model);

// Without `drives_all`, a model that says which joints have motors keeps the others passive.
Robot study(const Run& run, bool drives_all);

}  // namespace steel_sweep
