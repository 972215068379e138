#include "lib/study/fit/residuals.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "lib/base/parallel.h"

namespace steel_sweep {
namespace {

constexpr double kBlownError = 1e3;  // In any unit. It stands for a prediction that has blown up.

// Calls visit(index, channel, error) for each of the rollout's measurements that is no gap.
template <class Visit>
void for_each_error(const Log& log, const Rollout& rollout, Visit visit) {
  const std::size_t width = log.channels.size();
  for (std::size_t row = 0; row < rollout.window->rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const double measured = log.channels[column].values[rollout.window->first_row + row];
      const double error = rollout.predicted[row * width + column] - measured;
      if (!std::isnan(measured))
        visit(row * width + column, column, std::abs(error) < kBlownError ? error : kBlownError);
    }
  }
}

// A channel that fits to the last bit must not outweigh the others without bound.
double least_deviation(const Channel& channel) {
  constexpr double kShareOfRange = 1e-4;
  constexpr double kRounding = 1e-5;
  double low = kInfinity;
  double high = -kInfinity;
  for (const double value : channel.values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  return kShareOfRange * (high - low) + kRounding;
}

// Float32 needs a long difference, and a value far below its range a short one.
double difference_for(const Unknown& unknown, double share) {
  constexpr double kLongest = 5e-3;
  constexpr double kShortest = 2e-4;
  constexpr double kOfValue = 0.02;
  // Friction reverses at whole steps, so its lead must move by a good part of one.
  constexpr double kOfLead = 0.05;
  if (unknown.is_nuisance) return share + kOfLead <= 1 ? kOfLead : -kOfLead;
  const double own = kOfValue * std::abs(unknown.value_at(share)) / (unknown.max - unknown.min);
  const double step = unknown.is_logarithmic ? kOfValue / std::log(unknown.max / unknown.min)
                                             : std::clamp(own, kShortest, kLongest);
  return share + step <= 1 ? std::min(step, 0.5) : -std::min(step, share);
}

double difference_for(const Coordinate& coordinate) { return coordinate.is_rate ? 1e-2 : 1e-3; }

}  // namespace

Residuals::Residuals(const FitTask& task, std::vector<Window> windows, const Catalog& catalog,
                     const RunContext& context)
    : task_(&task), catalog_(&catalog), context_(&context), windows_(std::move(windows)) {
  for (const Log& log : task.logs) {
    std::vector<double>& floors = floors_.emplace_back();
    for (const Channel& channel : log.channels) floors.push_back(least_deviation(channel));
  }
}

std::vector<double> Residuals::start_at(std::size_t window, const Shares& shares) const {
  std::vector<double> state = windows_[window].state;
  if (projections_.empty()) return state;
  using Numbers = Eigen::Map<const Eigen::VectorXd>;
  const Projection& projection = projections_[window];
  Eigen::VectorXd change = projection.correction;
  if (!shares.empty() && projection.sensitivity.cols() > 0)
    change += projection.sensitivity * (Numbers(shares.data(), std::ssize(shares)) -
                                        Numbers(point_.data(), std::ssize(point_)));
  for (std::size_t slot = 0; slot < state.size(); ++slot)
    state[slot] += change[static_cast<Eigen::Index>(slot)];
  return state;
}

// A simulation has no noise to tell its channels' worth by, so they share one deviation.
std::vector<std::vector<double>> Residuals::deviations_of(std::span<const Rollout> rollouts) const {
  std::vector<std::vector<double>> deviations = floors_;
  for (std::size_t index = 0; index < task_->logs.size(); ++index) {
    const Log& log = task_->logs[index];
    std::vector<double> squares(log.channels.size());
    std::vector<double> counts(log.channels.size());
    const auto slot_of = [&](std::size_t column) { return log.starts_as_scene ? 0 : column; };
    for (const Rollout& rollout : rollouts) {
      if (rollout.window->log != index) continue;
      for_each_error(log, rollout, [&](std::size_t, std::size_t column, double error) {
        squares[slot_of(column)] += error * error;
        ++counts[slot_of(column)];
      });
    }
    for (std::size_t column = 0; column < squares.size(); ++column) {
      const double floor =
          log.starts_as_scene ? std::ranges::max(floors_[index]) : floors_[index][column];
      deviations[index][column] = std::hypot(
          floor, std::sqrt(squares[slot_of(column)] / std::max(counts[slot_of(column)], 1.0)));
    }
  }
  return deviations;
}

Eigen::VectorXd Residuals::weighted(const Rollout& rollout) const {
  const std::vector<double>& deviations = deviations_[rollout.window->log];
  Eigen::VectorXd residuals = Eigen::VectorXd::Zero(std::ssize(rollout.predicted));
  for_each_error(task_->logs[rollout.window->log], rollout,
                 [&](std::size_t index, std::size_t column, double error) {
                   residuals[static_cast<Eigen::Index>(index)] = error / deviations[column];
                 });
  return residuals;
}

// The first candidate is the point itself, and each other has one unknown moved by its step.
void Residuals::project(const std::vector<Names>& candidates, const std::vector<double>& steps) {
  std::vector<Rollout> rollouts;
  std::vector<std::size_t> firsts;
  for (const Window& window : windows_) {
    firsts.push_back(rollouts.size());
    for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate)
      rollouts.push_back({candidate, &window, window.state});
    for (std::size_t slot = 0; slot < window.state.size(); ++slot)
      rollouts.emplace_back(Rollout{0, &window, window.state}).state[slot] +=
          difference_for(window.coordinates[slot]);
  }
  roll_out(*task_, candidates, rollouts, *catalog_, *context_);
  std::vector<Rollout> unmoved;
  unmoved.reserve(firsts.size());
  for (const std::size_t first : firsts) unmoved.push_back(rollouts[first]);
  deviations_ = deviations_of(unmoved);
  projections_.resize(windows_.size());
  parallel_for(windows_.size(), context_->threads, [&](std::size_t index, std::size_t /*thread*/) {
    const Window& window = windows_[index];
    const Eigen::VectorXd residuals = weighted(rollouts[firsts[index]]);
    const auto derivatives = [&](std::size_t first, std::size_t count, auto step_of) {
      Eigen::MatrixXd columns(residuals.size(), static_cast<Eigen::Index>(count));
      for (std::size_t column = 0; column < count; ++column)
        columns.col(static_cast<Eigen::Index>(column)) =
            (weighted(rollouts[firsts[index] + first + column]) - residuals) / step_of(column);
      return columns;
    };
    const Eigen::MatrixXd of_unknowns =
        derivatives(1, steps.size(), [&](std::size_t column) { return steps[column]; });
    const Eigen::MatrixXd of_start =
        derivatives(candidates.size(), window.state.size(),
                    [&](std::size_t slot) { return difference_for(window.coordinates[slot]); });
    // With SᵀS + 1 = LLᵀ the basis is S·L⁻ᵀ. The 1 keeps a start that shows in nothing where it is.
    Eigen::MatrixXd gram = of_start.transpose() * of_start;
    gram.diagonal().array() += 1;
    const Eigen::LLT<Eigen::MatrixXd> factor(gram);
    Projection& own = projections_[index];
    own.basis = factor.matrixL().solve(of_start.transpose()).transpose();
    const Eigen::VectorXd explained = own.basis.transpose() * residuals;
    const Eigen::MatrixXd absorbed = own.basis.transpose() * of_unknowns;
    own.correction = -factor.matrixU().solve(explained);
    // Eigen's triangular solve reads the first entry even of a matrix without columns.
    if (absorbed.cols() > 0) own.sensitivity = -factor.matrixU().solve(absorbed);
    own.residuals = residuals - own.basis * explained;
    own.jacobian = of_unknowns - own.basis * absorbed;
  });
}

const Linearization& Residuals::linearize(const Shares& shares) {
  constexpr double kStretches = 30;
  for (std::size_t window = 0; window < windows_.size(); ++window)
    windows_[window].state = start_at(window, shares);
  point_ = shares;
  std::vector<Names> candidates = {task_->settings_at(shares)};
  std::vector<double> steps;
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const Unknown& unknown = task_->unknowns[index];
    Shares moved = shares;
    steps.push_back(difference_for(unknown, shares[index]));
    if (!unknown.is_whole) moved[index] += steps.back();
    candidates.push_back(task_->settings_at(moved));
  }
  project(candidates, steps);

  const auto size = std::ssize(shares);
  double total = 0;
  for (const Projection& own : projections_) total += static_cast<double>(own.residuals.size());
  std::vector<Eigen::VectorXd> scores;
  linearization_ = {Eigen::MatrixXd::Zero(size, size), Eigen::VectorXd::Zero(size), {}, 0};
  for (std::size_t window = 0; window < windows_.size(); ++window) {
    const Projection& own = projections_[window];
    linearization_.normal += own.jacobian.transpose() * own.jacobian;
    linearization_.chi_squared += own.residuals.squaredNorm();
    const auto rows = static_cast<Eigen::Index>(windows_[window].rows);
    const Eigen::Index width = own.residuals.size() / rows;
    const Eigen::Index parts =
        std::max(std::lround(kStretches * static_cast<double>(rows * width) / total), 1L);
    for (Eigen::Index part = 0; part < parts; ++part) {
      const Eigen::Index first = rows * part / parts * width;
      const Eigen::Index count = rows * (part + 1) / parts * width - first;
      linearization_.gradient += scores.emplace_back(
          own.jacobian.middleRows(first, count).transpose() * own.residuals.segment(first, count));
    }
  }
  linearization_.scores.resize(size, std::ssize(scores));
  for (Eigen::Index part = 0; part < std::ssize(scores); ++part)
    linearization_.scores.col(part) = at(scores, static_cast<int>(part));
  return linearization_;
}

double Residuals::chi_squared(const Shares& shares) const {
  std::vector<Rollout> rollouts;
  for (std::size_t window = 0; window < windows_.size(); ++window)
    rollouts.push_back({0, &windows_[window], start_at(window, shares)});
  roll_out(*task_, {task_->settings_at(shares)}, rollouts, *catalog_, *context_);
  double sum = 0;
  for (std::size_t window = 0; window < windows_.size(); ++window) {
    const Eigen::VectorXd residuals = weighted(rollouts[window]);
    const Eigen::MatrixXd& basis = projections_[window].basis;
    sum += (residuals - basis * (basis.transpose() * residuals)).squaredNorm();
  }
  return sum;
}

Eigen::VectorXd Residuals::gradient_change(const Names& settings) const {
  Names all = task_->settings_at(point_);
  all.insert(all.end(), settings.begin(), settings.end());
  std::vector<Rollout> rollouts;
  for (const Window& window : windows_) rollouts.push_back({0, &window, window.state});
  roll_out(*task_, {all}, rollouts, *catalog_, *context_);
  Eigen::VectorXd change = -linearization_.gradient;
  for (std::size_t window = 0; window < windows_.size(); ++window)
    change += projections_[window].jacobian.transpose() * weighted(rollouts[window]);
  return change;
}

std::vector<double> Residuals::misfits(const std::vector<Shares>& candidates) const {
  std::vector<Names> settings;
  std::vector<Rollout> rollouts;
  for (const Shares& shares : candidates) {
    for (const Window& window : windows_)
      rollouts.push_back({settings.size(), &window, window.state});
    settings.push_back(task_->settings_at(shares));
  }
  roll_out(*task_, settings, rollouts, *catalog_, *context_);
  std::vector<double> misfits;
  for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate) {
    const auto deviations =
        deviations_of(std::span(rollouts).subspan(candidate * windows_.size(), windows_.size()));
    double& sum = misfits.emplace_back();
    for (const Window& window : windows_) {
      for (const double deviation : deviations[window.log])
        sum += static_cast<double>(window.rows) * std::log(deviation);
    }
  }
  return misfits;
}

std::vector<Rollout> Residuals::best_rollouts(const Names& settings) {
  const bool has_starts =
      std::ranges::any_of(windows_, [](const Window& window) { return !window.state.empty(); });
  if (projections_.empty() && has_starts) project({settings}, {});
  std::vector<Rollout> rollouts;
  for (std::size_t window = 0; window < windows_.size(); ++window)
    rollouts.push_back({0, &windows_[window], start_at(window, {})});
  roll_out(*task_, {settings}, rollouts, *catalog_, *context_);
  return rollouts;
}

double Residuals::excess_over_noise() const {
  double most = 0;
  for (std::size_t index = 0; index < task_->logs.size(); ++index) {
    const Log& log = task_->logs[index];
    for (std::size_t column = 0; column < log.channels.size() && !log.is_held_out; ++column) {
      const double noise = log.starts_as_scene ? std::ranges::max(floors_[index])
                                               : std::hypot(noise_of(log, log.channels[column]),
                                                            floors_[index][column]);
      most = std::max(most, deviations_[index][column] / noise);
    }
  }
  return most;
}

}  // namespace steel_sweep
