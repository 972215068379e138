// A convex solid against a mesh's triangles, which have two sides, or against its convex parts.
#pragma once

#include "kernels/convex/collide.h"
#include "kernels/mesh/distance.h"

namespace KERNEL_NAMESPACE {

// The solid is placed in the mesh's frame.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, on the stack.
struct MeshQuery {
  const MeshHeader& mesh;
  const Convex& solid;
  // m, how far the solid moves against the mesh before the next collision pass. It is zero unless
  // inner edges are to catch a sliding body, as they do in Newton.
  Vec3 travel;
  Mask lanes;
};

KERNEL_INLINE Convex convex_of(const MeshHeader& mesh, const MeshTriangle& triangle, Real radius) {
  Convex solid;
  solid.type = ShapeType::kMesh;
  solid.hull = nullptr;
  solid.size = in_every_lane(triangle.normal);
  solid.radius = radius;
  for (int i = 0; i < 3; ++i) solid.corners[i] = point_of(mesh, triangle.corners[i]);
  solid.pose.origin = (solid.corners[0] + solid.corners[1] + solid.corners[2]) * (1.0F / 3);
  return solid;
}

// The mesh has the given pose.
KERNEL_INLINE Convex convex_of(const MeshHeader& mesh, const MeshPart& part, const Pose& pose) {
  return {ShapeType::kHull,
          hull_of(mesh, part),
          in_every_lane(part.half),
          part.radius,
          {to_outer(pose, in_every_lane(part.centre)), pose.axes},
          {}};
}

// Returns the distance of a point from one side of a triangle, in its plane and positive within.
KERNEL_INLINE Real within_side(const Convex& triangle, int side, const Vec3& point) {
  const Vec3& from = triangle.corners[side];
  const Vec3 inward = cross(triangle.size, triangle.corners[(side + 1) % 3] - from);
  return dot(point - from, inward) / sqrt(length_squared(inward));
}

KERNEL_INLINE Mask lies_over(const Convex& triangle, const Vec3& point, Real leeway) {
  return within_side(triangle, 0, point) >= -leeway && within_side(triangle, 1, point) >= -leeway &&
         within_side(triangle, 2, point) >= -leeway;
}

// Whether the mesh falls away beyond each side that the contact is on, as seen along its normal. A
// contact on an inner edge or corner would catch whatever slides over it.
KERNEL Mask is_exposed(const MeshHeader& mesh, const MeshTriangle& triangle, const Convex& face,
                       const ContactPoint& contact) {
  const Real leeway = 1e-3F * face.radius;
  Mask is_hidden = false;
  for (int side = 0; side < 3; ++side) {
    if (triangle.wings[side] == kNoWing) continue;
    const Vec3 along = normalize(face.corners[(side + 1) % 3] - face.corners[side]);
    const Vec3 wing = tangential(point_of(mesh, triangle.wings[side]) - face.corners[side], along);
    is_hidden = is_hidden || (within_side(face, side, contact.a) <= leeway &&
                              dot(wing, contact.normal) > 5e-3F * sqrt(length_squared(wing)));
  }
  return !is_hidden;
}

// Whether the solid has a corner over the triangle, on the side that faces along -normal.
KERNEL Mask has_corner_over(const Convex& face, const Convex& solid, const Vec3& normal,
                            Mask lanes) {
  const Outline outline = find_outline(solid, -normal, lanes);
  Mask found = false;
  for (int i = 0; i < outline.points.longest(); ++i)
    found =
        found || (outline.points.has(i) && lies_over(face, outline.points[i], 0.01F * face.radius));
  return found;
}

// Newton keeps the contacts of inner edges. Of those, only one that the solid will close within its
// `travel` can push, so the others are left out.
KERNEL_APART void collide_triangle(const MeshQuery& query, const MeshTriangle& triangle,
                                   const Convex& face, Mask lanes, ContactBins& bins) {
  const Convex& solid = query.solid;
  const Vec3 up = side_facing(face, solid.pose.origin);
  const Vec3 lowest = support(solid, -up) - up * rounding_of(solid);
  const Real height = dot(lowest - face.corners[0], up);
  lanes = lanes && height <= bins.reach();
  if (!any(lanes)) return;
  const Mask is_over = lies_over(face, lowest, max(-height, 0.0F) * 0.1F + 1e-5F * face.radius);
  // Where the surface is flat or hollow all round, only the solid's own corners can touch it.
  const Mask is_front = dot(up, face.size) > 0.0F;
  const Mask may_touch =
      is_over || (is_front && triangle.has_front_ridge != 0) ||
      (!is_front && triangle.has_back_ridge != 0) ||
      length_squared(tangential(query.travel, up)) > square(1e-3F * solid.radius);
  if (any(lanes && !may_touch))
    lanes = lanes && (may_touch || has_corner_over(face, solid, up, lanes && !may_touch));
  if (!any(lanes)) return;

  const ContactPoint nearest = find_approach(face, solid, {lanes, bins.reach()});
  lanes = lanes && nearest.separation <= bins.reach();
  if (!any(lanes)) return;
  // If the nearest point is hidden, the triangle pushes along its own normal. It does not if that
  // is
  // a much longer way out, as for the top of a wall that is pinched.
  const Mask is_shown = is_exposed(query.mesh, triangle, face, nearest);
  const Real deepest = min(2.0F * nearest.separation - 1e-4F * solid.radius, 0.0F);
  const auto add = [&](Mask here, const ContactPoint& point) {
    bins.offer(here && (is_shown || point.separation >= deepest), point);
  };
  for_each_footprint_point(face, solid, select(is_shown, nearest.normal, up), false, lanes, add);
  add(lanes && !is_shown && is_over, {{lowest - up * height, lowest, height}, up});
  const Mask is_closing =
      nearest.separation > 0.0F && nearest.separation < -dot(nearest.normal, query.travel);
  bins.offer(lanes && (is_shown || is_closing), nearest);
}

KERNEL_APART void collide_part(const Convex& part, const Convex& solid, Mask lanes,
                               ContactBins& bins) {
  const ContactPoint nearest = find_approach(part, solid, {lanes, bins.reach()});
  lanes = lanes && nearest.separation <= bins.reach();
  if (!any(lanes)) return;
  for_each_footprint_point(part, solid, nearest.normal, false, lanes,
                           [&](Mask here, const ContactPoint& point) { bins.offer(here, point); });
  bins.offer(lanes, nearest);
}

KERNEL_APART void collide_mesh_convex(const MeshQuery& query, ContactBins& bins) {
  const auto& [mesh, solid, travel, lanes] = query;
  const OrientedBox box =
      oriented_box(solid.pose, half_extents(solid.type, solid.size), bins.reach());
  const auto meets = [&box](const Bounds& node, Mask) { return may_overlap(box, node); };
  if (mesh.parts.items.count > 0) {
    return search(mesh, mesh.parts, lanes, meets, [&](const MeshPart& part, Mask here) {
      collide_part(convex_of(query.mesh, part, identity_pose()), query.solid, here, bins);
    });
  }
  search(mesh, mesh.triangles, lanes, meets, [&](const MeshTriangle& triangle, Mask here) {
    here = here && may_overlap(box, query.mesh, triangle);
    if (any(here))
      collide_triangle(query, triangle, convex_of(query.mesh, triangle, query.solid.radius), here,
                       bins);
  });
}

// Gives a solid that is near no triangle one contact, with a triangle that is about the nearest to
// its centre. That stops the solid if it is suddenly thrown at the mesh.
KERNEL_APART void add_distant_contact(const MeshQuery& query, Real reach, Manifold& manifold) {
  const MeshHeader& mesh = query.mesh;
  const NearestTriangle nearest = nearest_triangle(mesh, query.solid.pose.origin,
                                                   query.solid.radius + reach, 0.9F, query.lanes);
  for_each_value(query.lanes && is_found(nearest.offset), nearest.index, [&](int index, Mask here) {
    const MeshTriangle& triangle = records_of(mesh, mesh.triangles.items)[index];
    const ContactPoint point =
        find_approach(convex_of(mesh, triangle, query.solid.radius), query.solid, {here, reach});
    here = here && point.separation > 0.0F && point.separation <= reach;
    if (!any(here)) return;
    Vec3& normal = manifold.own_normals[0];
    normal = manifold.points.longest() == 0 ? point.normal : select(here, point.normal, normal);
    manifold.points.push(here, point);
  });
}

}  // namespace KERNEL_NAMESPACE
