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

std::size_t count_passed(const std::vector<RunResult>& runs);
bool gate_holds(Gate gate, const std::vector<RunResult>& runs);

}  // namespace steel_sweep
