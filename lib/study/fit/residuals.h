// The misfit of some logs as a function of the unknowns alone.
//
// Each window's start is projected out (Golub and Pereyra's variable projection): it follows the
// unknowns to first order, and whatever it could still explain is taken from the residuals.
#pragma once

#include <Eigen/Core>

#include "lib/study/fit/rollouts.h"

namespace steel_sweep {

// The Gauss-Newton model of χ² about a point, with J the derivatives of the weighted residuals r.
struct Linearization {
  Eigen::MatrixXd normal;    // JᵀJ
  Eigen::VectorXd gradient;  // Jᵀr
  Eigen::MatrixXd scores;    // Jᵀr over each stretch of the logs, as a column.
  double chi_squared = 0;
};

class Residuals {
 public:
  // All that is passed must outlive this object.
  Residuals(const FitTask& task, std::vector<Window> windows, const Catalog& catalog,
            const RunContext& context);

  // Weighs each channel by its present misfit, and takes the derivatives.
  const Linearization& linearize(const Shares& shares);

  // Returns χ² near the last point that was linearized, with its weights.
  double chi_squared(const Shares& shares) const;

  // Returns Jᵀ(r' - r), where r' is with further settings.
  Eigen::VectorXd gradient_change(const Names& settings) const;

  // Returns minus the log likelihood of each candidate, with the windows' starts as they are and
  // with each channel's noise unknown. Only differences mean anything.
  std::vector<double> misfits(const std::vector<Shares>& candidates) const;

  // Returns a rollout of each window under these settings, from the start that fits best.
  std::vector<Rollout> best_rollouts(const Names& settings);

  // The greatest ratio of a channel's misfit to its noise, at the last point that was linearized.
  double excess_over_noise() const;

 private:
  struct Projection {
    Eigen::MatrixXd basis;        // Orthonormal, of what the start can explain.
    Eigen::VectorXd correction;   // Of the start.
    Eigen::MatrixXd sensitivity;  // Of the best start, to the unknowns.
    Eigen::VectorXd residuals;
    Eigen::MatrixXd jacobian;
  };

  std::vector<double> start_at(std::size_t window, const Shares& shares) const;
  std::vector<std::vector<double>> deviations_of(std::span<const Rollout> rollouts) const;
  Eigen::VectorXd weighted(const Rollout& rollout) const;
  void project(const std::vector<Names>& candidates, const std::vector<double>& steps);

  const FitTask* task_;
  const Catalog* catalog_;
  const RunContext* context_;
  std::vector<Window> windows_;
  std::vector<std::vector<double>> floors_, deviations_;  // By log and channel.
  std::vector<Projection> projections_;                   // By window. Empty at first.
  Shares point_;
  Linearization linearization_;
};

}  // namespace steel_sweep
