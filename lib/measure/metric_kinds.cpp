// The kinds of metric. Their quantities are worked out in kernels/measure.
#include <algorithm>

#include "lib/measure/metric.h"

namespace steel_sweep {
namespace {

std::vector<MetricKind> joint_metric_kinds(const std::vector<Unit>& small) {
  const std::vector<Unit> coordinate = {{kJointUnit, 1}};
  const std::vector<Unit> rate = {{kJointRateUnit, 1}};
  const std::vector<Unit> time = {{"s", 1}, {"ms", 1e3}};
  using enum Reduce;
  using enum Quantity;
  // clang-format off
  return {
      {"joint_position", coordinate, kFinal, kJointPosition, {"joint", "axis"}, "The coordinate."},
      {"joint_velocity", rate, kFinal, kJointVelocity, {"joint", "axis"}, "Its rate, with its sign."},
      {"joint_speed", rate, kFinal, kJointSpeed, {"joint", "axis"}, "The size of that rate."},
      {"overshoot", coordinate, kMax, kOvershoot, {"joint", "axis", "target"},
       "How far the joint is past its last target, seen from where it was at `from`. `unit: %` gives "
       "a share of that move."},
      {"settling_time", time, kSettling, kUnsettled, {"joint", "axis", "target", "band"},
       "Time from `from` until the joint stays within `band` of its last target (default 2% of the "
       "move). No figure if it never does."},
      {"tracking_error", coordinate, kMax, kTrackingError, {"joint", "axis", "target"},
       "Distance from the target at that time."},
      {"log_error", coordinate, kRms, kLogError, {"joint", "axis"},
       "Distance from the position that the scene's `trajectory` has logged, in its column `JOINT.q`."},
      {"joint_torque", {{kJointEffortUnit, 1}}, kMax, kJointTorque, {"joint", "axis"},
       "The size of the drive's force plus the joint's `force`, at the end of the latest step."},
      {"saturation", {{"share", 1}, {"%", 100}}, kMean, kSaturation, {"joint", "axis"},
       "The share of the time for which the drive, or the joint's `force`, is at its `effort_limit`."},
      {"limit_excess", coordinate, kMax, kLimitExcess, {"joint", "axis"},
       "Distance outside the joint's limits."},
      {"loop_gap", small, kMax, kLoopGap, {"loop"}, "Distance between a loop's two anchors."},
      {"joint_gap", small, kMax, kJointGap, {"body"},
       "How far a link's joint has come apart. Only maximal-coordinate solvers let it."},
      {"joint_bend", joint_units(true, false), kMax, kJointBend, {"body"},
       "How far it has turned in ways that it should not."}};
  // clang-format on
}

}  // namespace

const std::vector<Unit>& joint_units(bool is_angular, bool is_rate) {
  constexpr double kDegrees = 180 / portable::kPi;
  static const std::vector<Unit> angle = {{"rad", 1}, {"deg", kDegrees}, {"mrad", 1e3}};
  static const std::vector<Unit> spin = {{"rad/s", 1}, {"deg/s", kDegrees}, {"rpm", kDegrees / 6}};
  static const std::vector<Unit> travel = {
      {"m", 1}, {"mm", 1e3}, {"cm", 1e2}, {"um", 1e6}, {"µm", 1e6}};
  static const std::vector<Unit> speed = {{"m/s", 1}, {"mm/s", 1e3}};
  if (is_angular) return is_rate ? spin : angle;
  return is_rate ? speed : travel;
}

bool is_past_end(const Metric& metric, const Cadence& samples, double duration) {
  const double end = std::max(duration, samples.last_step / (samples.steps_per_tick * samples.hz));
  return metric.to.value_or(metric.from.value_or(0)) > end * (1 + 1e-9);
}

measure::Window window_of(const Metric& metric, const Cadence& samples, double duration) {
  constexpr double kRounding = 1e-6;  // Of a sample.
  constexpr measure::Window kEmpty = {std::numeric_limits<int>::max(), -1};
  if (is_past_end(metric, samples, duration)) return kEmpty;
  const double to = metric.to.value_or(duration);
  const double from = metric.from.value_or(metric.kind->window_start * std::min(duration, to));
  const double end = samples.ticks - 1;
  double first = std::min(std::ceil(from * samples.hz - kRounding), end);
  double last = to >= duration ? end : std::min(std::floor(to * samples.hz + kRounding), end);
  if (first > last && !samples.is_every_step()) return kEmpty;
  if (first > last) first = last = std::round((from + to) / 2 * samples.hz);
  return {samples.step_at(static_cast<int>(first)), samples.step_at(static_cast<int>(last))};
}

bool is_best_at_zero(const std::string& kind) {
  using enum Quantity;
  constexpr std::array kAnyWay = {kHeight,        kAwakeBodies,   kContactForce, kExpression,
                                  kJointPosition, kJointVelocity, kJointSpeed,   kAirTime};
  const auto found = std::ranges::find(metric_kinds(), kind, &MetricKind::name);
  return found != metric_kinds().end() && found->reduce != Reduce::kApex &&
         std::ranges::count(kAnyWay, found->quantity) == 0;
}

bool has_kind(const Metrics& metrics, const std::string& kind) {
  return std::ranges::any_of(metrics,
                             [&](const Metric& metric) { return metric.kind->name == kind; });
}

const Names& across_names() {
  static const Names names = {"each", "max", "min"};
  return names;
}

const Names& reduce_names() {
  static const Names names = {"final", "max", "min", "mean", "rms", "p95"};
  return names;
}

const std::vector<MetricKind>& metric_kinds() {
  static const std::vector<Unit> small = {
      {"mm", 1e3}, {"m", 1}, {"cm", 1e2}, {"um", 1e6}, {"µm", 1e6}};
  static const std::vector<Unit> large = {
      {"m", 1}, {"mm", 1e3}, {"cm", 1e2}, {"um", 1e6}, {"µm", 1e6}};
  static const std::vector<Unit> slow = {{"mm/s", 1e3}, {"m/s", 1}, {"um/s", 1e6}, {"µm/s", 1e6}};
  static const std::vector<Unit> fast = {{"m/s", 1}, {"mm/s", 1e3}, {"um/s", 1e6}, {"µm/s", 1e6}};
  static const std::vector<Unit> turning = {{"rad/s", 1}, {"deg/s", 180 / portable::kPi}};
  static const std::vector<Unit> energy = {{"J", 1}, {"mJ", 1e3}};
  static const std::vector<Unit> force = {{"N", 1}, {"mN", 1e3}, {"kN", 1e-3}};
  using enum Reduce;
  using enum Quantity;
  // clang-format off
  static const std::vector<MetricKind> of_bodies = {
      {"sag", small, kFinal, kSag, {"body", "rest_z"},
       "`rest_z` minus z. `rest_z` defaults to the start height."},
      {"cloth_sag", small, kFinal, kClothSag, {"rest_z"},
       "The sag of the cloth's particle that has sunk the most."},
      {"hop", small, kMax, kRise, {"body", "rest_z"}, "z minus `rest_z`."},
      {"bounce", small, kApex, kRise, {"body", "rest_z", "n"},
       "Height above `rest_z` of the apex after impact `n` (default 1)."},
      {"slip", small, kFinal, kSlip, {"body", "relative_to"},
       "Distance from the start, in the frame of `relative_to` (default the world)."},
      {"drift", small, kMax, kDrift, {"body"}, "Horizontal distance from the start."},
      {"deviation", small, kMax, kDeviation, {"body", "reference"},
       "Distance from where the body is at that time in the run labelled `reference`, from the same start."},
      {"height", large, kFinal, kHeight, {"body"}, "z."},
      {"rows", {}, kFinal, kRows, {"watermark"},
       "Most rows requested so far, of free bodies plus joints, or else a `watermark`."},
      {"awake_bodies", {}, kFinal, kAwakeBodies, {}, "How many bodies are not asleep, kinematic ones included."},
      {"creep_rate", slow, kFinal, kCreepRate, {"body", "relative_to"},
       "Distance moved since `from`, over the time taken. `from` defaults to half the duration.",
       0.5},
      {"grasp_slip", small, kMax, kGraspSlip, {"body", "relative_to"},
       "Distance moved since `from` in the frame of `relative_to`, the hand. Set `from` to when it "
       "has closed."},
      {"grasp_rotation", joint_units(true, false), kMax, kGraspRotation, {"body", "relative_to"},
       "Angle turned since `from` in the frame of `relative_to`."},
      {"contact_slip", small, kFinal, kContactSlip, {"body", "against"},
       "Distance slid since `from` over whatever the body touches, or over `against`. Rolling does not count."},
      {"air_time", {{"s", 1}, {"ms", 1e3}}, kMax, kAirTime, {"body", "against"},
       "Time since the body last touched anything, or `against`. The greatest is its longest flight."},
      {"tilt", joint_units(true, false), kMax, kTilt, {"body", "up"},
       "Angle between the world's z and the body's axis `up` (default z)."},
      {"grasp_slip_rate", slow, kFinal, kCreepRate, {"body", "relative_to"},
       "`grasp_slip` over the time taken. `from` defaults to half the duration.", 0.5},
      {"penetration", small, kMax, kPenetration, {"body", "against"},
       "Deepest overlap with any shape, or with those of `against`."},
      {"residual_speed", fast, kFinal, kSpeed, {"body"}, "Speed of the centre of mass."},
      {"residual_spin", turning, kFinal, kSpin, {"body"}, "Angular speed."},
      {"energy_gain", energy, kMax, kEnergyGain, {},
       "Kinetic and gravitational energy of all bodies and armatures, less that at the start."},
      {"contact_force", force, kFinal, kContactForce, {"body", "against"},
       "Size of the net force from all contacts, or from `against`, in the latest step."},
      {"expression", {}, kFinal, kExpression, {"body", "value"},
       "The expression `value`. Its `unit` is only a label."}};
  // clang-format on
  static const std::vector<MetricKind> kinds = [] {
    std::vector<MetricKind> all = of_bodies;
    for (MetricKind& kind : joint_metric_kinds(small)) all.push_back(std::move(kind));
    return all;
  }();
  return kinds;
}

}  // namespace steel_sweep
