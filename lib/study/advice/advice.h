// What a finished sweep adds to its verdicts: why runs failed, and which run to use.
#pragma once

#include "lib/study/run/simulate.h"
#include "lib/study/sweep/replan.h"

namespace steel_sweep {

// Names the cause and the remedy for a few of the failed runs, each from another variant.
std::vector<Advice> explain_failures(const Plan& plan, const Results& results,
                                     const Replanner& replanner, const RunContext& context);

// Finds the cheapest run that passed, and that also holds on the starts and contact orders of
// `tune`.
Recommendation recommend(const Plan& plan, const Results& results, const RunContext& context);

}  // namespace steel_sweep
