// The settings that default to `auto`: whatever makes the solver do what the model declares.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Fills in Run::automatic, and gives those settings their values. The run must have its model.
void resolve_automatic(Run& run, const Assignments& assignments);

// Newton's Steel has joint friction only on CUDA.
bool can_enforce_friction(const Solver& solver);

// Whether the user has set the boolean option to false.
bool is_switched_off_by_user(const Run& run, const std::string& option);

}  // namespace steel_sweep
