// What a step costs, by the solver's formula. docs/tuning.md has the method.
#pragma once

#include "lib/sim/world_config.h"

namespace steel_sweep {

using kernels::Workload;

// Counts the workload at the model's start. Leaves `eliminated_rows` at 0.
Workload workload_of(const Model& model);

// Returns the µs that one step of one world takes in a full pack, on one CPU thread.
double cpu_step_cost(const WorldConfig& config, Workload load);
// Returns the ms that one step of 1024 worlds takes in the real Steel, on an RTX PRO 6000.
double steel_gpu_step_cost(const SolverOptions& options, const Workload& load);

}  // namespace steel_sweep
