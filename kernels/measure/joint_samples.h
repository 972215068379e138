// The quantities that measure joints, in SI units.
#pragma once

#include "kernels/measure/body_samples.h"
#include "kernels/monitor/formulas.h"

namespace steel_sweep::measure {

namespace formulas = kernels::formulas;

// Returns a joint's goal position, or nothing if the goal is its drive's target. Without drive
// stiffness the goal is the spring's rest position, or kMissing if the drive has a target velocity.
SHARED std::optional<double> fixed_goal_of(const Rule& rule, const Dof& dof) {
  if (rule.target) return rule.target;
  if (dof.ke > 0) return std::nullopt;
  // A copy, since device code cannot refer to a host constant.
  return dof.kd > 0 && dof.has_target_velocity ? double{kMissing} : dof.rest_q;
}

// A joint's commanded move, from its position as the window began to the goal in the window's last
// step. The goal is the target as requested, before `target_rate` limits it.
struct Move {
  double size;
  double past;  // From the goal to where the joint is now.
};

// `index` is an index into MetricSpec::subjects.
SHARED Move move_of(const Observation& seen, std::size_t index) {
  const double goal = seen.spec.goals[index];
  const std::size_t dof = seen.spec.subjects[index];
  return {goal - seen.window_start.dofs[dof].position, seen.now.dofs[dof].position - goal};
}

SHARED double overshoot(const Observation& seen, std::size_t index) {
  const auto [size, past] = move_of(seen, index);
  return formulas::overshoot(size, past, seen.spec.is_share);
}

SHARED double unsettled(const Observation& seen, std::size_t index) {
  const auto [size, past] = move_of(seen, index);
  return formulas::unsettled(size, past, seen.spec.band.value_or(-1));
}

SHARED ControlView controls_at(const MetricsConfig& config, int step) {
  return config.controls.at_tick(config.clock.controls.tick_at(step));
}

// A world that its caller steers has no table, and only its latest controls are known.
SHARED DofControl control_of(const MetricsState& metrics, int step, std::size_t dof) {
  return metrics.status->is_steered ? metrics.steered_dofs[dof].control
                                    : controls_at(*metrics.config, step).dofs[dof];
}

// A log is linear between its rows, and holds its ends.
SHARED double log_error(const Observation& seen, std::size_t index) {
  const List<const LoggedPosition>& rows = seen.spec.logged;
  const double time = seen.now.step * seen.metrics.config->clock.dt;
  std::size_t before = index == 0 ? 0 : seen.spec.logged_ends[index - 1];
  std::size_t after = seen.spec.logged_ends[index] - 1;
  while (after - before > 1) {
    const std::size_t middle = (before + after) / 2;
    (rows[middle].time <= time ? before : after) = middle;
  }
  const LoggedPosition& a = rows[before];
  const LoggedPosition& b = rows[after];
  const double share = time >= b.time   ? 1
                       : time <= a.time ? 0
                                        : (time - a.time) / (b.time - a.time);
  return std::abs(seen.now.dofs[seen.spec.subjects[index]].position -
                  (a.position + share * (b.position - a.position)));
}

// The error is from the target as it was requested, so a `delay` adds to it.
SHARED double tracking_error(const Observation& seen, std::size_t dof) {
  const double target = seen.metrics.status->is_steered
                            ? seen.metrics.steered_dofs[dof].requested_target
                            : control_of(seen.metrics, seen.now.step, dof).target;
  return std::abs(seen.now.dofs[dof].position -
                  fixed_goal_of(seen.spec, seen.model.dofs[dof]).value_or(target));
}

// A stable explicit spring's energy swings up to 1/(1 - (ω·h/2)²) times what it was given. This is
// that factor at 99% of the longest stable step.
constexpr double kExplicitSwing = 50;

SHARED double drive_swing(bool is_explicit) { return is_explicit ? kExplicitSwing : 1; }

SHARED formulas::Drive<double> drive_of(const MetricsConfig& config, const Dof& dof) {
  return {dof.as_solved().ke, dof.as_solved().kd,
          config.limits_effort ? dof.effort_limit : widen(formulas::kUnlimitedEffort),
          drive_swing(config.has_explicit_drives)};
}

SHARED kernels::EffortOf<double> effort_of(const MetricsState& metrics, const FrameView& frame,
                                           std::size_t index) {
  if (frame.step == 0) return {0, 0};
  if (frame.is_monitored()) {
    const auto [force, saturated] =
        gather<kernels::DofMonitorOf<float>>(frame.lane, kernels::kDofMonitors, index).effort;
    return {widen(force), widen(saturated)};
  }
  const Dof& dof = metrics.config->model.dofs[index];
  const DofControl control = control_of(metrics, frame.step - 1, index);
  const auto [position, speed] = frame.dofs[index];
  return formulas::effort_of(drive_of(*metrics.config, dof), dof.effort_limit,
                             control.target - position, control.target_velocity - speed,
                             control.force);
}

SHARED double limit_excess(const Dof& dof, double position) {
  return formulas::limit_excess(dof.lower, dof.upper, position);
}

// Returns a link's actual pose relative to the pose that its joint prescribes, in the joint's
// frame.
SHARED Transform joint_fault(const Model& model, const FrameView& frame, std::size_t body) {
  const ModelBody& link = model.bodies[body];
  if (link.info.role < Role::kJointed) return {};
  const Transform wanted =
      pose_by_joint(model, frame.states, frame.dofs, body,
                    joint_rotation_of(model, frame.states, body), [](int, const DofLine&) {});
  return inverse(wanted * link.child_anchor) * pose_of(link, frame.states[body]) *
         link.child_anchor;
}

SHARED double mimic_error(const ModelMimic& mimic, List<const DofState> dofs) {
  return at(dofs, mimic.follower).position - mimic.ratio * at(dofs, mimic.leader).position -
         mimic.offset;
}

}  // namespace steel_sweep::measure
