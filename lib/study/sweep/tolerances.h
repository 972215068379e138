// A sweep's `tolerances`: how far `compare` lets each of its metrics move.
#pragma once

#include <map>
#include <optional>

#include "lib/base/text.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

struct MetricTolerance {
  std::optional<double> absolute;  // In the metric's unit.
  std::optional<double> relative;  // A share of the old figure.
};

using MetricTolerances = std::map<std::string, MetricTolerance>;

// Throws InputError, also for a name that is not among `metrics`.
MetricTolerances read_metric_tolerances(const Node& block, const Names& metrics);

// Returns a relative tolerance, written as `text`, as a share. A bare 5 is more likely to mean 5%
// than 500%, so it gets an InputError that names `subject`.
double tolerance_as_share(double value, bool is_percent, const std::string& text,
                          const std::string& subject, const SourceLocation& place);

}  // namespace steel_sweep
