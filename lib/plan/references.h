// Finds the run that a `deviation` metric names.
#pragma once

#include "lib/plan/plan.h"

namespace steel_sweep {

// The run of that label in `plan`. If its variant is crossed with a grid, it is the one at the same
// point. Null if `run` has no such metric. Throws InputError.
std::shared_ptr<const Run> find_reference(const Run& run, const Plan& plan);

// Whether a metric of the plan names this variant.
bool is_reference(const std::string& label, const Plan& plan);

}  // namespace steel_sweep
