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
  const Vec3 downward = tangential(-unit_axis(2), axis);
  const Vec3 lowest =
      select(length_squared(downward) > 1e-12F, normalize(downward), cylinder.axes.column[0]) *
      size.x;
  const Vec3 cap = cylinder.origin + axis * size.y;
  const Vec3 aside = cross(lowest, axis) * kSinThird;
  const Vec3 points[] = {cap + lowest, cylinder.origin - axis * size.y + lowest,
                         cap - lowest * 0.5F + aside, cap - lowest * 0.5F - aside};
  for (const Vec3& point : points) offer(manifold, query, true, above_plane(point));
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

// Where a face's normal parts the boxes best, every corner of the two faces' overlap is a contact,
// however they are tilted. There are up to eight. Crossed edges touch at one point.
KERNEL void collide_boxes_as_mujoco(const BoxPair& boxes, Query query, Manifold& manifold) {
  constexpr float kAlongNormal = 0.99999F;  // cos 0.26°
  constexpr int kMostPoints = 8;
  const SeparatingAxis axis = best_separating_axis(boxes);
  query.lanes = query.lanes && axis.separation <= query.reach;
  if (!any(query.lanes)) return;
  const DeepestPoint deepest = find_deepest(boxes, axis, query.lanes);
  manifold.normal = deepest.normal;
  const Pose frame = {midpoint(deepest.witness.a, deepest.witness.b), contact_axes(deepest.normal)};
  const BoxFeature a = facing_face(inverse(frame), boxes.half_a, 1.0F);
  const BoxFeature b = facing_face(to_local(frame, boxes.b), boxes.half_b, -1.0F);
  const Mask on_face = query.lanes && max(a.normal.z, b.normal.z) > kAlongNormal;
  const Polygon overlap =
      merge_close_vertices(clip(outline_of(b, on_face), outline_of(a, on_face)), kSamePlace);
  for (int i = 0; i < overlap.longest() && i < kMostPoints; ++i)
    offer(manifold, query, overlap.has(i), witness_over(a, b, frame, overlap[i]));
  offer(manifold, query, !manifold.points.has(0), deepest.witness);
}

}  // namespace KERNEL_NAMESPACE
