// Mass, centre of mass and inertia of a body made of uniform solids. Overlaps count twice.
#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>

#include "lib/model/builder.h"
#include "lib/model/solids.h"

namespace steel_sweep {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

// Within these, the solver's products of masses and inertias stay inside float's range.
constexpr double kLightest = 1e-12;        // kg
constexpr double kHeaviest = 1e12;         // kg
constexpr double kMinInertia = 1e-24;      // kg·m²
constexpr double kGreatestInertia = 1e24;  // kg·m²

Vector3d to_eigen(const Vector& vector) { return {vector.x, vector.y, vector.z}; }

Matrix3d from_columns(const Tensor& columns) {
  Matrix3d matrix;
  matrix << to_eigen(columns[0]), to_eigen(columns[1]), to_eigen(columns[2]);
  return matrix;
}

Tensor to_tensor(const Matrix3d& m) {
  return {{{m(0, 0), m(0, 1), m(0, 2)}, {m(0, 1), m(1, 1), m(1, 2)}, {m(0, 2), m(1, 2), m(2, 2)}}};
}

double mass_of(const ShapeSpec& shape) {
  return shape.material.mass.value_or(shape.material.density * solid_mass(shape).volume);
}

Vector centre_of(const ShapeSpec& shape) { return shape.pose * solid_mass(shape).centre; }

// Returns C = ∫ r rᵀ dm / m, about `centre` in body axes. The inertia is trace(C)·1 - C.
Matrix3d second_moment(const ShapeSpec& shape, const Vector& centre) {
  const Matrix3d mean_squares = from_columns(solid_mass(shape).mean_squares);
  const Rotation& q = shape.pose.rotation;
  const Matrix3d axes =
      from_columns({q * Vector{1, 0, 0}, q * Vector{0, 1, 0}, q * Vector{0, 0, 1}});
  const Vector3d offset = to_eigen(centre_of(shape) - centre);
  return axes * mean_squares * axes.transpose() + offset * offset.transpose();
}

void check_mass(const BodySpec& body, double mass) {
  if (mass >= kLightest && mass <= kHeaviest) return;
  throw InputError(body.place,
                   fmt::format("`{}` has a mass of {} kg", body.name, format_rounded(mass)),
                   "give it a `density` or `mass` that makes 1e-12 to 1e12 kg, or `type: static`");
}

void check_inertia(const BodySpec& body, const Matrix3d& inertia) {
  const Matrix3d excess = inertia - kMinInertia * Matrix3d::Identity();
  if (excess.llt().info() == Eigen::Success && inertia.trace() <= kGreatestInertia) return;
  throw InertiaError(body, fmt::format("`{}` has an inertia that cannot be simulated", body.name),
                     "each principal moment must be from 1e-24 to 1e24 kg·m²");
}

}  // namespace

MassProperties mass_properties(const BodySpec& body) {
  double shapes_mass = 0;
  for (const ShapeSpec& shape : body.shapes) shapes_mass += mass_of(shape);
  const bool is_bare = body.shapes.empty() && body.inertia;
  const double mass = shapes_mass > 0 || is_bare ? body.mass.value_or(shapes_mass) : 0;
  // Whether it may be massless depends on its joints. A kinematic body's mass is of no account.
  if (mass == 0 || body.is_kinematic) return {};
  check_mass(body, mass);

  Vector centre;
  for (const ShapeSpec& shape : body.shapes) {
    centre = centre + centre_of(shape) * (mass_of(shape) / shapes_mass);
  }
  Matrix3d moment = Matrix3d::Zero();
  for (const ShapeSpec& shape : body.shapes) {
    moment += second_moment(shape, centre) * (mass * (mass_of(shape) / shapes_mass));
  }
  const Matrix3d inertia =
      body.inertia
          ? Matrix3d(from_columns(*body.inertia) * (mass / body.inertia_mass.value_or(mass)))
          : Matrix3d(moment.trace() * Matrix3d::Identity() - moment);
  check_inertia(body, inertia);
  return {mass, body.centre.value_or(centre), to_tensor(inertia), to_tensor(inertia.inverse())};
}

}  // namespace steel_sweep
