// The contact points that MuJoCo takes where Newton takes others. Its contacts are springs, so
// their number and their places decide how stiffly a body stands.
#pragma once

#include "kernels/collision/box_box.h"

namespace KERNEL_NAMESPACE {

// The deepest point of the lower rim, the other end of that line, and the two points that make an
// equilateral triangle on the rim.
KERNEL void collide_plane_cylinder_as_mujoco(const Pose& cylinder, const Vec3& size,
                                             const Query& query, Manifold& manifold) {
  manifold.normal = unit_axis(2);
  const Vec3 own_axis = cylinder.axes.column[2];
  const Vec3 axis = select(own_axis.z > 0.0F, -own_axis, own_axis);
  // Unlike a projection, two cross products lose no digits when the cylinder is nearly upright.
  const Vec3 downward = cross(axis, cross(axis, unit_axis(2)));
  const Vec3 lowest =
      select(length_squared(downward) > 1e-12F, normalize(downward), cylinder.axes.column[0]) *
      size.x;
  const Vec3 cap = cylinder.origin + axis * size.y;
  const Vec3 aside = cross(lowest, axis) * kSinThird;
  const Vec3 points[] = {cap + lowest, cylinder.origin - axis * size.y + lowest,
                         cap - lowest * 0.5F + aside, cap - lowest * 0.5F - aside};
  for (const Vec3& point : points) offer(manifold, query, true, above_plane(point));
}

// The capsule's ball that is nearest the box, and the one at the far end of the part over the box.
// Each has its own normal.
KERNEL void collide_capsule_box_as_mujoco(const Vec3& size, const Pose& box, const Vec3& half,
                                          Query query, Manifold& manifold) {
  constexpr float kFacing = 0.5F;  // The cosine above which a face looks along the normal.
  const Vec3 along = transpose(box.axes).column[2];
  const Vec3 centre = to_local(box, zero3());
  const Vec3 nearest =
      segment_point_nearest_box(centre - along * size.y, along * (2.0F * size.y), half);
  const Vec3 offset = nearest - clamp_to_box(nearest, half);
  query.lanes = query.lanes && length_squared(offset) <= square(size.x + query.reach);
  if (!any(query.lanes)) return;
  Interval over = {-size.y, size.y};
  for (int i = 0; i < 3; ++i) {
    const Mask bounds = square(component(offset, i)) <= square(kFacing) * length_squared(offset);
    keep_where_positive(over, component(half, i) + component(centre, i), component(along, i),
                        bounds);
    keep_where_positive(over, component(half, i) - component(centre, i), -component(along, i),
                        bounds);
  }
  const Real first = dot(nearest - centre, along);
  const Real second = select(over.high - first > first - over.low, over.high, over.low);
  manifold.normal = zero3();
  manifold.has_own_normals = true;
  const Real heights[2] = {first, second};
  for (int i = 0; i < 2; ++i) {
    const Vec3 ball = {0.0F, 0.0F, heights[i]};
    Manifold own;
    const Mask is_apart = over.high > over.low && abs(second - first) > kSamePlace;
    collide_sphere_box(size.x, {box.origin - ball, box.axes}, half,
                       {query.lanes && (is_apart || i == 0), query.reach}, own);
    manifold.own_normals[i] = own.normal;
    if (own.points.longest() == 0) continue;
    const Witness& point = own.points[0];
    manifold.points.push(own.points.has(0) && (manifold.points.has(0) || i == 0),
                         {point.a + ball, point.b + ball, point.separation});
  }
}

// The whole face that looks most nearly along the normal, counter-clockwise. `facing` is as in
// probe_direction.
KERNEL BoxFeature facing_face(const Pose& box, const Vec3& half, float facing) {
  const Vec3 normal = transpose(box.axes).column[2];
  const Vec3 axis = largest_axis(abs(normal));
  const Vec3 up = signed_like(axis, normal);
  const Vec3 first = {axis.z, axis.x, axis.y};
  const Vec3 second = cross(up, first);
  const Vec3 signs[] = {first + second, second - first, -first - second, first - second};
  BoxFeature face;
  for (const Vec3& sign : signs)
    face.corners.push(true, to_outer(box, signed_like(half, sign + up * facing)));
  face.normal = box.axes * up;
  face.point = face.corners[0];
  return face;
}

// Every corner of two faces' overlap is a contact, however they are tilted. There are up to eight.
KERNEL void add_face_corners(const BoxPair& boxes, const Vec3& normal, const Query& query,
                             Manifold& manifold) {
  constexpr int kMostPoints = 8;
  const Pose frame = {zero3(), contact_axes(normal)};
  const BoxFeature a = facing_face(inverse(frame), boxes.half_a, 1.0F);
  const BoxFeature b = facing_face(to_local(frame, boxes.b), boxes.half_b, -1.0F);
  const Polygon overlap = merge_close_vertices(
      clip(outline_of(b, query.lanes), outline_of(a, query.lanes)), kSamePlace);
  for (int i = 0; i < overlap.longest() && i < kMostPoints; ++i)
    offer(manifold, query, overlap.has(i), witness_over(a, b, frame, overlap[i]));
}

// Crossed edges touch at one point, if they part the boxes 5% better than any face does.
KERNEL void collide_boxes_as_mujoco(const BoxPair& boxes, Query query, Manifold& manifold) {
  constexpr float kEdgePenalty = 0.05F;
  const SeparatingAxis face = best_face_axis(boxes);
  const SeparatingAxis axis = best_separating_axis(boxes, face);
  query.lanes = query.lanes && axis.separation <= query.reach;
  const Mask is_crossed = axis.separation > face.separation + kEdgePenalty * abs(face.separation);
  manifold.normal = face.direction;
  if (const Mask lanes = query.lanes && !is_crossed; any(lanes))
    add_face_corners(boxes, face.direction, {lanes, query.reach}, manifold);
  if (const Mask lanes = query.lanes && is_crossed; any(lanes)) {
    const DeepestPoint deepest = find_deepest(boxes, axis, lanes);
    manifold.normal = select(lanes, deepest.normal, manifold.normal);
    offer(manifold, query, lanes, deepest.witness);
  }
}

}  // namespace KERNEL_NAMESPACE
