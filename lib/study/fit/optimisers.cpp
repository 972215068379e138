#include "lib/study/fit/optimisers.h"

#include <nlopt.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <random>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace steel_sweep {
namespace {

// One step's problem for Eigen's port of MINPACK, in the change of the free unknowns. With
// JᵀJ = RᵀR, the P + 1 residuals (R⁻ᵀJᵀr, the rest of |r|) have the same Gauss-Newton model as the
// logs' many thousands. At a trial point only their norm is used.
class ReducedProblem : public Eigen::DenseFunctor<double> {
 public:
  ReducedProblem(const Residuals& residuals, const Descent& descent, std::vector<Eigen::Index> free)
      : DenseFunctor(static_cast<int>(free.size()), static_cast<int>(free.size()) + 1),
        residuals_(&residuals),
        descent_(&descent),
        free_(std::move(free)) {
    Eigen::MatrixXd normal = descent.linearization.normal(free_, free_);
    normal.diagonal().array() += kBoundsInformation;
    const Eigen::LLT<Eigen::MatrixXd> factor(normal);
    root_ = factor.matrixU();
    explained_ = factor.matrixL().solve(descent.linearization.gradient(free_));
  }

  double expected_gain() const { return explained_.squaredNorm(); }  // Of χ², by a full step.

  Eigen::VectorXd start() const {
    return Eigen::Map<const Eigen::VectorXd>(descent_->shares.data(),
                                             std::ssize(descent_->shares))(free_);
  }

  Shares shares_at(const Eigen::VectorXd& point) const {
    Shares shares = descent_->shares;
    for (Eigen::Index index = 0; index < point.size(); ++index)
      shares[static_cast<std::size_t>(free_[static_cast<std::size_t>(index)])] =
          std::clamp(point[index], 0.0, 1.0);
    return shares;
  }

  int operator()(const Eigen::VectorXd& point, Eigen::VectorXd& reduced) const {
    reduced.setZero();
    if (point == start()) {
      reduced << explained_,
          std::sqrt(std::max(descent_->linearization.chi_squared - expected_gain(), 0.0));
    } else {
      reduced[0] = std::sqrt(residuals_->chi_squared(shares_at(point)));
    }
    return 0;
  }

  int df(const Eigen::VectorXd& /*point*/, Eigen::MatrixXd& jacobian) const {
    jacobian << root_, Eigen::RowVectorXd::Zero(root_.cols());
    return 0;
  }

 private:
  const Residuals* residuals_;
  const Descent* descent_;
  std::vector<Eigen::Index> free_;
  Eigen::MatrixXd root_;
  Eigen::VectorXd explained_;
};

// An unknown is held while it is on a bound and the misfit falls beyond that.
std::vector<Eigen::Index> free_unknowns(const std::vector<Unknown>& unknowns,
                                        const Descent& descent) {
  std::vector<Eigen::Index> free;
  for (std::size_t index = 0; index < unknowns.size(); ++index) {
    const double slope = descent.linearization.gradient[static_cast<Eigen::Index>(index)];
    const double share = descent.shares[index];
    if (!unknowns[index].is_whole && !(share == 0 && slope > 0) && !(share == 1 && slope < 0))
      free.push_back(static_cast<Eigen::Index>(index));
  }
  return free;
}

struct GlobalSearch {
  const Residuals* residuals;
  nlopt_opt optimiser;
  std::exception_ptr failure = {};  // It must not pass through NLopt's C.
};

double misfit_for_nlopt(unsigned count, const double* shares, double* /*gradient*/, void* data) {
  auto& search = *static_cast<GlobalSearch*>(data);
  try {
    return search.residuals->misfits({Shares(shares, shares + count)})[0];
  } catch (...) {
    search.failure = std::current_exception();
    nlopt_force_stop(search.optimiser);
    return 0;
  }
}

}  // namespace

Descent descend(Residuals& residuals, const std::vector<Unknown>& unknowns, Shares start) {
  constexpr int kMaxIterations = 50;
  constexpr int kMaxTrials = 8;
  // A step that lowers χ² by 1 moves the values by one standard error. With very many residuals, a
  // gain below this share is lost in float32.
  constexpr double kEnough = 0.25;
  constexpr double kResolution = 2e-5;
  Descent descent = {std::move(start), {}, 0, false};
  for (; descent.iterations < kMaxIterations; ++descent.iterations) {
    descent.linearization = residuals.linearize(descent.shares);
    descent.has_converged = true;
    std::vector<Eigen::Index> free = free_unknowns(unknowns, descent);
    if (free.empty()) break;
    ReducedProblem problem(residuals, descent, std::move(free));
    const double chi_squared = descent.linearization.chi_squared;
    if (descent.iterations > 0 &&
        problem.expected_gain() < std::max(kEnough, kResolution * chi_squared))
      break;
    Eigen::LevenbergMarquardt<ReducedProblem> optimiser(problem);
    optimiser.setMaxfev(kMaxTrials);
    Eigen::VectorXd point = problem.start();
    optimiser.minimizeInit(point);
    optimiser.minimizeOneStep(point);
    if (point == problem.start() && descent.iterations > 0) break;
    descent.has_converged = false;
    if (descent.iterations + 1 < kMaxIterations) descent.shares = problem.shares_at(point);
  }
  return descent;
}

Shares search_globally(const Residuals& residuals, const Shares& start, int evaluations) {
  constexpr std::size_t kScattered = 64;
  constexpr std::size_t kAtATime = 16;
  std::mt19937_64 generator(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the answer must repeat.
  Shares best = start;
  double least = residuals.misfits({best})[0];
  for (std::size_t done = 0; done < kScattered; done += kAtATime) {
    std::vector<Shares> scatter(kAtATime, start);
    for (Shares& shares : scatter)
      std::ranges::generate(shares,
                            [&] { return static_cast<double>(generator() >> 11U) * 0x1p-53; });
    const std::vector<double> misfits = residuals.misfits(scatter);
    const auto lowest = std::ranges::min_element(misfits);
    if (*lowest >= least) continue;
    least = *lowest;
    best = scatter[static_cast<std::size_t>(lowest - misfits.begin())];
  }
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimiser(
      nlopt_create(NLOPT_GN_CRS2_LM, static_cast<unsigned>(start.size())), &nlopt_destroy);
  GlobalSearch search = {&residuals, optimiser.get()};
  nlopt_srand(1);
  nlopt_set_lower_bounds1(optimiser.get(), 0);
  nlopt_set_upper_bounds1(optimiser.get(), 1);
  nlopt_set_maxeval(optimiser.get(), evaluations);
  nlopt_set_min_objective(optimiser.get(), misfit_for_nlopt, &search);
  nlopt_optimize(optimiser.get(), best.data(), &least);
  if (search.failure) std::rethrow_exception(search.failure);
  return best;
}

}  // namespace steel_sweep
