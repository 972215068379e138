#include "lib/metrics/meter.h"

#include <cmath>

namespace steel_sweep {
namespace {

// Unlike std::max, it never hides a NaN.
double larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }

double reduced(Reduce reduce, double so_far, double sample) {
  if (reduce == Reduce::kMax) return larger(so_far, sample);
  if (reduce == Reduce::kMin) return -larger(-so_far, -sample);
  return reduce == Reduce::kMean ? so_far + sample : sample;
}

}  // namespace

bool Window::holds(double time) const {
  constexpr double kRounding = 1e-9;  // s
  return time >= from - kRounding && time <= to + kRounding;
}

Window window_of(const Metric& metric, double duration) {
  const double to = metric.to.value_or(std::numeric_limits<double>::infinity());
  return {metric.from.value_or(metric.kind->window_start * std::min(duration, to)), to};
}

// An impact is a fall that is checked: the body was gaining speed downward, and has lost some.
void Meter::Flight::observe(double speed, double height, long long wanted_impact) {
  constexpr double kNoticeable = 0.02;  // m/s
  if (falling && speed > vertical_speed + kNoticeable / 2) {
    ++impacts;
    falling = false;
  } else if (speed < -kNoticeable && speed < vertical_speed) {
    falling = true;
  }
  vertical_speed = speed;
  if (impacts != wanted_impact) return;
  // Until the body has risen it may still be settling into the impact, and that is no apex.
  apex = has_risen ? std::max(apex, height) : height;
  has_risen = has_risen || speed > kNoticeable || falling;
  past_apex = speed <= kNoticeable;
}

Meter::Meter(const Model& model, const Metrics& metrics, double duration, const Timeline* controls)
    : model_(&model),
      metrics_(&metrics),
      own_controls_(controls != nullptr
                        ? nullptr
                        : std::make_shared<const Timeline>(make_timeline(model, 1, 1))),
      controls_(controls != nullptr ? controls : own_controls_.get()),
      reductions_(metrics.size()),
      samples_(metrics.size()) {
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    const Metric& metric = metrics[index];
    reductions_[index].window = window_of(metric, duration);
    if (metric.reduce == Reduce::kApex) reductions_[index].flights.resize(metric.bodies.size());
    if (!metric.expression.empty()) variables_ = model.scene.params;
    has_expression_ = has_expression_ || !metric.expression.empty();
  }
}

double Meter::sample(const Metric& metric, Reduction& reduction, const Frame& frame, double time) {
  const bool in_window = reduction.window.holds(time);
  const Frame& window_start = reduction.begun ? reduction.window_start : frame;
  const Observation observation = {*model_,    metric,     start_, window_start, frame,
                                   variables_, *controls_, time,   reference_};
  double largest = -std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < metric.bodies.size(); ++i) {
    const std::size_t body = metric.bodies[i];
    const double value = metric.kind->sample(observation, body) * metric.scale;
    largest = larger(largest, value);
    if (in_window && metric.reduce == Reduce::kApex) {
      reduction.flights[i].observe(frame.states[body].velocity.z, value, metric.impact);
    }
  }
  return largest;
}

void Meter::reduce(const Metric& metric, Reduction& reduction, double sample, double time) {
  if (metric.reduce != Reduce::kSettling) {
    reduction.value =
        reduction.count++ == 0 ? sample : reduced(metric.reduce, reduction.value, sample);
  } else if (sample != 0) {
    reduction.value = kMissing;
  } else if (std::isnan(reduction.value)) {
    reduction.value = (time - reduction.start_time) * metric.scale;
  }
}

const std::vector<double>& Meter::observe(const Frame& frame, double time,
                                          std::span<const float> reference) {
  reference_ = reference;

  if (start_.states.empty() && start_.particles.empty()) {
    start_.states = frame.states;
    start_.particles = frame.particles;
    start_.axes = frame.axes;
  }
  for (std::size_t index = 0; index < metrics_->size(); ++index) {
    const Metric& metric = (*metrics_)[index];
    Reduction& reduction = reductions_[index];
    const bool in_window = reduction.window.holds(time);
    const double value = frame.blown_up ? kMissing : sample(metric, reduction, frame, time);
    samples_[index] = value;
    if (has_expression_) variables_.set(metric.name, value);
    if (!in_window) continue;
    if (!reduction.begun) {
      reduction.window_start.time = frame.time;
      reduction.window_start.states = frame.states;
      reduction.window_start.axes = frame.axes;
      reduction.start_time = time;
      reduction.begun = true;
    }
    // A rate has no sample until some time has passed.
    const bool is_rate = metric.kind->window_start > 0;
    if (!is_rate || frame.time != reduction.window_start.time)
      reduce(metric, reduction, value, time);
  }
  return samples_;
}

bool Meter::is_past(std::size_t metric, std::optional<double> min,
                    std::optional<double> max) const {
  const Reduce kind = (*metrics_)[metric].reduce;
  const double so_far = reductions_[metric].value;
  return (kind == Reduce::kMax && max && so_far > *max) ||
         (kind == Reduce::kMin && min && so_far < *min);
}

std::vector<double> Meter::figures() const {
  std::vector<double> figures;
  for (std::size_t index = 0; index < metrics_->size(); ++index) {
    const Reduction& reduction = reductions_[index];
    const Metric& metric = (*metrics_)[index];
    double figure = reduction.value;
    if (metric.reduce == Reduce::kMean) figure /= static_cast<double>(reduction.count);
    if (metric.reduce == Reduce::kApex && !std::isnan(figure)) {
      figure = -std::numeric_limits<double>::infinity();
      for (const Flight& flight : reduction.flights) {
        figure = larger(
            figure, flight.past_apex || flight.impacts > metric.impact ? flight.apex : kMissing);
      }
    }
    figures.push_back(std::isfinite(figure) ? figure + 0.0 : kMissing);
  }
  return figures;
}

}  // namespace steel_sweep
