// What a scene or a run can ask of a solver. Not every solver has all of it.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/solver_info.h"

namespace steel_sweep {

using kernels::Feature;
using Features = std::vector<Feature>;

inline bool contains(const Features& features, Feature feature) {
  return std::ranges::find(features, feature) != features.end();
}

}  // namespace steel_sweep
