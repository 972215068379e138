// Whether a run passes, and whether the sweep's gate holds.
#pragma once

#include "kernels/measure/metrics_state.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Returns `invalid` if the checks found an error that the user has not accepted, or else `ok`.
Diagnosis first_error_finding(const Run& run);

// Fills in the result's diagnosis, figures, watermarks and broken limits.
void judge(const Run& run, const std::vector<WorldOutcome>& worlds, RunResult& result,
           int first_world = 0);

// Gives the run's settings the capacities that it turned out to need.
void settle_capacities(Run& run, const RunResult& result);

// Returns the limited metric's figure, or null if the run does not have that metric.
inline const MetricStats* find_figure(const RunResult& result, const Limit& limit) {
  return limit.place ? &result.figures.at(*limit.place) : nullptr;
}

// Returns the named metric's figure, or null if the run does not have that metric.
const MetricStats* find_figure(const Run& run, const RunResult& result, const std::string& metric);

// Returns what a margin is a share of: half the width of a limit with two bounds, else the bound,
// or the metric's unit if that is zero.
double margin_unit(const Limit& limit, double bound);

// Returns the limit that a figure with this margin, which is negative, would just meet.
Limit widened(const Limit& limit, double margin);

// Returns how far the worst world is inside the limit's nearer bound, in that unit. The margin is
// negative outside the limit, and minus infinity without a figure.
double margin_of(const Limit& limit, const MetricStats* figure);

// Returns the least margin over the run's limits, or minus infinity unless the status is `ok`.
double least_margin(const Run& run, const RunResult& result);

std::size_t count_passed(const std::vector<RunResult>& runs);
std::size_t count_passed_references(const std::vector<Run>& runs,
                                    const std::vector<RunResult>& results);

// Judges the gate on the runs that have finished.
bool gate_holds(Gate gate, const Coverage& coverage);

// The last part of `judge`: fills in RunResult::broken_limits.
void hold_to_limits(const Run& run, RunResult& result);

// Returns a rank, lower for better runs: minus the least margin, or without limits the magnitude of
// the first figure.
double badness(const Run& run, const RunResult& result);

}  // namespace steel_sweep
