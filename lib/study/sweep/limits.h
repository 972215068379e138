// A sweep's `limits`.
#pragma once

#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// The sweep's limits, with those that the variant replaces or lifts (`NAME: none`).
std::vector<Limit> read_limits(const Layer& top, const Layer& variant, const Scope& params,
                               const Metrics& metrics);

// Throws InputError if the layer limits a metric that is not among `known`.
void check_limited_metrics(const Layer& layer, const Names& known);

inline measure::Window window_of(const Metric& metric, const Run& run) {
  return window_of(metric, run.clock.samples, run.settings.number("duration"));
}

// Throws InputError, since a figure would then be of less than was asked for.
void refuse_windows_past_end(const Run& run);

}  // namespace steel_sweep
