// A run's joints and bodies over time, as a CSV file that a `trajectory` can read.
#pragma once

#include "lib/measure/outcome.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

std::string trace_csv(const Run& run, const Recording& recording);

}  // namespace steel_sweep
