// What a run costs, by a formula, so that a ranking repeats. docs/tuning.md has the method.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

enum class Objective { kCpu, kSteelGpu };

// What a step has to work on, from the run's start.
struct Workload {
  double bodies = 0, contacts = 0;
  double dofs = 0, dof_entries = 0;  // The second sums each tree's axes squared.
  double link_entries =
      0;  // Over contacts and bilateral rows, the axes of the trees that each moves.
  double bilateral_rows = 0;
};

Workload workload_of(const Run& run);

// In ms for a simulated second: of one batched world on a CPU thread, or of 1024 worlds in Steel on
// an RTX PRO 6000.
double modelled_cost(const Run& run, const Workload& load, Objective objective);

// Fills in Run::modelled_cost for our own solvers.
void add_modelled_costs(std::vector<Run>& runs);

}  // namespace steel_sweep
