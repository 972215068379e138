// Notices a joint that breaks the limits or the couplings that its model declares.
#pragma once

#include "kernels/measure/supplied_energy.h"

namespace steel_sweep::measure {

// Limits are soft in most engines, so a joint may pass one by this much.
constexpr double kTurnTolerance = 0.05;    // rad
constexpr double kSlideTolerance = 0.005;  // m
constexpr double kRateTolerance = 0.1;     // A share of a velocity or effort limit.

// From the monitor if it has seen every step that counts, or else from the samples.
SHARED kernels::AxisPeaksOf<double> peaks_of(const Watch& watch, const FrameView& frame,
                                             std::size_t index) {
  const Brief& brief = *watch.brief;
  const auto [position, speed] = frame.axes[index];
  kernels::AxisPeaksOf<double>& peaks = watch.peaks[index];
  if (is_at_start(watch)) return peaks = {position, position, 0, 0};
  if (is_screened(watch, frame)) {
    const auto [lowest, highest, top_speed, effort] =
        gather<kernels::AxisMonitorOf<float>>(frame.lane, kernels::kAxisMonitors, index).peaks;
    return {widen(lowest), widen(highest), widen(top_speed), widen(effort)};
  }
  const AxisControl& control = controls_at(brief, frame.step - 1).axes[index];
  formulas::raise_peaks(peaks, drive_of(brief, brief.model.axes[index]), position, speed,
                        control.target - position, control.target_velocity - speed);
  return peaks;
}

// A joint that starts beyond a limit may come back from there, and must have by the end.
SHARED Breach breach_of(const Watch& watch, const FrameView& frame, std::size_t index) {
  const Axis& axis = watch.brief->model.axes[index];
  const JudgedLimits& judged = watch.brief->judged_limits;
  const AxisState& start = recall(watch, kStartRow).axes[index];
  const kernels::AxisPeaksOf<double> peaks = peaks_of(watch, frame, index);
  const double tolerance = axis.turns ? kTurnTolerance : kSlideTolerance;
  if (judged.position && peaks.lowest < std::min(axis.lower, start.position) - tolerance)
    return {BreachKind::kPosition, index, peaks.lowest};
  if (judged.position && peaks.highest > std::max(axis.upper, start.position) + tolerance)
    return {BreachKind::kPosition, index, peaks.highest};
  const auto exceeds = [](double peak, double limit) {
    return limit < kNoLimit && peak > (1 + kRateTolerance) * limit;
  };
  if (judged.velocity && exceeds(peaks.speed, std::max(axis.velocity_limit, std::abs(start.speed))))
    return {BreachKind::kVelocity, index, peaks.speed};
  const auto [position, speed] = frame.axes[index];
  if (frame.step == watch.brief->clock.steps) {
    if (judged.position && limit_excess(axis, position) > tolerance)
      return {BreachKind::kPosition, index, position};
    if (judged.velocity && exceeds(std::abs(speed), axis.velocity_limit))
      return {BreachKind::kVelocity, index, std::abs(speed)};
  }
  if (judged.effort && exceeds(peaks.effort, axis.effort_limit))
    return {BreachKind::kEffort, index, peaks.effort};
  return {};
}

// A coupling that starts broken may stay as broken as that. Couplings give way in every impact, so
// only what would be plain to see counts.
SHARED Breach find_broken_coupling(const Watch& watch, const FrameView& frame) {
  constexpr double kMostTurn = 0.2;  // rad
  constexpr double kMostGap = 0.02;  // m, or a tenth of the body's radius if that is more
  const Model& model = watch.brief->model;
  const JudgedLimits& judged = watch.brief->judged_limits;
  const Posture start = recall(watch, kStartRow);
  const auto most_gap = [&](int body) {
    return std::max(+kMostGap, at(model.bodies, body).radius / 10);
  };
  for (const ModelMimic& mimic : model.mimics) {
    const double error = std::abs(mimic_error(mimic, frame.axes));
    const double most = at(model.axes, mimic.follower).turns ? kMostTurn : kMostGap;
    if (judged.mimics && error > most + std::abs(mimic_error(mimic, start.axes)))
      return {BreachKind::kMimic, static_cast<std::size_t>(mimic.follower), error};
  }
  for (std::size_t index = 0; index < model.loops.size() && judged.loops; ++index) {
    const Loop& loop = model.loops[index];
    const double gap = gap_of(model, frame.states, loop);
    if (gap > most_gap(loop.child) + gap_of(model, start.states, loop))
      return {BreachKind::kLoopGap, index, gap};
  }
  for (std::size_t body = 0; body < model.bodies.size() && judged.joints; ++body) {
    const Transform fault = joint_fault(model, frame, body);
    const double gap = length(fault.position);
    const double bend = 2 * length(fault.rotation.imaginary);
    if (gap > most_gap(static_cast<int>(body))) return {BreachKind::kJointGap, body, gap};
    if (bend > kMostTurn) return {BreachKind::kJointBend, body, bend};
  }
  return {};
}

// The first breach is the one that is reported, and for a limit the worst that its joint does.
SHARED void follow_declared_limits(const Watch& watch, const FrameView& frame) {
  const JudgedLimits& judged = watch.brief->judged_limits;
  Breach& breach = watch.standing->breach;
  if (breach.kind >= BreachKind::kMimic) return;
  if (breach.kind != BreachKind::kNone) {
    breach = breach_of(watch, frame, breach.subject);
    return;
  }
  for (std::size_t index = 0;
       index < frame.axes.size() && (judged.position || judged.velocity || judged.effort);
       ++index) {
    if (watch.brief->model.axes[index].is_scalar && breach.kind == BreachKind::kNone)
      breach = breach_of(watch, frame, index);
  }
  if (breach.kind == BreachKind::kNone) breach = find_broken_coupling(watch, frame);
}

}  // namespace steel_sweep::measure
