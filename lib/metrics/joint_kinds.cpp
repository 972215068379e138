// The kinds of metric that measure joints.
#include <algorithm>

#include "lib/metrics/metric.h"
#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

double joint_position(const Observation& seen, std::size_t axis) {
  return seen.now.axes[axis].position;
}
double joint_velocity(const Observation& seen, std::size_t axis) {
  return seen.now.axes[axis].speed;
}
double joint_speed(const Observation& seen, std::size_t axis) {
  return std::abs(joint_velocity(seen, axis));
}

// Without a drive's stiffness a joint heads for the rest of its spring, and one that is told to
// keep moving heads for no place.
double goal_of(const Observation& seen, std::size_t axis, double drive_target) {
  const ModelAxis& numbers = seen.model.axes[axis];
  if (seen.metric.target) return *seen.metric.target;
  if (numbers.ke > 0) return drive_target;
  const bool cruises = numbers.kd > 0 && numbers.target_velocity.is_set();
  return cruises ? kMissing : numbers.rest_q;
}

// From where the joint was as the window began, to what is asked of it in the window's last step,
// whether or not `target_rate` has let its target get there.
struct Move {
  double goal, size;
};

Move move_of(const Observation& seen, std::size_t axis) {
  const double time = seen.controls.last_taken_before(
      seen.metric.to.value_or(std::numeric_limits<double>::infinity()));
  const double goal = goal_of(seen, axis, seen.model.axes[axis].target.at(time));
  return {goal, goal - seen.window_start.axes[axis].position};
}

double overshoot(const Observation& seen, std::size_t axis) {
  const auto [goal, size] = move_of(seen, axis);
  const double past = joint_position(seen, axis) - goal;
  const double amount = size == 0 ? std::abs(past) : std::max(size > 0 ? past : -past, 0.0);
  return seen.metric.unit == "%" ? amount / std::abs(size) : amount;
}

// Above zero while the joint is outside the band.
double unsettled(const Observation& seen, std::size_t axis) {
  constexpr double kBandShare = 0.02;
  const auto [goal, size] = move_of(seen, axis);
  return std::max(std::abs(joint_position(seen, axis) - goal) -
                      seen.metric.band.value_or(kBandShare * std::abs(size)),
                  0.0);
}

double tracking_error(const Observation& seen, std::size_t axis) {
  const double target = seen.controls.at_time(seen.frame_time).axes[axis].target;

  return std::abs(joint_position(seen, axis) - goal_of(seen, axis, target));
}

double limit_excess(const Observation& seen, std::size_t axis) {
  const double q = joint_position(seen, axis);
  return std::max({seen.model.axes[axis].lower - q, q - seen.model.axes[axis].upper, 0.0});
}

double loop_gap(const Observation& seen, std::size_t number) {
  return gap_of(seen.model, seen.now.states, *all_loops(seen.model)[number]);
}

// From where its joint would put a link to where it is.
Transform joint_fault(const Observation& seen, std::size_t body) {
  if (seen.model.bodies[body].link.role < Role::kJointed) return {};
  std::vector<AxisLine> lines;
  const Transform& anchor = seen.model.bodies[body].child_anchor;
  const Transform wanted = pose_by_joint(seen.model, seen.now.states, seen.now.axes, body,
                                         turn_of(seen.model, seen.now.states, body), lines);
  return inverse(wanted * anchor) * pose_of(seen.model.bodies[body], seen.now.states[body]) *
         anchor;
}

double joint_gap(const Observation& seen, std::size_t body) {
  return length(joint_fault(seen, body).position);
}
double joint_bend(const Observation& seen, std::size_t body) {
  return length(rotation_vector(joint_fault(seen, body).rotation));
}

}  // namespace

const std::vector<Unit>& joint_units(bool turns, bool is_rate) {
  constexpr double kDegrees = 180 / portable::kPi;
  static const std::vector<Unit> angle = {{"rad", 1}, {"deg", kDegrees}, {"mrad", 1e3}};
  static const std::vector<Unit> spin = {{"rad/s", 1}, {"deg/s", kDegrees}, {"rpm", kDegrees / 6}};
  static const std::vector<Unit> travel = {
      {"m", 1}, {"mm", 1e3}, {"cm", 1e2}, {"um", 1e6}, {"µm", 1e6}};
  static const std::vector<Unit> speed = {{"m/s", 1}, {"mm/s", 1e3}};
  if (turns) return is_rate ? spin : angle;
  return is_rate ? speed : travel;
}

std::vector<MetricKind> joint_metric_kinds(const std::vector<Unit>& small) {
  const std::vector<Unit> coordinate = {{kJointUnit, 1}};
  const std::vector<Unit> rate = {{kJointRateUnit, 1}};
  const std::vector<Unit> time = {{"s", 1}, {"ms", 1e3}};
  using enum Reduce;
  // clang-format off
  return {
      {"joint_position", coordinate, kFinal, joint_position, {"joint", "axis"}, "The coordinate."},
      {"joint_velocity", rate, kFinal, joint_velocity, {"joint", "axis"}, "Its rate, with its sign."},
      {"joint_speed", rate, kFinal, joint_speed, {"joint", "axis"}, "The size of that rate."},
      {"overshoot", coordinate, kMax, overshoot, {"joint", "axis", "target"},
       "How far the joint is past its last target, seen from where it was at `from`. `unit: %` gives "
       "a share of that move."},
      {"settling_time", time, kSettling, unsettled, {"joint", "axis", "target", "band"},
       "Time from `from` until the joint stays within `band` of its last target (default 2% of the "
       "move). No figure if it never does."},
      {"tracking_error", coordinate, kMax, tracking_error, {"joint", "axis", "target"},
       "Distance from the target at that time."},
      {"limit_excess", coordinate, kMax, limit_excess, {"joint", "axis"},
       "Distance outside the joint's limits."},
      {"loop_gap", small, kMax, loop_gap, {"loop"}, "Distance between a loop's two anchors."},
      {"joint_gap", small, kMax, joint_gap, {"body"},
       "How far a link's joint has come apart. Only maximal-coordinate solvers let it."},
      {"joint_bend", joint_units(true, false), kMax, joint_bend, {"body"},
       "How far it has turned in ways that it should not."}};
  // clang-format on
}

}  // namespace steel_sweep
