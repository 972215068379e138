// Whether a run passes, and whether the sweep's gate holds.
#pragma once

#include "lib/plan/plan.h"
#include "lib/run/results.h"

namespace steel_sweep {

struct WorldOutcome {
  Diagnosis diagnosis;
  std::vector<double> figures;
  Watermarks watermarks{};
};

// Fills in the result's diagnosis, figures, watermarks and broken limits.
void judge(const Run& run, const std::vector<WorldOutcome>& worlds, RunResult& result);

// The named metric's figure, or null if the run does not have that metric.
const Figure* find_figure(const Run& run, const RunResult& result, const std::string& metric);

// How far the worst world is inside the limit's nearer bound, as a share of that bound, or in the
// metric's unit if the bound is zero. Negative outside it, and minus infinity without a figure.
double margin_of(const Limit& limit, const Figure* figure);

// Over the run's limits. Minus infinity unless its status is `ok`.
double least_margin(const Run& run, const RunResult& result);

// Sag is signed, so a limit with only a `max` passes a body that was thrown upward. Empty unless
// that has happened.
std::string doubt_about(const Run& run, const RunResult& result);

std::size_t count_passed(const std::vector<RunResult>& runs);
bool gate_holds(Gate gate, std::size_t passed, std::size_t runs);
bool gate_holds(Gate gate, const std::vector<RunResult>& runs);

// The last part of `judge`: fills in RunResult::broken_limits.
void hold_to_limits(const Run& run, RunResult& result);

// Lower is better: the least margin, negated. Without limits it is the size of the first figure.
double badness(const Run& run, const RunResult& result);

}  // namespace steel_sweep
