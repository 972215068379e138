// A world's settings as lines to paste into the user's own script, config or model.
//
// They come from what the worker is told: the loader's call, the field table, and the solver's
// arguments. Each config must have the settings of its solver in WorldConfig::engine_settings.
#pragma once

#include <sstream>

#include "lib/sim/world_config.h"

namespace steel_sweep {

// Empty lines are left out.
inline Names printed_lines(const std::string& text) {
  Names lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

// Python that goes from a ModelBuilder to the model, the pipeline, the solver and the step.
Names newton_lines(const WorldConfig& config);

// Python that makes a SimulationCfg and the actuators' configs. The solver must be Steel or
// MuJoCo Warp.
Names isaac_lab_lines(const WorldConfig& config);

// MJCF for the <option>, the defaults and the actuators.
Names mujoco_lines(const WorldConfig& config);

}  // namespace steel_sweep
