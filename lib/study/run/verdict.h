// Whether a run passes, and whether the sweep's gate holds.
#pragma once

#include "kernels/measure/metrics_state.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// `invalid` if the checks found an error that the user has not accepted, or else `ok`.
Diagnosis first_error_finding(const Run& run);

// Fills in the result's diagnosis, figures, watermarks and broken limits.
void judge(const Run& run, const std::vector<WorldOutcome>& worlds, RunResult& result);

// Gives the run's settings the capacities that it turned out to need.
void settle_capacities(Run& run, const RunResult& result);

// The limited metric's figure, or null if the run does not have that metric.
inline const MetricStats* find_figure(const RunResult& result, const Limit& limit) {
  return limit.place ? &result.figures.at(*limit.place) : nullptr;
}

// The named metric's figure, or null if the run does not have that metric.
const MetricStats* find_figure(const Run& run, const RunResult& result, const std::string& metric);

// How far the worst world is inside the limit's nearer bound, as a share of that bound, or in the
// metric's unit if the bound is zero. Negative outside it, and minus infinity without a figure.
double margin_of(const Limit& limit, const MetricStats* figure);

// Over the run's limits. Minus infinity unless its status is `ok`.
double least_margin(const Run& run, const RunResult& result);

std::size_t count_passed(const std::vector<RunResult>& runs);
std::size_t count_passed_references(const std::vector<Run>& runs,
                                    const std::vector<RunResult>& results);

// Of the runs that have finished.
bool gate_holds(Gate gate, const Coverage& coverage);

// The last part of `judge`: fills in RunResult::broken_limits.
void hold_to_limits(const Run& run, RunResult& result);

// Lower is better: the least margin, negated. Without limits it is the size of the first figure.
double badness(const Run& run, const RunResult& result);

}  // namespace steel_sweep
