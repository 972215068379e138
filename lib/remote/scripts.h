// Python scripts that build a world in Newton or MuJoCo with the worker's own code.
#pragma once

#include "lib/sim/world_config.h"

namespace steel_sweep {

// Returns a script that steps the world for `steps` in Newton. The config must have the settings of
// its solver in WorldConfig::engine_settings. Throws InputError if Newton has no such solver.
std::string newton_script(const WorldConfig& config, const std::string& scene_name, int steps);

// One of the runs that an answer was tuned for.
struct TunedCase {
  std::string label;
  WorldConfig config;  // As for newton_script.
  int steps = 0;
};

// Returns apply.py, whose build() makes any of the cases. They have one solver. `additions` are
// lines of Python for its end.
std::string apply_script(const std::vector<TunedCase>& cases, const std::string& sweep_name,
                         const Names& additions);

}  // namespace steel_sweep
