// What a sweep says of its axes: which did nothing, which did most, and where iterations stop
// paying.
#pragma once

#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Returns sentences for the report. An axis is judged only by runs that differ in nothing else.
Names find_insights(const Plan& plan, const Results& results);

}  // namespace steel_sweep
