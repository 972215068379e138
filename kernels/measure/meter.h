// Turns one world's samples into its figures. Each body, axis or loop is reduced on its own.
#pragma once

#include "kernels/measure/joint_samples.h"

namespace steel_sweep::measure {

// `place` is among the gauge's subjects.
// clang-format off
SHARED double sample_of(const Observation& seen, std::size_t place) {
  const FrameView& now = seen.now;
  const std::size_t subject = seen.gauge.subjects[place];
  switch (seen.gauge.quantity) {
    case Quantity::kSag: return 0 - rise(seen, subject);
    case Quantity::kClothSag: return cloth_sag(seen);
    case Quantity::kRise: return rise(seen, subject);
    case Quantity::kSlip: return distance_since(seen, seen.start, subject);
    case Quantity::kDrift: return drift(seen, subject);
    case Quantity::kDeviation: return deviation(seen, subject);
    case Quantity::kHeight: return height(seen, subject);
    case Quantity::kRows: return rows(seen);
    case Quantity::kAwakeBodies: return awake_bodies(seen);
    case Quantity::kCreepRate: return creep_rate(seen, subject);
    case Quantity::kGraspSlip: return distance_since(seen, seen.window_start, subject);
    case Quantity::kPenetration: return penetration(seen, subject);
    case Quantity::kSpeed: return length(now.states[subject].velocity);
    case Quantity::kSpin: return length(now.states[subject].angular_velocity);
    case Quantity::kEnergyGain: return energy_gain(seen);
    case Quantity::kContactForce: return contact_force(seen, subject);
    case Quantity::kExpression: return expression(seen, subject);
    case Quantity::kJointPosition: return now.axes[subject].position;
    case Quantity::kJointVelocity: return now.axes[subject].speed;
    case Quantity::kJointSpeed: return std::abs(now.axes[subject].speed);
    case Quantity::kOvershoot: return overshoot(seen, place);
    case Quantity::kUnsettled: return unsettled(seen, place);
    case Quantity::kTrackingError: return tracking_error(seen, subject);
    case Quantity::kLimitExcess: return limit_excess(seen.model.axes[subject], now.axes[subject].position);
    case Quantity::kLoopGap: return gap_of(seen.model, now.states, seen.model.loops[subject]);
    case Quantity::kJointGap: return length(joint_fault(seen.model, now, subject).position);
    case Quantity::kJointBend: return length(rotation_vector(joint_fault(seen.model, now, subject).rotation));
  }
  return kMissing;
}
// clang-format on

// Unlike std::max and std::min, they never hide a NaN.
SHARED double larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }
SHARED double smaller(double a, double b) { return -larger(-a, -b); }

constexpr Extremes kNoExtremes = {kInfinity, -kInfinity};

SHARED Extremes including(const Extremes& extremes, double value) {
  return {smaller(extremes.least, value), larger(extremes.greatest, value)};
}

SHARED Extremes those_that_count(const Extremes& extremes, Across across) {
  if (across == Across::kEach) return extremes;
  const double value = across == Across::kMax ? extremes.greatest : extremes.least;
  return {value, value};
}

// The one that stands for them all.
SHARED double worst_of(const Extremes& extremes, Reduce reduce) {
  return reduce == Reduce::kMin ? extremes.least : extremes.greatest;
}

// s, from the window's first sample to the one at this step
SHARED double time_in_window(const Cadence& samples, const Window& window, int step) {
  return samples.time_of(samples.tick_at(step)) -
         samples.time_of(samples.tick_at(window.first_step));
}

// What the monitor has made of the window's steps before this one.
SHARED Reduction tracked_so_far(const Observation& seen, std::size_t tracker_index) {
  const Gauge& gauge = seen.gauge;
  const auto tracker =
      gather<kernels::TrackerOf<float>>(seen.now.lane, kernels::kTrackers, tracker_index);
  const auto& [speed, apex, impacts, falling, has_risen, past_apex] = tracker.bounce;
  double value = (widen(tracker.value) - widen(tracker.rounding)) * gauge.scale;
  if (gauge.reduce == Reduce::kSettling)
    value = widen(tracker.value) / seen.watch.brief->clock.samples.hz * gauge.scale;
  return {value,
          seen.now.step - gauge.window.first_step,
          {widen(speed), widen(apex), widen(impacts), widen(falling), widen(has_risen),
           widen(past_apex)}};
}

// `sample` is in SI units.
SHARED void reduce(const Observation& seen, std::size_t place, Reduction& reduction,
                   double sample) {
  const Gauge& gauge = seen.gauge;
  const bool is_first = reduction.count++ == 0;
  const double scaled = sample * gauge.scale;
  double& value = reduction.value;
  if (gauge.reduce == Reduce::kSettling) {
    if (sample != 0) value = kMissing;
    if (sample == 0 && (is_first || std::isnan(value)))
      value = time_in_window(seen.watch.brief->clock.samples, gauge.window, seen.now.step) *
              gauge.scale;
  } else if (is_first || gauge.reduce == Reduce::kFinal || gauge.reduce == Reduce::kApex) {
    value = scaled;
  } else if (gauge.reduce == Reduce::kMean) {
    value += scaled;
  } else {
    value = gauge.reduce == Reduce::kMax ? larger(value, scaled) : smaller(value, scaled);
  }
  if (gauge.reduce == Reduce::kApex) {
    formulas::follow_bounce(reduction.bounce, seen.now.states[gauge.subjects[place]].velocity.z,
                            sample, static_cast<double>(gauge.impact));
  }
}

SHARED double figure_of(const Gauge& gauge, const Reduction& reduction) {
  double figure = reduction.value;
  if (gauge.reduce == Reduce::kMean) figure /= static_cast<double>(reduction.count);
  if (gauge.reduce == Reduce::kApex && !std::isnan(figure)) {
    const kernels::BounceOf<double>& bounce = reduction.bounce;
    const bool has_apex =
        bounce.past_apex > 0 || bounce.impacts > static_cast<double>(gauge.impact);
    figure = has_apex ? bounce.apex * gauge.scale : kMissing;
  }
  return std::isfinite(figure) ? figure + 0.0 : kMissing;
}

// Whether the figure takes in this step's sample.
SHARED bool is_reduced(const Observation& seen) {
  const Gauge& gauge = seen.gauge;
  const Brief& brief = *seen.watch.brief;
  const bool lacks_reference = gauge.quantity == Quantity::kDeviation && brief.reference_poses &&
                               !brief.reference_poses->is_every_step() &&
                               !brief.clock.frames.ticks_at(seen.now.step);
  return gauge.window.holds(seen.now.step) && (!gauge.is_rate || seen.elapsed != 0) &&
         !lacks_reference;
}

SHARED void read_gauge(const Watch& watch, std::size_t index, const FrameView& frame) {
  const Brief& brief = *watch.brief;
  const Gauge& gauge = brief.gauges[index];
  if (is_at_start(watch)) watch.figures[index] = {kMissing, kMissing};
  if (frame.step == gauge.window.first_step && gauge.start_row != kStartRow)
    remember(watch, gauge.start_row, frame);
  const bool has_begun = frame.step >= gauge.window.first_step;
  const Observation seen = {
      watch,
      brief.model,
      gauge,
      frame,
      recall(watch, kStartRow),
      has_begun ? recall(watch, gauge.start_row) : Posture{frame.states, frame.axes},
      has_begun ? frame.time - gauge.window.first_step * brief.clock.dt : 0};
  const bool reduces = is_reduced(seen);
  Extremes samples = kNoExtremes;
  Extremes figures = kNoExtremes;
  for (std::size_t place = 0; place < gauge.subjects.size(); ++place) {
    const double sample = frame.blown_up ? kMissing : sample_of(seen, place);
    samples = including(samples, sample * gauge.scale);
    if (!reduces) continue;
    Reduction& reduction = watch.reductions[gauge.first_reduction + place];
    if (gauge.first_tracker && frame.is_monitored())
      reduction = tracked_so_far(
          seen, *gauge.first_tracker + (gauge.tracks_every_axis ? gauge.subjects[place] : place));
    reduce(seen, place, reduction, sample);
    figures = including(figures, figure_of(gauge, reduction));
  }
  watch.samples[index] = worst_of(those_that_count(samples, gauge.across), gauge.reduce);
  if (reduces) watch.figures[index] = those_that_count(figures, gauge.across);
}

// Whether the figure can no longer come within its bounds.
SHARED bool is_past(const Watch& watch, const Bound& bound) {
  if (!bound.gauge) return true;
  const Reduce kind = watch.brief->gauges[*bound.gauge].reduce;
  const Extremes& so_far = watch.figures[*bound.gauge];
  return (kind == Reduce::kMax && bound.max && so_far.greatest > *bound.max) ||
         (kind == Reduce::kMin && bound.min && so_far.least < *bound.min);
}

}  // namespace steel_sweep::measure
