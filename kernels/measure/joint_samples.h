// The quantities that measure joints, in SI units.
#pragma once

#include "kernels/measure/body_samples.h"

namespace steel_sweep::measure {

// Without a drive's stiffness a joint heads for the rest of its spring, and one that is told to
// keep moving heads for no place.
SHARED double goal_of(const Observation& seen, std::size_t axis, double drive_target) {
  const Axis& numbers = seen.model.axes[axis];
  if (seen.gauge.target) return *seen.gauge.target;
  if (numbers.ke > 0) return drive_target;
  if (numbers.kd > 0 && numbers.has_target_velocity) return kMissing;
  return numbers.rest_q;
}

// From where the joint was as the window began, to what is asked of it in the window's last step,
// whether or not `target_rate` has let its target get there.
struct Move {
  double size;
  double past;  // From the goal to where the joint is now.
};

SHARED Move move_of(const Observation& seen, std::size_t axis) {
  const double goal = goal_of(seen, axis, seen.gauge.last_targets[axis]);
  return {goal - seen.window_start.axes[axis].position, seen.now.axes[axis].position - goal};
}

SHARED double overshoot(const Observation& seen, std::size_t axis) {
  const auto [size, past] = move_of(seen, axis);
  const double amount = size == 0 ? std::abs(past) : std::max(size > 0 ? past : -past, 0.0);
  return seen.gauge.is_share ? amount / std::abs(size) : amount;
}

// Above zero while the joint is outside the band.
SHARED double unsettled(const Observation& seen, std::size_t axis) {
  constexpr double kBandShare = 0.02;
  const auto [size, past] = move_of(seen, axis);
  return std::max(std::abs(past) - seen.gauge.band.value_or(kBandShare * std::abs(size)), 0.0);
}

SHARED double tracking_error(const Observation& seen, std::size_t axis) {
  const Brief& brief = *seen.watch.brief;
  const double time = brief.clock.frame_time(seen.watch.standing->frames);
  const double target = brief.controls.at_time(time).axes[axis].target;
  return std::abs(seen.now.axes[axis].position - goal_of(seen, axis, target));
}

SHARED double limit_excess(const Axis& axis, double position) {
  return std::max({axis.lower - position, position - axis.upper, 0.0});
}

// From where its joint would put a link to where it is.
SHARED Transform joint_fault(const Observation& seen, std::size_t body) {
  const ModelBody& link = seen.model.bodies[body];
  if (link.link.role < Role::kJointed) return {};
  const Transform wanted =
      pose_by_joint(seen.model, seen.now.states, seen.now.axes, body,
                    turn_of(seen.model, seen.now.states, body), [](int, const AxisLine&) {});
  return inverse(wanted * link.child_anchor) * pose_of(link, seen.now.states[body]) *
         link.child_anchor;
}

}  // namespace steel_sweep::measure
