#include "lib/study/fit/intervals.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace steel_sweep {
namespace {

constexpr double kNinetyFive = 2.05;  // Student's t for the 30 stretches.
constexpr double kWidest = 0.25;      // Half an interval that says little more than the bounds do.

// Names the unknowns whose errors go most with this one's.
Names partners_of(const FitTask& task, const Eigen::MatrixXd& covariance, Eigen::Index own) {
  constexpr double kNearlyStrongest = 0.7;
  Eigen::VectorXd correlation =
      covariance.col(own).cwiseAbs().cwiseQuotient(covariance.diagonal().cwiseSqrt());
  correlation[own] = 0;
  Names partners;
  for (Eigen::Index other = 0; other < correlation.size(); ++other) {
    if (other != own && correlation[other] >= kNearlyStrongest * correlation.maxCoeff())
      partners.push_back(at(task.unknowns, static_cast<int>(other)).key);
  }
  return partners;
}

// A damper d that acts on a speed sampled h apart passes for an inertia of ±h·d/2, and a log does
// not say how its controller or its simulator sampled. Returns that for our own step.
double inertia_of_sampling(const Run& fitted, const Unknown& unknown, double value) {
  double most = 0;
  for (const ModelDof& dof : fitted.model().dofs) {
    if (unknown.key.ends_with(".armature") && dof.armature == value)
      most = std::max(most, fitted.clock.dt * (dof.damping + dof.kd) / 2);
  }
  return most;
}

// A whole number has no derivative, so its interval holds the values that fit about as well.
FittedValue whole_value(const FitTask& task, const Residuals& residuals, const Shares& best,
                        std::size_t index) {
  constexpr double kAsLikely = 1.92;  // Half the 95% point of χ² with one degree of freedom.
  constexpr int kProbes = 15;
  const Unknown& unknown = task.unknowns[index];
  const double value = unknown.value_at(best[index]);
  std::vector<Shares> candidates(kProbes + 2, best);
  for (int probe = 0; probe <= kProbes; ++probe)
    at(candidates, probe)[index] = static_cast<double>(probe) / kProbes;
  const std::vector<double> misfits = residuals.misfits(candidates);
  FittedValue fitted = {value, value, value};
  for (int probe = 0; probe <= kProbes; ++probe) {
    if (at(misfits, probe) > misfits.back() + kAsLikely) continue;
    fitted.low = std::min(fitted.low, unknown.value_at(at(candidates, probe)[index]));
    fitted.high = std::max(fitted.high, unknown.value_at(at(candidates, probe)[index]));
  }
  fitted.is_identifiable =
      unknown.share_of(fitted.high) - unknown.share_of(fitted.low) < 2 * kWidest;
  fitted.is_on_bound = fitted.is_identifiable && (value == unknown.min || value == unknown.max);
  return fitted;
}

}  // namespace

// With C = (JᵀJ)⁻¹, white noise gives the covariance C. Residuals that run together in time give
// C·(Σ g·gᵀ)·C, over the scores g of stretches of the logs, and the larger of the two counts. To
// that comes the shift that half the step would give the values.
std::vector<FittedValue> with_intervals(const FitTask& task, const Residuals& residuals,
                                        const Descent& descent) {
  // Derivatives in float32 are good to about a hundredth, so columns that agree as well as that may
  // be the same column. This is how much the others may then inflate a variance.
  constexpr double kMostInflation = 3000;
  const Linearization& linear = descent.linearization;
  Eigen::MatrixXd information = linear.normal;
  information.diagonal().array() += kBoundsInformation;
  const Eigen::MatrixXd covariance =
      information.ldlt().solve(Eigen::MatrixXd::Identity(information.rows(), information.cols()));
  // The scores of a value that a bound holds back do not sum to zero.
  const Eigen::MatrixXd scores = linear.scores.colwise() - linear.scores.rowwise().mean();
  const Eigen::VectorXd variances =
      covariance.diagonal().cwiseMax((covariance * scores).rowwise().squaredNorm());
  Eigen::VectorXd shift = Eigen::VectorXd::Zero(variances.size());
  if (task.is_continuous)
    shift = covariance *
            residuals.gradient_change({"dt=" + format_exact(task.plan.runs[0].clock.dt / 2)});

  const Catalog catalog;
  const Run fitted = Replanner(task.sweep, task.plan, catalog)
                         .changed(task.plan.runs[0], task.settings_at(descent.shares))
                         .value_or(task.plan.runs[0]);
  std::vector<FittedValue> values;
  for (std::size_t index = 0; index < task.unknowns.size(); ++index) {
    const Unknown& unknown = task.unknowns[index];
    if (unknown.is_whole) {
      values.push_back(whole_value(task, residuals, descent.shares, index));
      continue;
    }
    const auto own = static_cast<Eigen::Index>(index);
    const double share = descent.shares[index];
    // An error of first order is twice what halving the step removes.
    const double value = unknown.value_at(share);
    const double sampling =
        task.is_continuous ? unknown.share_of(value + inertia_of_sampling(fitted, unknown, value)) -
                                 unknown.share_of(value)
                           : 0;
    const double half =
        kNinetyFive * std::sqrt(variances[own]) + 2 * std::abs(shift[own]) + sampling;
    const bool is_excited = kNinetyFive / std::sqrt(information(own, own)) < kWidest;
    const bool is_distinct = covariance(own, own) * information(own, own) < kMostInflation;
    if (!is_excited || !is_distinct || half >= kWidest) {
      values.push_back({value, unknown.min, unknown.max, false,
                        is_excited && is_distinct && (share == 0 || share == 1),
                        is_excited ? partners_of(task, covariance, own) : Names()});
    } else {
      values.push_back({value, unknown.value_at(share - half), unknown.value_at(share + half), true,
                        share == 0 || share == 1});
    }
  }
  return values;
}

}  // namespace steel_sweep
