#include <Eigen/Eigenvalues>

#include "lib/io/import/readers.h"

namespace steel_sweep {

namespace {

Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal_axes(const Tensor& inertia) {
  const auto& [x, y, z] = inertia;
  Eigen::Matrix3d matrix;
  matrix << x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z;
  return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(matrix);
}

}  // namespace

std::optional<Tensor> repaired_as_in_newton(const Tensor& inertia) {
  constexpr double kMinMoment = 1e-10;  // kg·m²
  constexpr double kExtra = 1e-6;       // kg·m²
  constexpr auto kRounding = static_cast<double>(std::numeric_limits<float>::epsilon());
  const Eigen::Vector3d given = principal_axes(inertia).eigenvalues();  // Ascending.
  const double least = std::max(1e-6 * given[2], kMinMoment);
  double shift = given[0] < least ? least - given[0] + kExtra : 0;
  const double deficit = given[2] - given[0] - given[1] - shift;
  if (deficit > std::max(kRounding * (given[2] + shift), kMinMoment)) shift += deficit + kExtra;
  if (shift == 0) return std::nullopt;
  return Tensor{inertia[0] + Vector{shift, 0, 0}, inertia[1] + Vector{0, shift, 0},
                inertia[2] + Vector{0, 0, shift}};
}

std::optional<Tensor> repaired_inertia(const Tensor& inertia) {
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal = principal_axes(inertia);
  const Eigen::Vector3d& given = principal.eigenvalues();  // Ascending.
  if (!(given[2] > 0) ||
      (given[0] > 1e-12 * given[2] && given[0] + given[1] >= given[2] * (1 - 1e-4)))
    return std::nullopt;
  Eigen::Vector3d moments = given.cwiseMax(1e-6 * given[2]);
  moments.head<2>().array() += std::max(1.000001 * moments[2] - moments[0] - moments[1], 0.0) / 2;
  const Eigen::Matrix3d m =
      principal.eigenvectors() * moments.asDiagonal() * principal.eigenvectors().transpose();
  return Tensor{
      {{m(0, 0), m(0, 1), m(0, 2)}, {m(0, 1), m(1, 1), m(1, 2)}, {m(0, 2), m(1, 2), m(2, 2)}}};
}

}  // namespace steel_sweep
