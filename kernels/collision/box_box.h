// The contact manifold of two boxes, by Steel's rules: each box has a supporting face, edge or
// corner, and the outlines of these two features are clipped in the tangent plane.
//
// Contact coordinates (u, v, w) run along two tangents and the normal, from the middle of the
// deepest pair of points.
#pragma once

#include "kernels/collision/box_distance.h"
#include "kernels/collision/segment.h"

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

// A solid's supporting face, edge or corner, in contact coordinates.
template <unsigned Capacity>
struct FeatureOf {
  LaneList<Vec3, Capacity> corners;
  Vec3 normal;  // The normal of the feature's plane, with w > 0.
  Vec3 point;   // A point on the feature's plane.
};

using BoxFeature = FeatureOf<4>;

constexpr int kProbeCount = 5;

// The directions in which a solid's support is sampled: 2° off the normal, counter-clockwise.
// `facing` is +1 for solid A and -1 for solid B.
KERNEL_INLINE Vec3 probe_direction(int k, float facing) {
  const float cosines[kProbeCount] = {1.0F, 0.309017F, -0.809017F, -0.809017F,
                                      0.309017F};  // Of 72°·k.
  const float sines[kProbeCount] = {0.0F, 0.95105654F, 0.58778524F, -0.58778524F, -0.95105654F};
  return {facing * kSinTwoDegrees * cosines[k], facing * kSinTwoDegrees * sines[k],
          facing * kCosTwoDegrees};
}

template <class Side>
KERNEL_INLINE Mask is_face(const Side& feature) {
  return feature.corners.has(2);
}

// The corners that support a box along the probes. The plane is that of the face nearest the
// normal.
KERNEL BoxFeature find_feature(const Pose& box, const Vec3& half, float facing,
                               const Vec3& deepest) {
  BoxFeature feature;
  Real codes[kProbeCount];
  KERNEL_UNROLL(5)
  for (int k = 0; k < kProbeCount; ++k) {
    const Vec3 local = transpose_times(box.axes, probe_direction(k, facing));
    codes[k] = dot(signed_like(Vec3{1.0F, 2.0F, 4.0F}, local), splat(1.0F));
    Mask distinct = true;
    KERNEL_UNROLL(4)
    for (int earlier = 0; earlier < k; ++earlier) distinct = distinct && codes[k] != codes[earlier];
    if (any(distinct)) feature.corners.push(distinct, to_outer(box, signed_like(half, local)));
  }
  const Vec3 normal = transpose(box.axes).column[2];
  feature.normal = box.axes * signed_like(largest_axis(abs(normal)), normal);
  feature.point = deepest;
  return feature;
}

// An edge's plane holds the edge, and is otherwise as near as can be to the other feature's face.
template <class Side>
KERNEL void fit_edge_plane(Side& feature, const Side& other) {
  const Mask is_edge = feature.corners.has(1) && !is_face(feature);
  if (!any(is_edge)) return;
  const Vec3 along = normalize(feature.corners[1] - feature.corners[0]);
  const Vec3 wanted = select(is_face(other), other.normal, unit_axis(2));
  feature.normal = select(is_edge, normalize(tangential(wanted, along)), feature.normal);
  feature.point = select(is_edge, feature.corners[0], feature.point);
}

// The w at which the feature's plane passes over (u, v).
template <class Side>
KERNEL_INLINE Real height_over(const Side& feature, const Vec2& uv) {
  const Vec2 offset = {feature.point.x - uv.x, feature.point.y - uv.y};
  return feature.point.z + dot(Vec2{feature.normal.x, feature.normal.y}, offset) / feature.normal.z;
}

// The points of two features over (u, v), where `frame` is that of the contact coordinates.
template <class Side>
KERNEL_INLINE Witness witness_over(const Side& a, const Side& b, const Pose& frame,
                                   const Vec2& uv) {
  const Real on_a = height_over(a, uv);
  const Real on_b = height_over(b, uv);
  return {to_outer(frame, {uv.x, uv.y, on_a}), to_outer(frame, {uv.x, uv.y, on_b}), on_b - on_a};
}

template <class Side>
KERNEL Polygon outline_of(const Side& feature, Mask lanes) {
  Polygon outline;
  for (int i = 0; i < feature.corners.longest(); ++i)
    outline.push(lanes && feature.corners.has(i), {feature.corners[i].x, feature.corners[i].y});
  return outline;
}

// Chooses the first vertex of the contact polygon (the footprint). Steel starts wherever clipping
// leaves off, which for aligned boxes depends on rounding. Alternating two corners by shape is this
// project's rule, fitted to Steel's published figures.
struct FirstCorner {
  bool as_clipped;
  Real lean;  // Unless as_clipped, the first vertex has the least u + lean·v.
};

// Returns up to four points where the features overlap, or none if only the deepest point is used.
template <class Side>
KERNEL Polygon find_footprint(const Side& a, const Side& b, const FirstCorner& first, Mask lanes) {
  lanes = lanes && a.corners.has(1) && b.corners.has(1) && a.normal.z >= kCosTwoDegrees &&
          b.normal.z >= kCosTwoDegrees;
  const Mask faces = lanes && is_face(a) && is_face(b);
  Polygon footprint;
  if (any(faces)) footprint = overlap_of_faces(outline_of(a, faces), outline_of(b, faces));
  if (const Mask misses = faces && !footprint.has(0); any(misses))
    add_shared_side(footprint, outline_of(a, misses), outline_of(b, misses));
  if (any(footprint.has(4))) footprint = keep_four_vertices(footprint, first.as_clipped);
  const Mask edged = lanes && !faces;
  if (any(edged)) {
    const Mask on_a = !is_face(a);
    const Polygon outline_a = outline_of(a, edged);
    const Polygon outline_b = outline_of(b, edged);
    Stretch edge = {{0.0F, 1.0F},
                    select(on_a, outline_a[0], outline_b[0]),
                    select(on_a, outline_a[1], outline_b[1])};
    keep_inside(edge, outline_a, is_face(a));
    keep_inside(edge, outline_b, is_face(b));
    keep_alongside(edge, outline_b[0], outline_b[1], edged && on_a && !is_face(b));
    add_ends(footprint, edge, edged);
  }
  if (first.as_clipped) return footprint;
  return start_at_least(footprint, {1.0F, first.lean});
}

// Whether the deepest point, (0, 0), is within kSliver of a side of the feature's outline.
template <class Side>
KERNEL Mask is_at_rim(const Side& feature) {
  const Polygon outline = outline_of(feature, true);
  Mask near = false;
  for (int i = 0; i < outline.longest(); ++i) {
    const Vec2 side = outline.after(i) - outline[i];
    near = near || (outline.has(i) &&
                    square(cross(side, outline[i])) <= square(kSliver) * length_squared(side));
  }
  return near;
}

// Whether the deepest point lies between two neighbouring vertices that both touch. In the lanes
// `with_ends`, it may also lie on either vertex.
template <class Side>
KERNEL Mask lies_on_touching_side(const Polygon& footprint, const Side& a, const Side& b,
                                  Mask with_ends) {
  constexpr float kSideTolerance = 1e-4F;  // A fraction of the side's length.
  const auto touches = [&](const Vec2& uv) {
    return height_over(b, uv) - height_over(a, uv) <= 0.0F;
  };
  Mask found = false;
  for (int i = 0; i < footprint.longest(); ++i) {
    const Vec2 from = footprint[i];
    const Vec2 to = footprint.after(i);
    const Vec2 side = to - from;
    const Real along = -dot(from, side);
    const Real extent = length_squared(side);
    const Real beyond = select(with_ends, kSideTolerance * extent, 0.0F);
    found = found || (footprint.has(i) && touches(from) && touches(to) && along > -beyond &&
                      along < extent + beyond && abs(cross(side, from)) <= kSideTolerance * extent);
  }
  return found;
}

// Adds the corners of the features' overlap, and the deepest point where the features are tilted.
template <class Side>
KERNEL_INLINE void add_feature_contacts(Side& a, Side& b, const Pose& frame, const Witness& witness,
                                        const FirstCorner& first, const Query& query,
                                        Manifold& manifold) {
  constexpr float kSinTenthDegree = 1.7453284e-3F;
  fit_edge_plane(a, b);
  fit_edge_plane(b, a);

  const Polygon footprint = find_footprint(a, b, first, query.lanes);
  for (int i = 0; i < footprint.longest(); ++i)
    offer(manifold, query, footprint.has(i), witness_over(a, b, frame, footprint[i]));

  Mask tilted = length_squared(cross(a.normal, b.normal)) > kSinTenthDegree * kSinTenthDegree;
  if (any(tilted)) {
    // Where the two rims meet, the iteration in Newton 1.9 stops a little short of the corner.
    Mask short_of_corner = false;
    if (first.as_clipped) short_of_corner = is_at_rim(a) && is_at_rim(b);
    tilted = tilted && !lies_on_touching_side(footprint, a, b, short_of_corner);
  }
  offer(manifold, query, tilted || !manifold.points.has(0), witness);
}

KERNEL void collide_boxes(const BoxPair& boxes, const FirstCorner& first, Query query,
                          Manifold& manifold) {
  const SeparatingAxis axis = best_separating_axis(boxes);
  query.lanes = query.lanes && axis.separation <= query.reach;
  if (!any(query.lanes)) return;
  const DeepestPoint deepest = find_deepest(boxes, axis, query.lanes);
  const Witness& witness = deepest.witness;
  manifold.normal = deepest.normal;
  query.lanes = query.lanes && witness.separation <= query.reach;
  if (!any(query.lanes)) return;

  const Pose frame = {midpoint(witness.a, witness.b), contact_axes(deepest.normal)};
  const Pose box_a = inverse(frame);
  BoxFeature a = find_feature(box_a, boxes.half_a, 1.0F, to_local(frame, witness.a));
  BoxFeature b =
      find_feature(to_local(frame, boxes.b), boxes.half_b, -1.0F, to_local(frame, witness.b));
  add_feature_contacts(a, b, frame, witness, first, query, manifold);
}

}  // namespace KERNEL_NAMESPACE
