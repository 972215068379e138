// Reduces one world's samples to the values of its metrics. Each subject (a body, dof or loop) is
// reduced on its own.
#pragma once

#include "kernels/measure/joint_samples.h"

namespace steel_sweep::measure {

// `subject_index` is an index into MetricSpec::subjects.
// clang-format off
SHARED double sample_of(const Observation& seen, std::size_t subject_index) {
  const FrameView& now = seen.now;
  const std::size_t subject = seen.spec.subjects[subject_index];
  switch (seen.spec.quantity) {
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
    case Quantity::kJointPosition: return now.dofs[subject].position;
    case Quantity::kJointVelocity: return now.dofs[subject].speed;
    case Quantity::kJointSpeed: return std::abs(now.dofs[subject].speed);
    case Quantity::kOvershoot: return overshoot(seen, subject_index);
    case Quantity::kUnsettled: return unsettled(seen, subject_index);
    case Quantity::kTrackingError: return tracking_error(seen, subject);
    case Quantity::kLogError: return log_error(seen, subject_index);
    case Quantity::kJointTorque: return std::abs(effort_of(seen.metrics, now, subject).force);
    case Quantity::kSaturation: return effort_of(seen.metrics, now, subject).saturated;
    case Quantity::kTilt: return tilt(seen, subject);
    case Quantity::kGraspRotation: return grasp_rotation(seen, subject);
    case Quantity::kContactSlip:
    case Quantity::kAirTime: return slip_or_air_time(seen, subject_index);
    case Quantity::kLimitExcess: return limit_excess(seen.model.dofs[subject], now.dofs[subject].position);
    case Quantity::kLoopGap: return gap_of(seen.model, now.states, seen.model.loops[subject]);
    case Quantity::kJointGap: return length(joint_fault(seen.model, now, subject).position);
    case Quantity::kJointBend: return length(rotation_vector(joint_fault(seen.model, now, subject).rotation));
  }
  return kMissing;
}
// clang-format on

// Unlike std::max and std::min, larger() and smaller() never hide a NaN.
SHARED double larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }
SHARED double smaller(double a, double b) { return -larger(-a, -b); }

constexpr Extremes kNoExtremes = {kInfinity, -kInfinity};

SHARED Extremes including(const Extremes& extremes, double value) {
  return {smaller(extremes.least, value), larger(extremes.greatest, value)};
}

SHARED Extremes extremes_across_subjects(const Extremes& extremes, Across across) {
  if (across == Across::kEach) return extremes;
  const double value = across == Across::kMax ? extremes.greatest : extremes.least;
  return {value, value};
}

// Returns the one value that represents all subjects: the least for Reduce::kMin, else the
// greatest.
SHARED double worst_of(const Extremes& extremes, Reduce reduce) {
  return reduce == Reduce::kMin ? extremes.least : extremes.greatest;
}

// Returns the time in s from the window's first sample to the sample at `step`.
SHARED double time_in_window(const Cadence& samples, const Window& window, int step) {
  return samples.time_of(samples.tick_at(step)) -
         samples.time_of(samples.tick_at(window.first_step));
}

// Returns the monitor's reduction over the window's steps before the current one.
SHARED Reduction tracked_so_far(const Observation& seen, std::size_t tracker_index) {
  const MetricSpec& spec = seen.spec;
  const auto tracker =
      gather<kernels::TrackerOf<float>>(seen.now.lane, kernels::kTrackers, tracker_index);
  const auto& [speed, apex, impacts, falling, has_risen, past_apex] = tracker.bounce;
  double value = (widen(tracker.value) - widen(tracker.rounding)) * spec.scale;
  if (spec.reduce == Reduce::kRms) value *= spec.scale;
  if (spec.reduce == Reduce::kSettling)
    value = widen(tracker.value) / seen.metrics.config->clock.samples.hz * spec.scale;
  return {value,
          seen.now.step - spec.window.first_step,
          {widen(speed), widen(apex), widen(impacts), widen(falling), widen(has_risen),
           widen(past_apex)}};
}

// Keeps a sample if it is among the largest so far, and returns the least of those. `count` samples
// came before it. The heap is a little over 5% of the window, so that is the 95th percentile.
SHARED float keep_if_large(List<float> heap, long long count, float sample) {
  if (count == 0) {
    for (float& kept : heap) kept = -std::numeric_limits<float>::infinity();
  }
  if (sample <= heap[0]) return heap[0];
  std::size_t hole = 0;
  for (std::size_t child = 1; child < heap.size(); child = 2 * hole + 1) {
    if (child + 1 < heap.size() && heap[child + 1] < heap[child]) ++child;
    if (heap[child] >= sample) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = sample;
  return heap[0];
}

// Adds one sample, in SI units, to a subject's reduction.
SHARED void reduce(const Observation& seen, std::size_t subject_index, Reduction& reduction,
                   double sample) {
  const MetricSpec& spec = seen.spec;
  const bool is_first = reduction.count++ == 0;
  const double scaled = sample * spec.scale;
  double& value = reduction.value;
  if (spec.reduce == Reduce::kSettling) {
    if (sample != 0) value = kMissing;
    if (sample == 0 && (is_first || std::isnan(value)))
      value = time_in_window(seen.metrics.config->clock.samples, spec.window, seen.now.step) *
              spec.scale;
  } else if (spec.reduce == Reduce::kRms) {
    value += scaled * scaled;
  } else if (spec.reduce == Reduce::kP95) {
    const List<float> heap = seen.metrics.largest.slice(
        spec.first_largest + subject_index * spec.largest_count, spec.largest_count);
    value = std::isnan(value + scaled)
                ? kMissing
                : widen(keep_if_large(heap, reduction.count - 1, narrow(scaled)));
  } else if (is_first || spec.reduce == Reduce::kFinal || spec.reduce == Reduce::kApex) {
    value = scaled;
  } else if (spec.reduce == Reduce::kMean) {
    value += scaled;
  } else {
    value = spec.reduce == Reduce::kMax ? larger(value, scaled) : smaller(value, scaled);
  }
  if (spec.reduce == Reduce::kApex) {
    formulas::follow_bounce(reduction.bounce,
                            seen.now.states[spec.subjects[subject_index]].velocity.z, sample,
                            static_cast<double>(spec.impact));
  }
}

SHARED double figure_of(const MetricSpec& spec, const Reduction& reduction) {
  double figure = reduction.value;
  if (spec.reduce == Reduce::kMean) figure /= static_cast<double>(reduction.count);
  if (spec.reduce == Reduce::kRms)
    figure = std::sqrt(figure / static_cast<double>(reduction.count));
  if (spec.reduce == Reduce::kApex && !std::isnan(figure)) {
    const kernels::BounceOf<double>& bounce = reduction.bounce;
    const bool has_apex = bounce.past_apex > 0 || bounce.impacts > static_cast<double>(spec.impact);
    figure = has_apex ? bounce.apex * spec.scale : kMissing;
  }
  return std::isfinite(figure) ? figure + 0.0 : kMissing;
}

// Whether this step's sample counts toward the metric's value.
SHARED bool is_reduced(const Observation& seen) {
  const MetricSpec& spec = seen.spec;
  const MetricsConfig& config = *seen.metrics.config;
  const bool lacks_reference = spec.quantity == Quantity::kDeviation && config.reference_poses &&
                               !config.reference_poses->is_every_step() &&
                               !config.clock.frames.ticks_at(seen.now.step);
  return spec.window.holds(seen.now.step) && (!spec.is_rate || seen.elapsed != 0) &&
         !lacks_reference;
}

SHARED void sample_metric(const MetricsState& metrics, std::size_t index, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  const MetricSpec& spec = config.specs[index];
  if (is_at_start(metrics)) metrics.figures[index] = {kMissing, kMissing};
  if (frame.step == spec.window.first_step && spec.start_row != kStartRow)
    remember(metrics, spec.start_row, frame);
  const bool has_begun = frame.step >= spec.window.first_step;
  const Observation seen = {
      metrics,
      config.model,
      spec,
      frame,
      recall(metrics, kStartRow),
      has_begun ? recall(metrics, spec.start_row) : Posture{frame.states, frame.dofs},
      has_begun ? frame.time - spec.window.first_step * config.clock.dt : 0};
  const bool reduces = is_reduced(seen);
  Extremes samples = kNoExtremes;
  Extremes figures = kNoExtremes;
  for (std::size_t subject_index = 0; subject_index < spec.subjects.size(); ++subject_index) {
    const double sample = frame.blown_up ? kMissing : sample_of(seen, subject_index);
    samples = including(samples, sample * spec.scale);
    if (!reduces) continue;
    Reduction& reduction = metrics.reductions[spec.first_reduction + subject_index];
    if (spec.first_tracker && frame.is_monitored())
      reduction = tracked_so_far(
          seen, *spec.first_tracker +
                    (spec.tracks_every_dof ? spec.subjects[subject_index] : subject_index));
    reduce(seen, subject_index, reduction, sample);
    figures = including(figures, figure_of(spec, reduction));
  }
  metrics.samples[index] = worst_of(extremes_across_subjects(samples, spec.across), spec.reduce);
  if (reduces) metrics.figures[index] = extremes_across_subjects(figures, spec.across);
}

// Whether the metric's value can no longer come within its limit.
SHARED bool is_past(const MetricsState& metrics, const MetricLimit& limit) {
  if (!limit.spec) return true;
  const Reduce kind = metrics.config->specs[*limit.spec].reduce;
  const Extremes& so_far = metrics.figures[*limit.spec];
  return (kind == Reduce::kMax && limit.max && so_far.greatest > *limit.max) ||
         (kind == Reduce::kMin && limit.min && so_far.least < *limit.min);
}

}  // namespace steel_sweep::measure
