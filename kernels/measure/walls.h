// Tests of the points that lie halfway through a mesh's walls, against another shape.
#pragma once

#include "kernels/measure/crossings.h"
#include "kernels/mesh/distance.h"

namespace steel_sweep::measure {

// Whether the point is over `depth` inside a solid or a closed mesh. In a mesh it is seen only to
// four times that depth.
SHARED_APART bool is_deep_in(const Solid& shape, const Vector& point, double depth) {
  if (shape.kind != ShapeKind::kMesh) return depth_in(shape, point) > depth;
  if (shape.mesh().is_closed == 0) return false;
  const kernels::VectorOf<float> place = {static_cast<float>(point.x), static_cast<float>(point.y),
                                          static_cast<float>(point.z)};
  const auto nearest = KERNEL_NAMESPACE::nearest_triangle(shape.mesh(), place,
                                                          static_cast<float>(4 * depth), 1, true)
                           .offset;
  return nearest.height < 0 && static_cast<double>(nearest.rank) > depth * depth;
}

// Whether a line comes nearer to the middle of the shape, or of a mesh's wall, than to its surface.
SHARED_APART bool reaches_middle(const Solid& shape, double thickness, const Vector& from,
                                 const Vector& to) {
  constexpr double kMaxPieces = 256;
  if (misses_ball(shape.radius, from, to)) return false;
  if (shape.kind == ShapeKind::kMesh)
    thickness = std::min(thickness, 2 * static_cast<double>(shape.mesh().thickness));
  const auto pieces =
      static_cast<int>(std::min(1 + 2 * length(to - from) / std::max(thickness, 1e-9), kMaxPieces));
  for (int piece = 1; piece <= pieces && thickness > 0; ++piece) {
    if (is_deep_in(shape, between(from, to, static_cast<double>(piece) / pieces), thickness / 2))
      return true;
  }
  return false;
}

// The mesh has that pose in the shape's frame.
SHARED_APART bool has_wall_within(const Solid& mesh, const Solid& shape, const Transform& pose) {
  for (int index = 0; index < mesh.mesh().wall_points.count; ++index) {
    const Vector point = pose * widened(records_of(mesh.mesh(), mesh.mesh().wall_points)[index]);
    const double depth =
        shape.kind == ShapeKind::kMesh ? static_cast<double>(shape.mesh().thickness) / 2 : 0;
    if (is_deep_in(shape, point, depth)) return true;
  }
  return false;
}

}  // namespace steel_sweep::measure
