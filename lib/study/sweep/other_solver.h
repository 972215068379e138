// Which settings reach a run: those written for another solver, and the defaults of a target.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// Whether a setting that was written for one solver means the same to another. A solver's own
// option does so only for its equivalent in Newton, or the built-in solver that imitates it.
bool carries_over(const std::string& key, const Solver& written_for, const Solver& solver);

// Removes the assignments that do not carry over, but for the command line's, and returns their
// keys.
Names drop_other_options(Assignments& assignments, const Layer& command_line,
                         const Solver& written_for, const Solver& solver);

// Returns those of Sweep::defaults that the solver has, and that neither `given` nor the scene's
// `material` replaces.
Assignments applicable_defaults(const Sweep& sweep, const Node& scene, const Solver& solver,
                                const Assignments& given);

}  // namespace steel_sweep
