// How well the logs determine each fitted value.
#pragma once

#include "lib/study/fit/fit.h"
#include "lib/study/fit/optimisers.h"

namespace steel_sweep {

// `residuals` was last linearized where the descent ended.
std::vector<FittedValue> with_intervals(const FitTask& task, const Residuals& residuals,
                                        const Descent& descent);

}  // namespace steel_sweep
