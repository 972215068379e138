// A model's joints and a run's controls, as Python for Newton.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Statements that add a tree's joints to `builder`. Body N must be the builder's body N.
std::string newton_articulation(const Model& model, const Articulation& articulation);

// Statements that add the loops, and the collision filters that Newton does not imply.
std::string newton_loops_and_filters(const Model& model);

// Defines steers(step) and steer(model, control, state, step). Empty if there is nothing to steer.
std::string newton_steering(const Run& run);

}  // namespace steel_sweep
