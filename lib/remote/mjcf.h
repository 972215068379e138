// A run's scene as MuJoCo's XML. docs/engines.md explains how materials map.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Geoms, bodies and joints are named by their numbers, and each scalar axis has an actuator. It
// holds no text of the user's.
std::string to_mjcf(const Run& run);

}  // namespace steel_sweep
