// The two ways in which we are set beside the peers. Each prints a Markdown table.
#pragma once

#include "lib/base/text.h"

namespace steel_sweep {

// Each of our runs beside every peer that can take it, at the same step and iteration count. A
// run's `worlds` are timed together. `externals` are solvers such as `mujoco`, and `lanes` is as
// for make_cpu_engine.
void compare_steps(const std::string& sweep, const Names& externals, int lanes);

// Each run beside Jolt's cheapest settings that meet the same limits.
void compare_at_equal_accuracy(const std::string& sweep);

}  // namespace steel_sweep
