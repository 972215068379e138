// The pose in which gravity loads a robot most. Many robots start upright, with no load at all.
#pragma once

#include "lib/model/model.h"

namespace steel_sweep {

struct Reach {
  std::vector<double> positions;  // rad or m, of each dof
  std::vector<double> loads;      // N·m or N: for each dof, the greatest in any pose tried.
  bool is_far_heavier = false;    // The pose's load is far above the start pose's.
};

// Turns each of the hinges by up to a right angle, inside its limits. The search is greedy, so
// there may be a heavier pose.
Reach find_reach(Model model, const std::vector<std::size_t>& hinges);

}  // namespace steel_sweep
