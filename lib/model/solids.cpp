#include "lib/model/solids.h"

#include <algorithm>

namespace steel_sweep {
namespace {

using portable::kPi;

Tensor diagonal(double x, double y, double z) { return {{{x, 0, 0}, {0, y, 0}, {0, 0, z}}}; }

// A sphere is a capsule with no straight part. A cap's centre is 3r/8 from its flat side.
SolidMass capsule_mass(double r, double h) {
  const double straight = 3 * h / (3 * h + 2 * r);  // The cylinder's share of the volume.
  const double across = straight * r * r / 4 + (1 - straight) * r * r / 5;
  return {4 * kPi / 3 * r * r * r + 2 * kPi * r * r * h,
          {},
          diagonal(across, across,
                   straight * h * h / 3 + (1 - straight) * (r * r / 5 + h * h + 3 * h * r / 4))};
}

}  // namespace

const char* name_of_kind(ShapeKind kind) {
  constexpr std::array kNames = {"",         "plane", "",     "sphere", "capsule", "ellipsoid",
                                 "cylinder", "box",   "mesh", "cone",   "hull"};
  return kNames.at(static_cast<std::size_t>(kind));
}

SolidMass solid_mass(const ShapeSpec& shape) {
  const auto [x, y, z] = shape.size;
  switch (shape.kind) {
    case ShapeKind::kSphere:
    case ShapeKind::kCapsule:
      return capsule_mass(x, y);
    case ShapeKind::kBox:
      return {8 * x * y * z, {}, diagonal(x * x / 3, y * y / 3, z * z / 3)};
    case ShapeKind::kEllipsoid:
      return {4 * kPi / 3 * x * y * z, {}, diagonal(x * x / 5, y * y / 5, z * z / 5)};
    case ShapeKind::kCylinder:
      return {2 * kPi * x * x * y, {}, diagonal(x * x / 4, x * x / 4, y * y / 3)};
    case ShapeKind::kCone:
      return {2 * kPi / 3 * x * x * y,
              {0, 0, -y / 2},
              diagonal(0.15 * x * x, 0.15 * x * x, 0.15 * y * y)};
    case ShapeKind::kHull:
    case ShapeKind::kMesh:
      return shape.mesh->mass;
    default:
      return {};
  }
}

double bounding_radius(const ShapeSpec& shape) {
  if (shape.mesh) return shape.mesh->radius;
  if (shape.kind == ShapeKind::kEllipsoid) return std::ranges::max(shape.size.components());
  return shape.kind <= ShapeKind::kCapsule ? shape.size.x + shape.size.y : length(shape.size);
}

Solid solid_of(const ShapeSpec& shape) {
  Solid solid = {shape.kind, shape.size, bounding_radius(shape)};
  if (!shape.mesh) return solid;
  if (shape.kind == ShapeKind::kMesh) {
    solid.words = shape.mesh->words;
    return solid;
  }
  solid.points = shape.mesh->points;
  solid.triangles = shape.mesh->triangles;
  return solid;
}

double extent_along(const ShapeSpec& shape, const Vector& direction) {
  const auto [x, y, z] = shape.size;
  if (shape.mesh)
    return dot(direction, std::ranges::max(shape.mesh->points, {}, [&](const Vector& point) {
                 return dot(point, direction);
               }));
  if (shape.kind == ShapeKind::kBox)
    return x * std::abs(direction.x) + y * std::abs(direction.y) + z * std::abs(direction.z);
  if (shape.kind == ShapeKind::kEllipsoid)
    return length({x * direction.x, y * direction.y, z * direction.z});
  if (shape.kind == ShapeKind::kCone)
    return std::max(y * direction.z, x * from_axis(direction) - y * direction.z);
  return x * (shape.kind == ShapeKind::kCylinder ? from_axis(direction) : 1) +
         y * std::abs(direction.z);
}

}  // namespace steel_sweep
