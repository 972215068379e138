// A solid against a triangle mesh, which has two sides and need not be closed.
#pragma once

#include "kernels/convex/epa.h"
#include "kernels/convex/footprint.h"
#include "kernels/convex/selection.h"

namespace KERNEL_NAMESPACE::convex {

// Calls visit(triangle) for each triangle whose bounds overlap the box from `low` to `high`.
template <class Visit>
KERNEL_INLINE void for_each_triangle(const MeshView& mesh, const Point& low, const Point& high,
                                     Visit visit) {
  for (int index = 0; index < mesh.counts.nodes;) {
    const MeshNode& node = mesh.nodes[index];
    const Point under = widened(node.low) - high;
    const Point over = low - widened(node.high);
    const bool meets =
        under.x <= 0 && under.y <= 0 && under.z <= 0 && over.x <= 0 && over.y <= 0 && over.z <= 0;
    if (meets && node.triangle >= 0) visit(mesh.triangles[node.triangle]);
    index = meets ? index + 1 : node.next;
  }
}

KERNEL Solid solid_of(const MeshView& mesh, const MeshTriangle& triangle, double radius) {
  Solid solid = {ShapeType::kMesh, {0, 0, 0}, radius, {}, identity(), {}};
  for (int corner = 0; corner < 3; ++corner)
    solid.corners[corner] = widened(mesh.points[triangle.corners[corner]]);
  return solid;
}

KERNEL_INLINE Point normal_of(const Solid& triangle) {
  return unit_or(
      cross(triangle.corners[1] - triangle.corners[0], triangle.corners[2] - triangle.corners[0]),
      {0, 0, 1});
}

KERNEL bool lies_over(const Solid& triangle, const Point& point, double leeway) {
  const Point normal = normal_of(triangle);
  for (int side = 0; side < 3; ++side) {
    const Point& from = triangle.corners[side];
    const Point inward = cross(normal, triangle.corners[(side + 1) % 3] - from);
    if (dot(point - from, inward) < -leeway * length(inward)) return false;
  }
  return true;
}

// Whether the mesh falls away on every side of the contact point, seen along the normal. A contact
// on an internal edge or corner would catch whatever slides over it.
KERNEL_APART bool is_exposed(const MeshView& mesh, const Approach& approach, double scale) {
  const double leeway = 1e-3 * scale;
  const Point margin = {leeway, leeway, leeway};
  bool is_top = true;
  for_each_triangle(
      mesh, approach.a - margin, approach.a + margin, [&](const MeshTriangle& neighbour) {
        const Solid triangle = solid_of(mesh, neighbour, scale);
        if (size_of(dot(approach.a - triangle.corners[0], normal_of(triangle))) > leeway ||
            !lies_over(triangle, approach.a, leeway))
          return;
        for (const Point& corner : triangle.corners)
          is_top = is_top && dot(corner - approach.a, approach.normal) <=
                                 leeway + 2e-3 * length(corner - approach.a);
      });
  return is_top;
}

// Newton keeps the contacts of internal edges. Of those, only one that the solid will close within
// its `travel` can push, so the others are left out and take no slot from the contacts that bear
// it.
KERNEL_APART void collide_triangle(const MeshView& mesh, const Solid& triangle, const Solid& solid,
                                   double reach, const Point& travel, Selection& selection) {
  const Approach approach = find_approach(triangle, solid, reach);
  if (!(approach.separation <= reach)) return;
  const Point face = normal_of(triangle);
  if (is_exposed(mesh, approach, solid.radius)) {
    for_each_footprint_point(triangle, solid, approach.normal, false,
                             [&](const Approach& point) { selection.offer(point); });
    return selection.offer(approach);
  }
  const bool is_closing =
      approach.separation > 0 && approach.separation < -dot(approach.normal, travel);
  if (is_closing) selection.offer(approach);
  // The nearest point is hidden, so use the face normal, on the side where the solid's origin is.
  const Point normal = dot(solid.place.origin - triangle.corners[0], face) < 0 ? -face : face;
  const auto offer = [&](const Approach& point) {
    if (approach.separation <= 0 || point.separation > 0) selection.offer(point);
  };
  for_each_footprint_point(triangle, solid, normal, false, offer);
  const Point lowest = support(solid, -normal) - normal * solid.rounding();
  const double height = dot(lowest - triangle.corners[0], normal);
  if (lies_over(triangle, lowest, 0)) offer({normal, lowest - normal * height, lowest, height});
}

// Offers the nearest triangle's contact. The search is branch and bound, on the distance from the
// solid's bounding sphere to each node's box.
KERNEL_APART void offer_nearest(const MeshView& mesh, const Solid& solid, double reach,
                                Selection& selection) {
  Approach nearest = {{0, 0, 1}, {0, 0, 0}, {0, 0, 0}, reach};
  for (int index = 0; index < mesh.counts.nodes;) {
    const MeshNode& node = mesh.nodes[index];
    const Point under = widened(node.low) - solid.place.origin;
    const Point over = solid.place.origin - widened(node.high);
    const Point apart = {greater(greater(under.x, over.x), 0), greater(greater(under.y, over.y), 0),
                         greater(greater(under.z, over.z), 0)};
    const bool may_be_nearer = length(apart) - solid.radius < nearest.separation;
    if (may_be_nearer && node.triangle >= 0) {
      const Approach candidate = find_approach(
          solid_of(mesh, mesh.triangles[node.triangle], solid.radius), solid, nearest.separation);
      if (candidate.separation < nearest.separation) nearest = candidate;
    }
    index = may_be_nearer ? index + 1 : node.next;
  }
  if (nearest.separation < reach) selection.offer(nearest);
}

// Works in the mesh's frame. A wide gap over a fine mesh would bring in thousands of triangles, so
// beyond the solid's own radius only the nearest triangle counts, and only if no contact is closer.
KERNEL void collide_mesh(const MeshView& mesh, const Solid& solid, double whole_reach,
                         const Point& travel, Selection& selection) {
  const double reach = lesser(whole_reach, solid.radius);
  const auto bound = [&](double sign) {
    const double beyond = sign * (solid.rounding() + reach);
    return Point{support(solid, {sign, 0, 0}).x + beyond, support(solid, {0, sign, 0}).y + beyond,
                 support(solid, {0, 0, sign}).z + beyond};
  };
  for_each_triangle(mesh, bound(-1), bound(1), [&](const MeshTriangle& triangle) {
    collide_triangle(mesh, solid_of(mesh, triangle, solid.radius), solid, reach, travel, selection);
  });
  if (selection.count() == 0 && whole_reach > reach)
    offer_nearest(mesh, solid, whole_reach, selection);
}

}  // namespace KERNEL_NAMESPACE::convex
