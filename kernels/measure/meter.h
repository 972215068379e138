// Turns one world's frames into its figures.
#pragma once

#include "kernels/measure/joint_samples.h"

namespace steel_sweep::measure {

// `subject` is a body, an axis or a loop.
// clang-format off
SHARED double sample_of(const Observation& seen, std::size_t subject) {
  const FrameView& now = seen.now;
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
    case Quantity::kOvershoot: return overshoot(seen, subject);
    case Quantity::kUnsettled: return unsettled(seen, subject);
    case Quantity::kTrackingError: return tracking_error(seen, subject);
    case Quantity::kLimitExcess: return limit_excess(seen.model.axes[subject], now.axes[subject].position);
    case Quantity::kLoopGap: return gap_of(seen.model, now.states, seen.model.loops[subject]);
    case Quantity::kJointGap: return length(joint_fault(seen, subject).position);
    case Quantity::kJointBend: return length(rotation_vector(joint_fault(seen, subject).rotation));
  }
  return kMissing;
}
// clang-format on

// Unlike std::max, it never hides a NaN.
SHARED double larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }

// An impact is a fall that is checked: the body was gaining speed downward, and has lost some.
SHARED void follow(Flight& flight, double speed, double height, long long wanted_impact) {
  constexpr double kNoticeable = 0.02;  // m/s
  if (flight.falling && speed > flight.vertical_speed + kNoticeable / 2) {
    ++flight.impacts;
    flight.falling = false;
  } else if (speed < -kNoticeable && speed < flight.vertical_speed) {
    flight.falling = true;
  }
  flight.vertical_speed = speed;
  if (flight.impacts != wanted_impact) return;
  // Until the body has risen it may still be settling into the impact, and that is no apex.
  flight.apex = flight.has_risen ? std::max(flight.apex, height) : height;
  flight.has_risen = flight.has_risen || speed > kNoticeable || flight.falling;
  flight.past_apex = speed <= kNoticeable;
}

// The largest over the gauge's subjects, in its unit.
SHARED double take_sample(const Observation& seen, bool in_window) {
  const Gauge& gauge = seen.gauge;
  double largest = -kInfinity;
  for (std::size_t i = 0; i < gauge.subjects.size(); ++i) {
    const std::size_t subject = gauge.subjects[i];
    const double value = sample_of(seen, subject) * gauge.scale;
    largest = larger(largest, value);
    if (in_window && gauge.reduce == Reduce::kApex) {
      follow(seen.watch.flights[gauge.first_flight + i], seen.now.states[subject].velocity.z, value,
             gauge.impact);
    }
  }
  return largest;
}

SHARED double reduced(Reduce reduce, double so_far, double sample) {
  if (reduce == Reduce::kMax) return larger(so_far, sample);
  if (reduce == Reduce::kMin) return -larger(-so_far, -sample);
  return reduce == Reduce::kMean ? so_far + sample : sample;
}

SHARED void reduce(const Gauge& gauge, Reduction& reduction, double sample, double time) {
  if (gauge.reduce != Reduce::kSettling) {
    reduction.value =
        reduction.count++ == 0 ? sample : reduced(gauge.reduce, reduction.value, sample);
  } else if (sample != 0) {
    reduction.value = kMissing;
  } else if (std::isnan(reduction.value)) {
    reduction.value = (time - reduction.start_time) * gauge.scale;
  }
}

SHARED double figure_of(const Watch& watch, const Gauge& gauge, const Reduction& reduction) {
  double figure = reduction.value;
  if (gauge.reduce == Reduce::kMean) figure /= static_cast<double>(reduction.count);
  if (gauge.reduce == Reduce::kApex && !std::isnan(figure)) {
    figure = -kInfinity;
    for (const Flight& flight : watch.flights.slice(gauge.first_flight, gauge.subjects.size())) {
      if (!flight.past_apex && flight.impacts <= gauge.impact) return kMissing;
      figure = larger(figure, flight.apex);
    }
  }
  if (!std::isfinite(figure)) return kMissing;
  return figure + 0.0;
}

SHARED void read_gauge(const Watch& watch, std::size_t index, const FrameView& frame) {
  const Brief& brief = *watch.brief;
  const Gauge& gauge = brief.gauges[index];
  Reduction& reduction = watch.reductions[index];
  if (is_at_start(watch)) reduction.value = kMissing;
  // It differs from FrameView::time when the step does not divide a frame.
  const double time = brief.clock.frame_time(watch.standing->frames);
  const bool in_window = gauge.window.holds(time);
  if (in_window && !reduction.has_begun) {
    remember(watch, row_of_window(index), frame);
    reduction = {kMissing, 0, true, time, frame.time};
  }
  const Posture window_start =
      reduction.has_begun ? recall(watch, row_of_window(index)) : Posture{frame.states, frame.axes};
  const double elapsed = reduction.has_begun ? frame.time - reduction.stepped_start_time : 0;
  const Observation seen = {watch,        brief.model, gauge, frame, recall(watch, kStartRow),
                            window_start, elapsed};
  const double sample = frame.blown_up ? kMissing : take_sample(seen, in_window);
  watch.samples[index] = sample;
  if (in_window && (!gauge.is_rate || elapsed != 0)) reduce(gauge, reduction, sample, time);
  watch.figures[index] = figure_of(watch, gauge, reduction);
}

// Whether the figure can no longer come within its bounds.
SHARED bool is_past(const Watch& watch, const Bound& bound) {
  if (!bound.gauge) return true;
  const Reduce kind = watch.brief->gauges[*bound.gauge].reduce;
  const double so_far = watch.reductions[*bound.gauge].value;
  return (kind == Reduce::kMax && bound.max && so_far > *bound.max) ||
         (kind == Reduce::kMin && bound.min && so_far < *bound.min);
}

}  // namespace steel_sweep::measure
