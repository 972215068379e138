// The part of a convex solid that faces most nearly along a direction.
#pragma once

#include "kernels/convex/convex.h"

namespace KERNEL_NAMESPACE {

// A face's corners in order, an edge's two ends, or nothing where the surface curves both ways.
struct Outline {
  LaneList<Vec3, kMaxFaceCorners> points;
  Vec3 normal;  // The face's plane is normal·x = offset.
  Real offset;
};

KERNEL_INLINE Mask is_edge(const Outline& outline) { return outline.points.size() == 2.0F; }

// Adds a disc as an octagon that is fixed in the body, so that a disc at rest keeps its points.
KERNEL void add_disc(Outline& outline, Mask lanes, Real radius, Real height) {
  constexpr float kDiagonal = 0.70710678F;
  Vec3 corner = {radius, 0.0F, height};
  for (int side = 0; side < 8 && any(lanes); ++side) {
    outline.points.push(lanes, corner);
    corner = {kDiagonal * (corner.x - corner.y), kDiagonal * (corner.x + corner.y), height};
  }
  outline.normal = {0.0F, 0.0F, signed_like(1.0F, height)};
}

KERNEL_INLINE void add_edge(Outline& outline, Mask lanes, const Vec3& from, const Vec3& to) {
  outline.points.push(lanes, from);
  outline.points.push(lanes, to);
}

KERNEL void add_box_face(Outline& outline, const Vec3& half, const Vec3& d) {
  const Vec3 n = outline.normal = signed_like(largest_axis(abs(d)), d);
  const Vec3 u = {n.z, n.x, n.y};
  const Vec3 v = {n.y, n.z, n.x};
  const Vec3 corners[4] = {n + u + v, n - u + v, n - u - v, n + u - v};
  for (const Vec3& corner : corners) outline.points.push(true, scaled(corner, half));
}

KERNEL void add_hull_face(Outline& outline, Mask lanes, const MeshHeader& hull, const Vec3& d) {
  const HullFace* faces = records_of(hull, hull.faces);
  const Real best = highest_of(hull.faces.count,
                               [&](int face) { return dot(in_every_lane(faces[face].normal), d); });
  outline.normal = gather_vector(faces, best);
  for_each_value(lanes, best, [&](int index, Mask here) {
    const HullFace& face = faces[index];
    for (int corner = 0; corner < face.count; ++corner)
      outline.points.push(here, in_every_lane(records_of(hull, hull.points)[face.corners[corner]]));
  });
}

KERNEL void add_local_outline(Outline& outline, Mask lanes, const Convex& solid, const Vec3& d) {
  const Vec3& s = solid.size;
  const Vec3 top = {0.0F, 0.0F, s.y};
  if (solid.type == ShapeType::kBox) add_box_face(outline, s, d);
  if (solid.type == ShapeType::kHull) add_hull_face(outline, lanes, *solid.hull, d);
  if (solid.type == ShapeType::kCapsule) add_edge(outline, lanes, top, -top);
  if (solid.type == ShapeType::kCylinder) {
    const Mask shows_cap = square(d.z) > square(d.x) + square(d.y);
    add_disc(outline, lanes && shows_cap, s.x, signed_like(s.y, d.z));
    add_edge(outline, lanes && !shows_cap, on_rim(s.x, s.y, d), on_rim(s.x, -s.y, d));
  }
  if (solid.type == ShapeType::kCone) {
    const Mask shows_base = -d.z > dot(slope_of_cone(s, d), d);
    add_disc(outline, lanes && shows_base, s.x, -s.y);
    add_edge(outline, lanes && !shows_base, top, on_rim(s.x, -s.y, d));
  }
}

// A plane's outline has no points.
KERNEL_APART Outline find_outline(const Convex& solid, const Vec3& direction, Mask lanes) {
  Outline outline;
  outline.normal = unit_axis(2);
  auto& points = outline.points;
  if (solid.type == ShapeType::kMesh) {
    for (const Vec3& corner : solid.corners) points.push(true, corner);
    outline.normal = solid.size * signed_like(1.0F, dot(solid.size, direction));
  } else {
    add_local_outline(outline, lanes, solid, transpose_times(solid.pose.axes, direction));
    outline.normal = solid.pose.axes * outline.normal;
    for (int i = 0; i < points.longest(); ++i) points[i] = to_outer(solid.pose, points[i]);
  }
  outline.offset = select(points.has(0), -kHuge, 0.0F);
  for (int i = 0; i < points.longest(); ++i)
    outline.offset =
        select(points.has(i), max(dot(outline.normal, points[i]), outline.offset), outline.offset);
  return outline;
}

}  // namespace KERNEL_NAMESPACE
