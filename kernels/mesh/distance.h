// The distance from a point to a mesh: exactly, or from its signed distance field.
#pragma once

#include "kernels/math/rotation.h"
#include "kernels/mesh/tree.h"

namespace KERNEL_NAMESPACE {

// Where a point is from the nearest point of one triangle.
struct TriangleOffset {
  Vec3 normal;   // Of the triangle.
  Vec3 lateral;  // m, in the triangle's plane. It is zero if the point is over the triangle.
  Real height;   // m, along the normal
  // m², nearly the squared distance. Of the triangles that share the nearest edge or corner, the
  // one that the point faces most squarely has the least, and its height has the true sign.
  Real rank;
};

KERNEL_INLINE TriangleOffset select(Mask mask, const TriangleOffset& yes,
                                    const TriangleOffset& no) {
  return {select(mask, yes.normal, no.normal), select(mask, yes.lateral, no.lateral),
          select(mask, yes.height, no.height), select(mask, yes.rank, no.rank)};
}

KERNEL_INLINE TriangleOffset beyond(Real distance) {
  return {zero3(), zero3(), distance, square(distance)};
}
KERNEL_INLINE Mask is_found(const TriangleOffset& offset) {
  return length_squared(offset.normal) > 0.0F;
}
KERNEL_INLINE Real distance_of(const TriangleOffset& offset) {
  return sqrt(square(offset.height) + length_squared(offset.lateral));
}

KERNEL_INLINE Real height_over(const MeshHeader& mesh, const MeshTriangle& triangle,
                               const Vec3& point) {
  return dot(point - point_of(mesh, triangle.corners[0]), in_every_lane(triangle.normal));
}

KERNEL TriangleOffset offset_from(const MeshHeader& mesh, const MeshTriangle& triangle,
                                  const Vec3& point) {
  const Vec3 normal = in_every_lane(triangle.normal);
  const Real height = height_over(mesh, triangle, point);
  Vec3 lateral = zero3();
  Real least = kHuge;
  for (int side = 0; side < 3; ++side) {
    const Vec3 from = point_of(mesh, triangle.corners[side]);
    const Vec3 span = point_of(mesh, triangle.corners[(side + 1) % 3]) - from;
    const Vec3 arm = point - from - normal * height;
    const Mask is_outside = dot(cross(span, normal), arm) > 0.0F;
    if (!any(is_outside)) continue;
    const Vec3 offset = arm - span * clamp(dot(arm, span) / length_squared(span), 0.0F, 1.0F);
    const Mask is_nearer = is_outside && length_squared(offset) < least;
    lateral = select(is_nearer, offset, lateral);
    least = select(is_nearer, length_squared(offset), least);
  }
  return {normal, lateral, height, square(height) + 1.001F * length_squared(lateral)};
}

// Calls visit(triangle, lanes, offset) for each triangle that ranks below `bound`, which the visits
// may lower.
template <class Visit>
KERNEL_INLINE void for_each_near_triangle(const MeshHeader& mesh, const Vec3& point,
                                          const Real& bound, Mask lanes, Visit visit) {
  search(
      mesh, mesh.triangles, lanes,
      [&](const Bounds& box, Mask) { return squared_distance(box, point) < bound; },
      [&](const MeshTriangle& triangle, Mask here) {
        here = here && square(height_over(mesh, triangle, point)) < bound;
        if (!any(here)) return;
        const TriangleOffset offset = offset_from(mesh, triangle, point);
        here = here && offset.rank < bound;
        if (any(here)) visit(triangle, here, offset);
      });
}

struct NearestTriangle {
  TriangleOffset offset;
  Real index;
};

// Looks no farther than `radius`. After each find it looks only for a triangle whose rank is
// `share` of that one's, so 1 gives the nearest, and 0 the first.
KERNEL_APART NearestTriangle nearest_triangle(const MeshHeader& mesh, const Vec3& point,
                                              Real radius, float share, Mask lanes) {
  NearestTriangle nearest = {beyond(radius), 0.0F};
  Real bound = nearest.offset.rank;
  const MeshTriangle* triangles = records_of(mesh, mesh.triangles.items);
  for_each_near_triangle(
      mesh, point, bound, lanes,
      [&](const MeshTriangle& triangle, Mask here, const TriangleOffset& offset) {
        nearest = {select(here, offset, nearest.offset),
                   select(here, to_real(static_cast<int>(&triangle - triangles)), nearest.index)};
        bound = select(here, share * offset.rank, bound);
      });
  return nearest;
}

struct FieldSample {
  Real distance;  // m
  Vec3 normal;
};

// Interpolates trilinearly. Outside the grid, the distance is a lower bound.
KERNEL_APART FieldSample sample_field(const MeshHeader& mesh, const Vec3& point) {
  const MeshGrid& grid = mesh.grid;
  const Vec3 counts = {to_real(grid.counts.x), to_real(grid.counts.y), to_real(grid.counts.z)};
  const Vec3 place = (point - in_every_lane(grid.low)) * (1.0F / grid.spacing);
  // `max` gives its second operand for a NaN, which so stays out of the index.
  const Vec3 inner = min(max(place, zero3()), counts - splat(1.001F));
  const Vec3 cell = {nearest_whole(inner.x - 0.5F), nearest_whole(inner.y - 0.5F),
                     nearest_whole(inner.z - 0.5F)};
  const Vec3 share = inner - cell;
  const Real index = cell.x + counts.x * (cell.y + counts.y * cell.z);
  Real distance = 0.0F;
  Vec3 gradient = zero3();
  for (int corner = 0; corner < 8; ++corner) {
    const VectorOf<int> up = {corner & 1, corner >> 1 & 1, corner >> 2};
    const Real value = gather(
        records_of(mesh, grid.distances) + (up.x + grid.counts.x * (up.y + grid.counts.y * up.z)),
        index);
    const Vec3 w = {up.x == 1 ? share.x : 1.0F - share.x, up.y == 1 ? share.y : 1.0F - share.y,
                    up.z == 1 ? share.z : 1.0F - share.z};
    distance += value * (w.x * w.y * w.z);
    gradient += Vec3{to_real(2 * up.x - 1) * w.y * w.z, to_real(2 * up.y - 1) * w.x * w.z,
                     to_real(2 * up.z - 1) * w.x * w.y} *
                value;
  }
  const Real outside = length_squared(place - inner) * square(grid.spacing);
  return {select(outside > 0.0F, sqrt(square(distance) + outside), distance),
          unit_or(gradient, unit_axis(2))};
}

}  // namespace KERNEL_NAMESPACE
