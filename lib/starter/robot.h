// What `init` needs to know of a model: which joints to drive, how hard, and where it stands.
#pragma once

#include "lib/plan/plan.h"

namespace steel_sweep {

struct SuggestedDrive {
  std::string joint;
  bool turns = true;
  bool is_given = false;  // The model has gains of its own, and these are those.
  double ke = 0, kd = 0;  // The second is critical damping.
  double start = 0;       // Inside the limits.
  bool is_moved = false;  // The model's own start is not.
  double step = 0;        // A move that stays inside them, and seldom saturates the drive.
  std::optional<double> reach = {};  // Where it stands in a far heavier pose, if elsewhere.
};

struct Robot {
  std::vector<SuggestedDrive> drives;
  bool floats = false;  // It has a free root that carries joints.
  bool has_ground = false;
  bool overlaps_itself = false;  // At the start.
  bool overlaps = false;         // With anything, at the start.
  double lowest = 0;             // m, the least z of anything that moves
  Names switches;                // Settings that `steel` needs, to honour the joints' keys.
  Names warnings;
};

// ω_n of a suggested drive, unless its load asks for more.
constexpr double kSuggestedFrequency = 60;  // rad/s

Robot study(const Run& run);

}  // namespace steel_sweep
