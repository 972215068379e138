// A run's scene as calls on Newton's ModelBuilder.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// The body of a Python function that adds one world to `builder`, for the given Newton solver.
// Bodies and shapes keep the model's order.
std::string newton_scene(const Run& run, const Solver& solver);

}  // namespace steel_sweep
