// Two benchmarks of our solvers against other engines (peers). Each prints a Markdown table.
#pragma once

#include "lib/base/text.h"

namespace steel_sweep {

// Times each of our runs against every peer that supports it, at the same step and iteration count.
// A run's `worlds` are timed together. `externals` are solvers such as `mujoco`, and `lanes` is
// passed to make_cpu_engine.
void compare_steps(const std::string& sweep, const Names& externals, int lanes);

// Times each run against Jolt's cheapest settings that meet the same limits.
void compare_at_equal_accuracy(const std::string& sweep);

}  // namespace steel_sweep
