#include "lib/study/fit/windows.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

const Channel* channel_for(const Log& log, const Coordinate& coordinate) {
  const auto found = std::ranges::find(log.channels, coordinate, &Channel::coordinate);
  return found == log.channels.end() ? nullptr : &*found;
}

// Returns the value and the slope at `time` of a straight line through the nearest measurements.
std::pair<double, double> line_at(const Log& log, const Channel& channel, std::size_t row,
                                  double time) {
  constexpr int kEachSide = 4;
  Eigen::Matrix2d normal = 1e-12 * Eigen::Matrix2d::Identity();
  Eigen::Vector2d moments = Eigen::Vector2d::Zero();
  const auto add = [&](std::size_t index) {
    if (std::isnan(channel.values[index])) return 0;
    const Eigen::Vector2d basis(1, log.times[index] - time);
    normal += basis * basis.transpose();
    moments += basis * channel.values[index];
    return 1;
  };
  int taken = 0;
  for (std::size_t index = row; index-- > 0 && taken < kEachSide;) taken += add(index);
  for (std::size_t index = row; index < log.times.size() && taken <= 2 * kEachSide; ++index)
    taken += add(index);
  const Eigen::Vector2d line = normal.ldlt().solve(moments);
  return {line[0], line[1]};
}

Window window_from(const Log& log, const Model& model, std::size_t row, double start) {
  Window window = {0, row, 0, start, {}, {}};
  for (const Channel& channel : log.channels) {
    const Coordinate& own = channel.coordinate;
    const bool is_free = own.is_of_body ? model.bodies[own.index].info.role == Role::kFree
                                        : !is_follower(model, own.index);
    if (log.starts_as_scene || !is_free) continue;
    const auto [value, slope] = line_at(log, channel, row, start);
    window.coordinates.push_back(own);
    window.state.push_back(value);
    Coordinate rate = own;
    rate.is_rate = true;
    if (channel_for(log, rate) != nullptr) continue;
    window.coordinates.push_back(rate);
    window.state.push_back(slope);
  }
  return window;
}

// Whether the log shows every coordinate, so that a rollout can start anywhere in it.
bool shows_whole_state(const Log& log, const Model& model) {
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (!is_follower(model, dof) && channel_for(log, {false, false, dof}) == nullptr) return false;
  }
  const auto is_jointed = [](const ModelBody& body) { return body.info.role >= Role::kJointed; };

  return !log.starts_as_scene && std::ranges::all_of(model.bodies, is_jointed) &&
         std::ranges::none_of(model.actuators, &ModelActuator::has_activation);
}

}  // namespace

std::vector<Window> windows_of(const FitTask& task) {
  constexpr std::size_t kFewestRows = 10;  // Fewer would do little more than give the start.
  std::vector<Window> windows;
  for (std::size_t index = 0; index < task.logs.size(); ++index) {
    const Log& log = task.logs[index];
    const Model& model = task.plan.runs[index].model();
    const std::vector<double>& times = log.times;
    const auto row_at = [&](double time) {
      return static_cast<std::size_t>(std::ranges::lower_bound(times, time) - times.begin());
    };
    const auto add = [&](std::size_t row, std::size_t end, double start) {
      Window& window = windows.emplace_back(window_from(log, model, row, start));
      window.log = index;
      window.rows = end - row;
    };
    if (!shows_whole_state(log, model)) {
      add(row_at(0), times.size(), 0);
      continue;
    }
    // What was commanded before the log or in a dropout is unknown, so it must have arrived by the
    // start.
    std::size_t first = row_at(0);
    for (const std::size_t last : ends_of_stretches(log)) {
      if (last <= first) continue;
      for (std::size_t row = row_at(times[first] + task.longest_delay);
           row + kFewestRows <= last;) {
        std::size_t end = std::max(row_at(times[row] + task.window), row + kFewestRows);
        if (end + kFewestRows > last) end = last;
        add(row, end, times[row]);
        row = end;
      }
      first = last;
    }
  }
  return windows;
}

std::vector<std::size_t> ends_of_stretches(const Log& log) {
  constexpr double kDropout = 5;  // In usual intervals between rows.
  const double longest = kDropout * usual_interval(log);
  std::vector<std::size_t> ends;
  for (std::size_t row = 1; row < log.times.size(); ++row) {
    if (log.times[row] - log.times[row - 1] > longest) ends.push_back(row);
  }
  ends.push_back(log.times.size());
  return ends;
}

// White noise σ gives the middle of three samples a deviation of σ·√(1 + a² + b²) from the line
// through the others, whose weights are a and b.
double noise_of(const Log& log, const Channel& channel) {
  constexpr double kMedianDeviation = 0.6745;  // Of a normal distribution, in σ.
  std::vector<double> deviations;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < log.times.size(); ++row) {
    if (!std::isnan(channel.values[row])) rows.push_back(row);
  }
  for (std::size_t index = 2; index < rows.size(); ++index) {
    const auto [before, row, after] = std::tuple(rows[index - 2], rows[index - 1], rows[index]);
    const double b = (log.times[row] - log.times[before]) / (log.times[after] - log.times[before]);
    const double line = std::lerp(channel.values[before], channel.values[after], b);
    const double deviation = std::abs(channel.values[row] - line) / std::hypot(1, 1 - b, b);
    if (std::isfinite(deviation)) deviations.push_back(deviation);
  }
  if (deviations.empty()) return 0;
  const auto middle = deviations.begin() + std::ssize(deviations) / 2;
  std::ranges::nth_element(deviations, middle);
  return *middle / kMedianDeviation;
}

}  // namespace steel_sweep
