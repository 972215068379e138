// What a run costs, by a formula, so that a ranking repeats. docs/tuning.md has the method.
#pragma once

#include "lib/sim/cost.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

enum class Objective { kCpu, kSteelGpu };

// Returns ms per simulated second, for one batched world on a CPU thread, or for 1024 worlds in
// Steel on an RTX PRO 6000.
double modelled_cost(const Run& run, const Workload& load, Objective objective);

// Fills in Run::modelled_cost for our own solvers.
void add_modelled_costs(std::vector<Run>& runs);

}  // namespace steel_sweep
