#include "lib/study/fit/scores.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/fit/windows.h"

namespace steel_sweep {
namespace {

struct SquareSum {
  double sum = 0, count = 0;

  void add(const Channel& channel, const std::vector<double>& predicted) {
    for (std::size_t row = 0; row < predicted.size(); ++row) {
      const double error = predicted[row] - channel.values[row];
      if (std::isnan(error)) continue;
      sum += error * error;
      ++count;
    }
  }
  double rms() const { return std::sqrt(sum / count); }
};

// The prediction that knows nothing: each channel's mean.
Predictions means_of(const Log& log) {
  Predictions means;
  for (const Channel& channel : log.channels) {
    double sum = 0;
    double count = 0;
    for (const double value : channel.values) {
      sum += std::isnan(value) ? 0 : value;
      count += std::isnan(value) ? 0 : 1;
    }
    means.emplace_back(log.times.size(), sum / count);
  }
  return means;
}

// Whether even the smoothest channel jumps from row to row by a good part of its whole motion.
bool is_too_coarse(const Log& log) {
  constexpr double kRough = 0.1;
  const Predictions means = means_of(log);
  for (std::size_t column = 0; column < log.channels.size(); ++column) {
    const double motion = channel_rms(log, column, means);
    if (motion > 0 && noise_of(log, log.channels[column]) < kRough * motion) return false;
  }
  return true;
}

}  // namespace

double channel_rms(const Log& log, std::size_t column, const Predictions& predictions) {
  SquareSum sum;
  sum.add(log.channels[column], predictions[column]);
  return sum.rms();
}

double overall_rms(const FitTask& task, const std::vector<Predictions>& predictions,
                   bool of_held_out) {
  std::array<SquareSum, 2> sums;
  for (std::size_t index = 0; index < task.logs.size(); ++index) {
    const Log& log = task.logs[index];
    for (std::size_t column = 0; column < log.channels.size() && log.is_held_out == of_held_out;
         ++column)
      sums.at(log.channels[column].coordinate.is_rate ? 1 : 0)
          .add(log.channels[column], predictions[index][column]);
  }
  return sums.at(sums[0].count > 0 ? 0 : 1).rms();
}

void add_faults_and_doubts(const FitTask& task, const std::vector<Window>& windows, Fit& fit) {
  constexpr double kBeyondNoise = 2;
  constexpr double kUnexplained = 0.5;
  constexpr double kBeyondFitted = 3;
  constexpr double kOfMotion = 0.01;
  std::vector<Predictions> means;
  std::ranges::transform(task.logs, std::back_inserter(means), means_of);
  const double error = overall_rms(task, fit.after, false);
  const bool exceeds_noise = fit.excess_over_noise > kBeyondNoise;
  if (fit.has_blown_up) {
    fit.faults.emplace_back(
        "The simulation blows up even with these values, so they mean nothing. Narrow the bounds, "
        "or shorten the step.");
  } else if (exceeds_noise && error > kUnexplained * overall_rms(task, means, false)) {
    fit.faults.emplace_back(
        "The best fit misses over half of the motion, so these values mean nothing. Check the "
        "drives' gains, the signs and the units: a log in degrees needs `scale: deg`.");
  } else if (exceeds_noise && std::ranges::none_of(task.logs, &Log::starts_as_scene)) {
    fit.doubts.push_back(
        fmt::format("An error is {:.1f} times its channel's noise, so the log has outliers or the "
                    "model lacks something that the robot has. The values may make up for that.",
                    fit.excess_over_noise));
  }
  if (!fit.has_converged)
    fit.faults.emplace_back(
        "The search was still moving when it stopped. Start from these values, and fit again.");
  if (const double held_out = overall_rms(task, fit.after, true);
      held_out > kBeyondFitted * error && held_out > kOfMotion * overall_rms(task, means, true))
    fit.faults.push_back(
        fmt::format("The held-out error is {:.0f} times the fitted one, so these values do not "
                    "carry over to that log. Fit to more kinds of motion, or see what differs.",
                    held_out / error));
  for (const Log& log : task.logs) {
    if (log.starts_as_scene || log.is_held_out) continue;
    if (is_too_coarse(log))
      fit.doubts.push_back(
          fmt::format("{} has too little motion for its noise, or too few rows for its motion. "
                      "Move further, or log faster.",
                      log.name));
    if (ends_of_stretches(log).size() > 1 &&
        std::ranges::count(windows, static_cast<std::size_t>(&log - task.logs.data()),
                           &Window::log) == 1)
      fit.doubts.push_back(
          fmt::format("{} has dropouts, across which its commands are guessed.", log.name));
  }
}

}  // namespace steel_sweep
