// What a metric is. The kinds are declared once, in kinds.cpp.
#pragma once

#include <limits>
#include <optional>
#include <span>

#include <string>
#include <vector>

#include "lib/input/node.h"
#include "lib/model/controls.h"
#include "lib/model/frame.h"

namespace steel_sweep {

// A figure that could not be measured.
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

enum class Reduce { kFinal, kMax, kMin, kMean, kApex, kSettling };

struct MetricKind;

struct Metric {
  std::string name;
  const MetricKind* kind = nullptr;
  Place place;
  std::string unit;
  double scale = 1;  // From SI to `unit`.
  Reduce reduce = Reduce::kFinal;
  std::optional<double> from, to;  // s
  std::vector<std::size_t>
      bodies;  // In Model::bodies, or for a kind that measures them, axes or loops.
  std::optional<double> target, band;  // m or rad
  std::optional<double> rest_z;        // m
  long long impact = 1;
  std::optional<std::size_t> relative_to;  // In Scene::bodies.
  std::vector<int> against;                // Values of ModelShape::owner; empty means any.
  std::optional<Watermark> watermark;
  std::string expression;
  std::string reference;  // The label of another run.
};

using Metrics = std::vector<Metric>;

// Everything that a sample may depend on.
struct Observation {
  const Model& model;
  const Metric& metric;
  const Frame& start;
  const Frame& window_start;  // The first frame of the metric's window, once that has begun.
  const Frame& now;
  Scope& variables;  // The params, and the samples of earlier metrics.
  const Timeline& controls;
  double frame_time;                      // s, on the frame clock
  std::span<const float> reference = {};  // Its poses at this frame, as in Recording; or empty.
};

struct Unit {
  std::string name;
  double scale;  // From SI.
};

struct MetricKind {
  std::string name;
  std::vector<Unit> units;  // The first is the default. With none, `unit` is only a label.
  Reduce reduce;
  // In SI units. A kind without `body`, `joint` or `loop` among its keys is sampled once, with 0.
  double (*sample)(const Observation& observation, std::size_t body);
  Names keys;  // Besides kind, from, to, reduce and unit.
  std::string help;
  double window_start = 0;  // The default `from`, as a share of the duration.
};

// A kind with one of these takes the units of the joints that it measures.
constexpr const char* kJointUnit = "rad or m";
constexpr const char* kJointRateUnit = "rad/s or m/s";
const std::vector<Unit>& joint_units(bool turns, bool is_rate);

const std::vector<MetricKind>& metric_kinds();
std::vector<MetricKind> joint_metric_kinds(const std::vector<Unit>& small);
bool has_kind(const Metrics& metrics, const std::string& kind);
const Names& reduce_names();  // In the order of Reduce, as far as a metric may choose.

// Sets what a free expression sees of one body.
void set_body_variables(const Observation& observation, std::size_t body);

Names keys_of_metric(const MetricKind& kind);

// Reads the `metrics` blocks in order. A later metric replaces an earlier one of the same name.
Metrics read_metrics(const std::vector<const Node*>& blocks, const Model& model);

// What can be checked when the scene could not be read.
void check_metric_keys(const std::vector<const Node*>& blocks, ErrorList& errors);

}  // namespace steel_sweep
