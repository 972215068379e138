// Notices a joint that breaks the limits that its model declares.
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

// A joint that starts beyond a limit may come back from there.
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
  if (judged.effort && exceeds(peaks.effort, axis.effort_limit))
    return {BreachKind::kEffort, index, peaks.effort};
  return {};
}

// The first joint to break a limit is the one that is reported, with the worst that it does.
SHARED void follow_declared_limits(const Watch& watch, const FrameView& frame) {
  const auto [position, velocity, effort] = watch.brief->judged_limits;
  Breach& breach = watch.standing->breach;
  if (breach.kind != BreachKind::kNone) {
    breach = breach_of(watch, frame, breach.axis);
    return;
  }
  for (std::size_t index = 0; index < frame.axes.size() && (position || velocity || effort);
       ++index) {
    if (watch.brief->model.axes[index].is_scalar && breach.kind == BreachKind::kNone)
      breach = breach_of(watch, frame, index);
  }
}

}  // namespace steel_sweep::measure
