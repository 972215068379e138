// One step of the solver against dense linear algebra in double precision.
#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <random>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kRadius = 0.05;

// A random chain of spheres, the first on the ground, each pressed into the one before.
class Chain {
 public:
  static constexpr Eigen::Index kCount = 4;

  explicit Chain(unsigned seed) : generator_(seed) {
    Vector centre = {0, 0, kRadius - between(0, 0.002)};
    Vector normal = {0, 0, 1};
    double overlap = kRadius - centre.z;
    for (Eigen::Index body = 0; body < kCount; ++body) {
      add_sphere(body, centre);
      add_contact(body, normal, overlap);
      normal = {between(-0.3, 0.3), between(-0.3, 0.3), 1};
      normal = normal * (1 / length(normal));
      overlap = between(0, 0.002);
      centre = centre + normal * (2 * kRadius - overlap);
    }
  }

  std::string scene = "ground: true\nmaterial: {gap: 0.001}\nbodies:\n";
  VectorXd inverse_mass = VectorXd::Zero(6 * kCount);
  VectorXd predicted = VectorXd::Zero(6 * kCount);
  MatrixXd normal_rows = MatrixXd::Zero(kCount, 6 * kCount);
  MatrixXd tangent_rows = MatrixXd::Zero(2 * kCount, 6 * kCount);
  VectorXd bias = VectorXd::Zero(kCount);

  MatrixXd response(const MatrixXd& rows) const {
    return rows * inverse_mass.asDiagonal() * rows.transpose();
  }
  VectorXd velocity_after(const MatrixXd& rows, const VectorXd& impulses) const {
    return predicted + inverse_mass.asDiagonal() * (rows.transpose() * impulses);
  }

 private:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(generator_);
  }

  void add_sphere(Eigen::Index body, const Vector& p) {
    const double mass = between(0.5, 3);
    const Vector v = {between(-0.1, 0.1), between(-0.1, 0.1), between(-1, 0.5)};
    scene += fmt::format(
        "- {{sphere: {}, mass: {}, position: [{}, {}, {}], velocity: [{}, {}, {}], "
        "angular_damping: 0}}\n",
        kRadius, mass, p.x, p.y, p.z, v.x, v.y, v.z);
    inverse_mass.segment(6 * body, 3).setConstant(1 / mass);
    inverse_mass.segment(6 * body + 3, 3).setConstant(1 / (0.4 * mass * kRadius * kRadius));
    predicted.segment(6 * body, 3) << v.x, v.y, v.z - kGravity * kStep;
  }

  // Adds the contact between `body` and whatever is below it, acting at each one's own surface.
  void add_contact(Eigen::Index body, const Vector& normal, double overlap) {
    const auto fill = [&](MatrixXd& rows, Eigen::Index row, const Vector& d) {
      const Vector r_cross_n = cross(normal * -kRadius, d);
      rows.row(row).segment(6 * body, 6) << d.x, d.y, d.z, r_cross_n.x, r_cross_n.y, r_cross_n.z;
      if (body > 0)
        rows.row(row).segment(6 * body - 6, 6) << -d.x, -d.y, -d.z, r_cross_n.x, r_cross_n.y,
            r_cross_n.z;
    };
    const Vector across = cross(normal, {0.6, 0.8, 0});
    fill(normal_rows, body, normal);
    fill(tangent_rows, 2 * body, across);
    fill(tangent_rows, 2 * body + 1, cross(normal, across));
    bias(body) = -0.2 * overlap / kStep;
  }

  std::mt19937 generator_;
};

double error_of_step(const Chain& chain, const VectorXd& expected, const Names& settings) {
  const States states = frame_after(chain.scene, 1, settings).states;
  VectorXd actual(6 * Chain::kCount);
  for (Eigen::Index body = 0; body < Chain::kCount; ++body) {
    const Vector& v = states[static_cast<std::size_t>(body)].velocity;
    const Vector& w = states[static_cast<std::size_t>(body)].angular_velocity;
    actual.segment(6 * body, 6) << v.x, v.y, v.z, w.x, w.y, w.z;
  }
  return (actual - expected).norm() / (1 + expected.norm());
}

// Tries every set of loaded contacts for the one with λ ≥ 0 and Aλ + q ≥ 0.
VectorXd solve_complementarity(const MatrixXd& response, const VectorXd& speeds) {
  for (unsigned loaded = 0; loaded < 1U << Chain::kCount; ++loaded) {
    VectorXd keep(Chain::kCount);
    for (Eigen::Index i = 0; i < Chain::kCount; ++i) keep(i) = loaded >> i & 1U;
    MatrixXd reduced = keep.asDiagonal() * response * keep.asDiagonal();
    reduced.diagonal() += VectorXd::Ones(Chain::kCount) - keep;
    VectorXd impulses = reduced.llt().solve(-keep.cwiseProduct(speeds));
    if (impulses.minCoeff() >= 0 && (response * impulses + speeds).minCoeff() >= -1e-9)
      return impulses;
  }
  throw std::logic_error("a positive definite problem always has a solution");
}

TEST(DenseSolve, ConvergedIterationsSolveTheComplementarityProblem) {
  int with_open_contact = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Chain chain(seed);
    const VectorXd impulses = solve_complementarity(
        chain.response(chain.normal_rows), chain.normal_rows * chain.predicted + chain.bias);
    with_open_contact += impulses.minCoeff() == 0 ? 1 : 0;
    const VectorXd expected = chain.velocity_after(chain.normal_rows, impulses);
    // None of these settings may change the solution that the iterations converge to.
    for (const char* setting : {"cfm=0", "cfm=0.5", "relaxation=1.6", "nesterov_momentum=true",
                                "contact_order=shuffled"}) {
      EXPECT_LT(error_of_step(chain, expected, {"material.mu=0", "iterations=600", setting}), 2e-5)
          << "seed " << seed << ", " << setting;
    }
  }
  EXPECT_GT(with_open_contact, 3);
}

TEST(DenseSolve, StickingFrictionSolvesTheEqualityProblem) {
  int checked = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Chain chain(seed);
    MatrixXd rows(3 * Chain::kCount, 6 * Chain::kCount);
    rows << chain.normal_rows, chain.tangent_rows;
    VectorXd speeds = rows * chain.predicted;
    speeds.head(Chain::kCount) += chain.bias;
    const VectorXd impulses = chain.response(rows).llt().solve(-speeds);
    if (impulses.head(Chain::kCount).minCoeff() < 0.05) continue;
    ++checked;
    EXPECT_LT(error_of_step(chain, chain.velocity_after(rows, impulses),
                            {"material.mu=100", "friction_anchor_beta=0", "iterations=600"}),
              5e-5)
        << "seed " << seed;
  }
  EXPECT_GT(checked, 5);
}

struct Iterations {
  std::vector<Eigen::Index> order;
  double relaxation, cfm, regularization;
  bool momentum;
};

// Projected Gauss-Seidel written out on the dense matrix, without the solver's body velocities.
VectorXd dense_iterations(const Chain& chain, const Iterations& sweeps, int count) {
  const MatrixXd response = chain.response(chain.normal_rows);
  const VectorXd speeds = chain.normal_rows * chain.predicted + chain.bias;
  const double weight = 1 / (1 + sweeps.regularization);
  VectorXd impulses = VectorXd::Zero(Chain::kCount);
  VectorXd previous = impulses;
  VectorXd extrapolation = impulses;
  double age = 0;
  for (int sweep = 0; sweep < count; ++sweep) {
    if (sweeps.momentum && sweep > 0) {
      age = (impulses - previous - extrapolation).dot(extrapolation) < 0 ? 0 : age + 1;
      extrapolation = (impulses - previous) * (age > 1 ? (age - 1) / (age + 2) : 0);
      previous = impulses;
      impulses += extrapolation;
    }
    for (const Eigen::Index i : sweeps.order) {
      const double step =
          -weight * (response.row(i).dot(impulses) + speeds(i)) / (response(i, i) + sweeps.cfm) -
          (1 - weight) * impulses(i);
      impulses(i) = std::max(0.0, impulses(i) + sweeps.relaxation * step);
    }
  }
  return impulses;
}

TEST(DenseSolve, UnconvergedIterationsFollowTheStatedOrderAndUpdate) {
  const std::vector<std::pair<Names, Iterations>> cases = {
      {{}, {{0, 3, 2, 1}, 1, 1e-6, 0, false}},
      {{"contact_order=by_pair"}, {{0, 1, 2, 3}, 1, 1e-6, 0, false}},
      {{"relaxation=1.5", "cfm=0.3", "contact_regularization=0.2"},
       {{0, 3, 2, 1}, 1.5, 0.3, 0.2, false}},
      {{"nesterov_momentum=true"}, {{0, 3, 2, 1}, 1, 1e-6, 0, true}}};
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Chain chain(seed);
    for (auto [settings, sweeps] : cases) {
      settings.insert(settings.end(), {"material.mu=0", "iterations=6"});
      const VectorXd expected =
          chain.velocity_after(chain.normal_rows, dense_iterations(chain, sweeps, 6));
      EXPECT_LT(error_of_step(chain, expected, settings), 1e-5)
          << "seed " << seed << ", " << settings[0];
    }
  }
}

}  // namespace
}  // namespace steel_sweep
