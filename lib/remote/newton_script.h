// Exports a run for a user's own Newton program. The config must have its engine_settings.
#pragma once

#include "lib/remote/engine_options.h"

namespace steel_sweep {

// Returns a script that steps one world and prints where everything ends up. It is the worker's own
// newton_model.py followed by the scene as data, so it builds exactly what ran. Throws InputError
// if Newton has no such solver.
std::string newton_script(const WorldConfig& config, const std::string& scene_name, int steps);

// Returns lines to paste: the solver, the collision pipeline if it needs an option, and the step.
// Empty if Newton has no such solver.
Names newton_lines(const WorldConfig& config);

}  // namespace steel_sweep
