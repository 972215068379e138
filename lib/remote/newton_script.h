// A run as a Newton program. The worker executes the same text that `steel-sweep export` writes, so
// an exported script builds exactly what ran.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Defines build_model(worlds), make_pipeline(model) and make_solver(model). The run's solver must
// be one of Newton's, or one of ours that imitates one.
std::string newton_definitions(const Run& run);

// Those, and a loop that steps one world and prints where everything ends up.
std::string newton_script(const Run& run);

// What to paste into a Newton program: the solver, the collision pipeline if it needs an option,
// and the step. Empty if Newton has no such solver.
Names newton_lines(const Run& run);

// The run's settings that the script cannot pass to Newton, as in "contact_order=by_pair".
Names settings_left_out(const Run& run);

}  // namespace steel_sweep
