// What lib/measure needs to know of a run.
#pragma once

#include "lib/measure/measurement.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

// The result's `world` has a Monitor if the run's solver is built in.
Measurement measurement_of(const Run& run);

// Returns the rate at which the poses of the run's reference are kept: every step if both sample
// every step and memory allows, or else each frame.
std::optional<Cadence> reference_cadence(const Run& run);

// Throws InputError if `randomize` gives worlds that cannot step together.
void check_worlds_agree(const Run& run);

}  // namespace steel_sweep
