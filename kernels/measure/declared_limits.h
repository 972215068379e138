// Notices a joint that breaks the limits or the couplings that its model declares.
#pragma once

#include "kernels/measure/supplied_energy.h"

namespace steel_sweep::measure {

// Limits are soft in most engines, so a joint may pass one by this much.
constexpr double kTurnTolerance = 0.05;    // rad
constexpr double kSlideTolerance = 0.005;  // m
constexpr double kRateTolerance = 0.1;     // A share of a velocity or effort limit.

// Returns a dof's extremes so far: from the monitor if that tracks every step, or else from
// samples.
SHARED kernels::DofPeaksOf<double> peaks_of(const MetricsState& metrics, const FrameView& frame,
                                            std::size_t index) {
  const MetricsConfig& config = *metrics.config;
  const auto [position, speed] = frame.dofs[index];
  kernels::DofPeaksOf<double>& peaks = metrics.peaks[index];
  if (is_at_start(metrics)) return peaks = {position, position, 0, 0};
  if (monitors_every_step(metrics, frame)) {
    const auto [lowest, highest, top_speed, effort] =
        gather<kernels::DofMonitorOf<float>>(frame.lane, kernels::kDofMonitors, index).peaks;
    return {widen(lowest), widen(highest), widen(top_speed), widen(effort)};
  }
  const DofControl control = control_of(metrics, frame.step - 1, index);
  formulas::raise_peaks(peaks, drive_of(config, config.model.dofs[index]), position, speed,
                        control.target - position, control.target_velocity - speed);
  return peaks;
}

// Checks one dof against its limits. A joint may start beyond a limit if it is back by the end.
SHARED Breach breach_of(const MetricsState& metrics, const FrameView& frame, std::size_t index) {
  const Dof& dof = metrics.config->model.dofs[index];
  const JudgedLimits& judged = metrics.config->judged_limits;
  const DofState& start = recall(metrics, kStartRow).dofs[index];
  const kernels::DofPeaksOf<double> peaks = peaks_of(metrics, frame, index);
  const double tolerance = dof.is_angular ? kTurnTolerance : kSlideTolerance;
  if (judged.position && peaks.lowest < std::min(dof.lower, start.position) - tolerance)
    return {BreachKind::kPosition, index, peaks.lowest};
  if (judged.position && peaks.highest > std::max(dof.upper, start.position) + tolerance)
    return {BreachKind::kPosition, index, peaks.highest};
  const auto exceeds = [](double peak, double limit) {
    return limit < kNoLimit && peak > (1 + kRateTolerance) * limit;
  };
  if (judged.velocity && exceeds(peaks.speed, std::max(dof.velocity_limit, std::abs(start.speed))))
    return {BreachKind::kVelocity, index, peaks.speed};
  const auto [position, speed] = frame.dofs[index];
  if (frame.step == metrics.config->clock.steps) {
    if (judged.position && limit_excess(dof, position) > tolerance)
      return {BreachKind::kPosition, index, position};
    if (judged.velocity && exceeds(std::abs(speed), dof.velocity_limit))
      return {BreachKind::kVelocity, index, std::abs(speed)};
  }
  if (judged.effort && exceeds(peaks.effort, dof.effort_limit))
    return {BreachKind::kEffort, index, peaks.effort};
  return {};
}

// A coupling's error at the start is added to its tolerance. A gap may also reach a tenth of its
// body's radius.
SHARED_APART Breach find_broken_coupling(const MetricsState& metrics, const FrameView& frame) {
  const Model& model = metrics.config->model;
  const JudgedLimits& judged = metrics.config->judged_limits;
  if (!judged.couplings) return {};
  if (frame.overrun.amount > 0 &&
      (!frame.overrun.is_from_start || frame.step == metrics.config->clock.steps))
    return {BreachKind::kTransmission, frame.overrun.transmission, frame.overrun.amount};
  const Posture start = recall(metrics, kStartRow);
  const auto is_judged = [&](Quantity quantity, std::size_t subject) {
    bool is_waived = false;
    for (const Waiver& waiver : metrics.config->waivers)
      is_waived = is_waived || (waiver.quantity == quantity && waiver.subject == subject);
    return !is_waived;
  };
  const auto max_gap = [&](int body) {
    return std::max(+kCouplingGap, at(model.bodies, body).radius / 10);
  };
  for (const ModelMimic& mimic : model.mimics) {
    const double error = std::abs(mimic_error(mimic, frame.dofs));
    const double tolerance =
        at(model.dofs, mimic.follower).is_angular ? kCouplingAngle : kCouplingGap;
    if (error > tolerance + std::abs(mimic_error(mimic, start.dofs)))
      return {BreachKind::kMimic, static_cast<std::size_t>(mimic.follower), error};
  }
  for (std::size_t index = 0; index < model.loops.size(); ++index) {
    const ModelLoop& loop = model.loops[index];
    const double gap = gap_of(model, frame.states, loop);
    if (gap > max_gap(loop.child) + gap_of(model, start.states, loop) &&
        is_judged(Quantity::kLoopGap, index))
      return {BreachKind::kLoopGap, index, gap};
  }
  for (std::size_t body = 0; body < model.bodies.size() && judged.joints_can_break; ++body) {
    const Transform fault = joint_fault(model, frame, body);
    const double gap = length(fault.position);
    const double bend = 2 * length(fault.rotation.imaginary);
    if (gap > max_gap(static_cast<int>(body)) && is_judged(Quantity::kJointGap, body))
      return {BreachKind::kJointGap, body, gap};
    if (bend > kCouplingAngle && is_judged(Quantity::kJointBend, body))
      return {BreachKind::kJointBend, body, bend};
  }
  return {};
}

// Keeps the first breach. If that is of a limit, the worst value of that dof is kept up to date.
SHARED void follow_declared_limits(const MetricsState& metrics, const FrameView& frame) {
  const JudgedLimits& judged = metrics.config->judged_limits;
  Breach& breach = metrics.status->breach;
  if (breach.kind >= BreachKind::kMimic) return;
  if (breach.kind != BreachKind::kNone) {
    breach = breach_of(metrics, frame, breach.subject);
    return;
  }
  for (std::size_t index = 0;
       index < frame.dofs.size() && (judged.position || judged.velocity || judged.effort);
       ++index) {
    if (metrics.config->model.dofs[index].is_scalar && breach.kind == BreachKind::kNone)
      breach = breach_of(metrics, frame, index);
  }
  if (breach.kind == BreachKind::kNone) breach = find_broken_coupling(metrics, frame);
}

}  // namespace steel_sweep::measure
