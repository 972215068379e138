// The axes that `tune` searches if a sweep has no `search`.
#pragma once

#include "lib/study/tune/target.h"

namespace steel_sweep {

// Returns the axes as KEY=VALUES. None changes the physical model, and settings that the scenes
// have no use for are left out.
Names usual_knobs(const Solver& solver, const Target& target, const std::vector<Run>& runs);

}  // namespace steel_sweep
