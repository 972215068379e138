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

// A world that its caller steers has no table of controls, so its latest controls are read from its
// lane.
SHARED DofControl control_of(const MetricsState& metrics, const FrameView& frame, int step,
                             std::size_t dof) {
  if (!metrics.status->is_steered || !frame.is_monitored())
    return controls_at(*metrics.config, step).dofs[dof];
  const auto [target, velocity, force] =
      gather<kernels::ControlOf<float>>(frame.lane, kernels::kControls, dof);
  return {widen(target), widen(velocity), widen(force)};
}

SHARED double tracking_error(const Observation& seen, std::size_t dof) {
  const double target = control_of(seen.metrics, seen.now, seen.now.step, dof).target;
  return std::abs(seen.now.dofs[dof].position -
                  fixed_goal_of(seen.spec, seen.model.dofs[dof]).value_or(target));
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
