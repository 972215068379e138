#include "lib/study/check/rigid_mass.h"

#include <fmt/core.h>

#include <Eigen/Eigenvalues>

namespace steel_sweep {

int rigid_root(const Model& model, int body) {
  while (body != kNoBody) {
    const kernels::BodyInfo& info = at(model.bodies, body).info;
    if (info.role < Role::kJointed || info.dof_count > 0) break;
    body = info.parent;
  }
  return body;
}

std::map<int, std::vector<std::size_t>> rigid_bodies(const Model& model) {
  std::map<int, std::vector<std::size_t>> links;
  for (std::size_t body = 0; body < model.bodies.size(); ++body)
    links[rigid_root(model, static_cast<int>(body))].push_back(body);
  return links;
}

// I = Σ R·Iᵢ·Rᵀ + mᵢ·(r·r·1 - r·rᵀ), where r runs from the common centre to a link's.
RigidMass rigid_mass(const Model& model, const States& states, std::span<const std::size_t> links) {
  RigidMass whole = {};
  for (const std::size_t link : links) whole.mass += model.bodies[link].mass;
  if (whole.mass == 0) return whole;
  for (const std::size_t link : links)
    whole.centre = whole.centre + states[link].centre * (model.bodies[link].mass / whole.mass);
  for (const std::size_t link : links) {
    const ModelBody& body = model.bodies[link];
    const Tensor own = rotated(states[link].rotation, body.inertia);
    const Vector r = states[link].centre - whole.centre;
    for (int row = 0; row < 3; ++row) {
      const Vector axis = world_axis(row);
      at(whole.inertia, row) =
          at(whole.inertia, row) + at(own, row) + (axis * dot(r, r) - r * dot(r, axis)) * body.mass;
    }
  }
  return whole;
}

std::array<double, 3> principal_moments(const Tensor& inertia) {
  const auto& [x, y, z] = inertia;
  Eigen::Matrix3d matrix;
  matrix << x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z;
  const Eigen::Vector3d moments = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>()
                                      .computeDirect(matrix, Eigen::EigenvaluesOnly)
                                      .eigenvalues();
  return {moments[0], moments[1], moments[2]};
}

std::string describe_moments(const Tensor& inertia) {
  const auto [least, middle, greatest] = principal_moments(inertia);
  return fmt::format("{}, {} and {} kg·m²", format_rounded(least, 3), format_rounded(middle, 3),
                     format_rounded(greatest, 3));
}

std::vector<double> rigid_masses(const Model& model) {
  std::vector<double> masses(model.bodies.size());
  for (const auto& [root, links] : rigid_bodies(model)) {
    double mass = root == kNoBody ? kInfinity : 0;
    for (const std::size_t link : links) mass += model.bodies[link].mass;
    for (const std::size_t link : links) masses[link] = mass;
  }
  return masses;
}

}  // namespace steel_sweep
