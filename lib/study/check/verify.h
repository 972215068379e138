// Measures the longest step at which a run does not blow up. No threshold on ω_n·Δt holds
// everywhere.
#pragma once

#include "lib/study/check/check.h"
#include "lib/study/run/simulate.h"

namespace steel_sweep {

// Runs that differ only in their step share a measurement, and at most this many are made.
constexpr std::size_t kMaxVerified = 32;

// Fills in the report's `measured`, and adds a finding for each run whose own step is too long.
void verify(const Plan& plan, const RunContext& context, CheckReport& report);

}  // namespace steel_sweep
