// The contact manifold of two boxes, by Steel's rules: each box shows the other a face, an edge or
// a corner, and the outlines of those two features are clipped in the tangent plane.
//
// Contact coordinates (u, v, w) run along two tangents and the normal, from the middle of the
// deepest pair of points.
#pragma once

#include "kernels/collision/box_distance.h"
#include "kernels/collision/polygon.h"

namespace KERNEL_NAMESPACE {

constexpr float kCosTwoDegrees = 0.99939083F;
constexpr float kSinTwoDegrees = 0.034899497F;

// A right-handed basis (e0, e1, n) that has no singular direction.
KERNEL_INLINE Matrix contact_axes(const Vec3& n) {
  const Real sign = signed_like(1.0F, n.z);
  const Real a = 1.0F / (1.0F + abs(n.z));
  const Real mixed = -a * n.x * n.y;
  return {{{1.0F - a * n.x * n.x, mixed, -sign * n.x},
           {sign * mixed, sign * (1.0F - a * n.y * n.y), -n.y},
           n}};
}

// In contact coordinates.
struct Feature {
  LaneList<Vec3, 4> corners;
  Vec3 normal;  // Of its plane, with w > 0.
  Vec3 point;   // On its plane.
};

KERNEL_INLINE Mask is_face(const Feature& feature) { return feature.corners.has(2); }

// The corners that support a box along five directions 2° off the normal, counter-clockwise.
// `facing` is +1 for box A and -1 for box B. The plane is that of the face nearest the normal.
KERNEL Feature find_feature(const Pose& box, const Vec3& half, float facing, const Vec3& deepest) {
  const float cosines[5] = {1.0F, 0.309017F, -0.809017F, -0.809017F, 0.309017F};  // Of 72°·k.
  const float sines[5] = {0.0F, 0.95105654F, 0.58778524F, -0.58778524F, -0.95105654F};
  Feature feature;
  Real codes[5];
  for (int k = 0; k < 5; ++k) {
    const Vec3 probe = {facing * kSinTwoDegrees * cosines[k], facing * kSinTwoDegrees * sines[k],
                        facing * kCosTwoDegrees};
    const Vec3 local = transpose_times(box.axes, probe);
    codes[k] = dot(signed_like(Vec3{1.0F, 2.0F, 4.0F}, local), splat(1.0F));
    Mask distinct = true;
    for (int earlier = 0; earlier < k; ++earlier) distinct = distinct && codes[k] != codes[earlier];
    if (any(distinct)) feature.corners.push(distinct, to_outer(box, signed_like(half, local)));
  }
  const Vec3 normal = transpose(box.axes).column[2];
  feature.normal = box.axes * signed_like(largest_axis(abs(normal)), normal);
  feature.point = deepest;
  return feature;
}

// An edge's plane holds the edge, and is otherwise as near as can be to the other feature's face.
KERNEL void fit_edge_plane(Feature& feature, const Feature& other) {
  const Mask is_edge = feature.corners.has(1) && !is_face(feature);
  if (!any(is_edge)) return;
  const Vec3 along = normalize(feature.corners[1] - feature.corners[0]);
  const Vec3 wanted = select(is_face(other), other.normal, unit_axis(2));
  feature.normal = select(is_edge, normalize(tangential(wanted, along)), feature.normal);
  feature.point = select(is_edge, feature.corners[0], feature.point);
}

// The w at which the feature's plane passes over (u, v).
KERNEL_INLINE Real height_over(const Feature& feature, const Vec2& place) {
  const Vec2 offset = {feature.point.x - place.x, feature.point.y - place.y};
  return feature.point.z + dot(Vec2{feature.normal.x, feature.normal.y}, offset) / feature.normal.z;
}

// An edge becomes a thin rectangle.
KERNEL Polygon outline_of(const Feature& feature, Mask lanes) {
  constexpr float kEdgeHalfWidth = 1e-5F;  // m
  const auto flat = [&](int i) { return Vec2{feature.corners[i].x, feature.corners[i].y}; };
  Polygon outline;
  for (int i = 0; i < feature.corners.longest(); ++i) {
    outline.push(lanes && is_face(feature) && feature.corners.has(i), flat(i));
  }
  const Mask is_edge = lanes && !is_face(feature);
  if (any(is_edge)) {
    const Vec2 along = flat(1) - flat(0);
    const Vec2 left = Vec2{-along.y, along.x} * (kEdgeHalfWidth / sqrt(length_squared(along)));
    const Vec2 corners[4] = {flat(0) - left, flat(1) - left, flat(1) + left, flat(0) + left};
    for (const Vec2& corner : corners) outline.push(is_edge, corner);
  }
  return outline;
}

// Up to four places where the features face each other, or none if the deepest point must do.
KERNEL Polygon find_footprint(const Feature& a, const Feature& b, bool b_is_odd, Mask lanes) {
  constexpr float kMergeDistance = 3.162e-3F;  // m
  lanes = lanes && a.corners.has(1) && b.corners.has(1) && a.normal.z >= kCosTwoDegrees &&
          b.normal.z >= kCosTwoDegrees;
  Polygon footprint;
  if (!any(lanes)) return footprint;
  footprint =
      merge_close_vertices(clip(outline_of(b, lanes), outline_of(a, lanes)), kMergeDistance);
  footprint.pop(footprint.size() == 1.0F);
  if (any(footprint.has(4))) footprint = keep_four_vertices(footprint);
  // Steel starts an aligned box at one of these two corners, as rounding falls. Alternating them
  // by shape is this project's rule, fitted to Steel's published figures.
  return start_at_least(footprint, {1.0F, b_is_odd ? -1.0F : 1.0F});
}

// Whether the deepest point, (0, 0), lies strictly between two neighbouring vertices that touch.
KERNEL Mask lies_on_touching_side(const Polygon& footprint, const Feature& a, const Feature& b) {
  constexpr float kSideTolerance = 1e-4F;  // Of the side's length.
  const auto touches = [&](const Vec2& place) {
    return height_over(b, place) - height_over(a, place) <= 0.0F;
  };
  Mask found = false;
  for (int i = 0; i < footprint.longest(); ++i) {
    const Vec2 from = footprint[i];
    const Vec2 to = footprint.after(i);
    const Vec2 side = to - from;
    const Real along = -dot(from, side);
    const Real extent = length_squared(side);
    found = found || (footprint.has(i) && touches(from) && touches(to) && along > 0.0F &&
                      along < extent && abs(cross(side, from)) <= kSideTolerance * extent);
  }
  return found;
}

KERNEL void collide_boxes(const BoxPair& boxes, bool b_is_odd, Query query, Manifold& manifold) {
  constexpr float kSinTenthDegree = 1.7453284e-3F;
  const SeparatingAxis axis = best_separating_axis(boxes);
  query.lanes = query.lanes && axis.separation <= query.reach;
  if (!any(query.lanes)) return;
  const DeepestPoint deepest = find_deepest(boxes, axis, query.lanes);
  const Witness& witness = deepest.witness;
  manifold.normal = deepest.normal;
  query.lanes = query.lanes && witness.separation <= query.reach;
  if (!any(query.lanes)) return;

  const Pose frame = {midpoint(witness.a, witness.b), contact_axes(deepest.normal)};
  const Pose box_a = {to_local(frame, zero3()), transpose(frame.axes)};
  Feature a = find_feature(box_a, boxes.half_a, 1.0F, to_local(frame, witness.a));
  Feature b =
      find_feature(to_local(frame, boxes.b), boxes.half_b, -1.0F, to_local(frame, witness.b));
  fit_edge_plane(a, b);
  fit_edge_plane(b, a);

  const Polygon footprint = find_footprint(a, b, b_is_odd, query.lanes);
  for (int i = 0; i < footprint.longest(); ++i) {
    const Vec2 place = footprint[i];
    const Real on_a = height_over(a, place);
    const Real on_b = height_over(b, place);
    offer(manifold, query, footprint.has(i),
          {to_outer(frame, {place.x, place.y, on_a}), to_outer(frame, {place.x, place.y, on_b}),
           on_b - on_a});
  }

  Mask tilted = length_squared(cross(a.normal, b.normal)) > kSinTenthDegree * kSinTenthDegree;
  if (any(tilted)) tilted = tilted && !lies_on_touching_side(footprint, a, b);
  offer(manifold, query, tilted || !manifold.points.has(0), witness);
}

}  // namespace KERNEL_NAMESPACE
