// The quantities that measure joints, in SI units.
#pragma once

#include "kernels/measure/body_samples.h"
#include "kernels/monitor/formulas.h"

namespace steel_sweep::measure {

namespace formulas = kernels::formulas;

// Without a drive's stiffness a joint heads for the rest of its spring, and one that is told to
// keep moving heads for no place. Empty if it heads for its drive's target.
SHARED std::optional<double> fixed_goal_of(const Rule& rule, const Dof& dof) {
  if (rule.target) return rule.target;
  if (dof.ke > 0) return std::nullopt;
  // A copy, since device code cannot refer to a host constant.
  return dof.kd > 0 && dof.has_target_velocity ? double{kMissing} : dof.rest_q;
}

// From where the joint was as the window began, to what is asked of it in the window's last step,
// whether or not `target_rate` has let its target get there.
struct Move {
  double size;
  double past;  // From the goal to where the joint is now.
};

// `place` is among the metric's subjects.
SHARED Move move_of(const Observation& seen, std::size_t place) {
  const double goal = seen.spec.goals[place];
  const std::size_t dof = seen.spec.subjects[place];
  return {goal - seen.window_start.dofs[dof].position, seen.now.dofs[dof].position - goal};
}

SHARED double overshoot(const Observation& seen, std::size_t place) {
  const auto [size, past] = move_of(seen, place);
  return formulas::overshoot(size, past, seen.spec.is_share);
}

SHARED double unsettled(const Observation& seen, std::size_t place) {
  const auto [size, past] = move_of(seen, place);
  return formulas::unsettled(size, past, seen.spec.band.value_or(-1));
}

SHARED ControlView controls_at(const MetricsConfig& config, int step) {
  return config.controls.at_tick(config.clock.controls.tick_at(step));
}

// A world that its caller steers has no table of controls, so its latest ones are read from its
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

// From where its joint would put a link to where it is.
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
