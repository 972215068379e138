// What a metric is. The kinds are declared once, in metric_kinds.cpp.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/measure/metrics_config.h"
#include "lib/base/error.h"
#include "lib/sim/frame.h"

namespace steel_sweep {

using measure::Quantity;
using measure::Reduce;

struct MetricKind;

struct Metric : measure::Rule {
  std::string name;
  const MetricKind* kind = nullptr;
  SourceLocation place;
  std::string unit;
  std::optional<double> from, to;  // s
  // Indices of the bodies, dofs or loops that are measured, depending on the kind.
  std::vector<std::size_t> bodies;
  int relative_to = kNoBody;  // Distances are the same in the world and in any static body.
  std::vector<int> against;   // Values of ModelShape::owner; empty means any.
  std::vector<formula::Instruction> expression;
  std::string reference;                        // The label of another run.
  std::vector<measure::LoggedPosition> logged;  // As in measure::MetricSpec.
  std::vector<std::size_t> logged_ends;
};

using Metrics = std::vector<Metric>;

bool is_past_end(const Metric& metric, const Cadence& samples, double duration);

// Returns the steps that a metric samples. A window past the run's end is empty. A window that lies
// between two steps takes the nearer step, if every step is sampled.
measure::Window window_of(const Metric& metric, const Cadence& samples, double duration);

struct Unit {
  std::string name;
  double scale;  // From SI.
};

struct MetricKind {
  std::string name;
  std::vector<Unit> units;  // The first is the default. With none, `unit` is only a label.
  Reduce reduce;
  Quantity quantity;  // Without `body`, `joint` or `loop` among the keys, it is sampled once.
  Names keys;         // Besides kind, from, to, reduce, across and unit.
  std::string help;
  double window_start = 0;  // The default `from`, as a share of the duration.
};

// A kind with one of these units takes the units of the joints that it measures.
constexpr const char* kJointUnit = "rad or m";
constexpr const char* kJointRateUnit = "rad/s or m/s";
constexpr const char* kJointEffortUnit = "N·m or N";
const std::vector<Unit>& joint_units(bool is_angular, bool is_rate);

const std::vector<MetricKind>& metric_kinds();
// Whether a figure of this kind is an error or a load, and so the better the nearer it is to zero.
bool is_best_at_zero(const std::string& kind);
bool has_kind(const Metrics& metrics, const std::string& kind);
const Names& reduce_names();  // In the order of Reduce, as far as a metric may choose.
const Names& across_names();  // In the order of measure::Across.

Names keys_of_metric(const MetricKind& kind);

}  // namespace steel_sweep
