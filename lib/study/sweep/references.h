// Finds the run that a `deviation` metric or a limit names.
#pragma once

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Returns the run in `plan` with the label that the metric names. If that variant has a grid, it is
// the run at the same grid point. Returns null if `run` has no such metric. Throws InputError.
std::shared_ptr<const Run> find_reference(const Run& run, const Plan& plan);

// Returns the reference labels that the runs' metrics and limits name.
Names reference_names(const std::vector<Run>& runs);

// Adds the run to `candidates` if its label fits one of `names`. The first few runs are added
// anyway, for messages to suggest.
void offer_as_reference(const Run& run, const Names& names, Plan& candidates);

// Gives the run its reference, and marks it if it is one of `names` itself.
void link_reference(Run& run, const Names& names, const Plan& candidates);

// Gives each run its reference, from `among`.
void link_references(std::vector<Run>& runs, const std::vector<Run>& among);

// Whether a metric or a limit of the plan names this variant.
bool is_reference(const std::string& label, const Plan& plan);

}  // namespace steel_sweep
