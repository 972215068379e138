// The inside of each kind of shape, in its own frame.
#pragma once

#include <algorithm>

#include "kernels/precise/geometry.h"
#include "kernels/precise/list.h"
#include "kernels/shape_data.h"

namespace steel_sweep {

using ShapeKind = kernels::ShapeType;

struct Solid {
  ShapeKind kind = ShapeKind::kPlane;
  Vector size;  // m: half extents, or for a round shape its radius in x and half its height in y
  double radius = 0;               // m, of the bounding sphere
  List<const Vector> points = {};  // Of a hull.
  List<const Triangle> triangles = {};
  List<const int> words = {};  // Of a mesh: its MeshHeader and arrays.

  SHARED const kernels::MeshHeader& mesh() const {
    return *reinterpret_cast<const kernels::MeshHeader*>(words.data());
  }
};

SHARED Vector widened(const kernels::VectorOf<float>& v) {
  return {static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z)};
}

SHARED double from_axis(const Vector& point) {
  return std::sqrt(point.x * point.x + point.y * point.y);
}

SHARED double depth_in_hull(const Solid& hull, const Vector& point) {
  double depth = hull.radius - length(point);
  for (std::size_t face = 0; face < hull.triangles.size() && depth > -hull.radius; ++face) {
    const auto corner = [&](std::size_t which) {
      return at(hull.points, hull.triangles[face][which]);
    };
    const Vector area = cross(corner(1) - corner(0), corner(2) - corner(0));
    if (length(area) > 1e-10 * hull.radius * hull.radius)
      depth = std::min(depth, dot(corner(0) - point, area) / length(area));
  }
  return depth;
}

// Returns how far a point lies below the surface. The depth is negative outside, and always for a
// mesh. For an ellipsoid it is a lower bound.
SHARED_APART double depth_in(const Solid& shape, const Vector& point) {
  const auto [x, y, z] = shape.size;
  switch (shape.kind) {
    case ShapeKind::kPlane:
      return -point.z;
    case ShapeKind::kBox:
      return std::min({x - std::abs(point.x), y - std::abs(point.y), z - std::abs(point.z)});
    case ShapeKind::kEllipsoid:
      return std::min({x, y, z}) * (1 - length({point.x / x, point.y / y, point.z / z}));
    case ShapeKind::kCylinder:
      return std::min(x - from_axis(point), y - std::abs(point.z));
    case ShapeKind::kCone:
      return std::min(y + point.z, (x * (y - point.z) - 2 * y * from_axis(point)) /
                                       std::sqrt(x * x + 4 * y * y));
    case ShapeKind::kHull:
      return depth_in_hull(shape, point);
    case ShapeKind::kMesh:
      return -kInfinity;
    default:
      return x - length(point - Vector{0, 0, std::clamp(point.z, -y, y)});
  }
}

}  // namespace steel_sweep
