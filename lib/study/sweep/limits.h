// A sweep's `limits`.
#pragma once

#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// Returns the sweep's limits and the variant's, which may replace or lift them (`NAME: none`).
std::vector<Limit> read_limits(const Layer& top, const Layer& variant, const Scope& params,
                               const Metrics& metrics);

// Throws InputError if the layer limits a metric that is not among `known`.
void check_limited_metrics(const Layer& layer, const Names& known);

inline measure::Window window_of(const Metric& metric, const Run& run) {
  return window_of(metric, run.clock.samples, run.settings.number("duration"));
}

// Throws InputError if a metric's window outlasts the run, since it would measure less than asked.
void refuse_windows_past_end(const Run& run);

}  // namespace steel_sweep
