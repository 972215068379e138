// The pose in which gravity loads a robot most. Many start upright, where it loads them not at all.
#pragma once

#include "lib/model/model.h"

namespace steel_sweep {

struct Reach {
  std::vector<double> positions;  // rad or m, of each axis
  std::vector<double> loads;      // N·m or N: for each axis, the greatest in any pose tried.
  bool is_far_heavier = false;    // Than the start.
};

// Turns each of the hinges by up to a right angle, inside its limits. The search is greedy, so
// there may be a heavier pose.
Reach find_reach(Model model, const std::vector<std::size_t>& hinges);

}  // namespace steel_sweep
