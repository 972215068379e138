// The contact polygon (footprint) of two solids: where their outlines overlap, as seen along the
// normal. Its corners are the ends of one outline's sides, once these are clipped to the other, and
// the other's own corners that lie within the first.
#pragma once

#include "kernels/convex/outline.h"
#include "kernels/math/interval.h"

namespace KERNEL_NAMESPACE {

// Over all the lanes: two for each side of either outline, and one for each corner of the first.
constexpr int kMaxFootprintPoints = 5 * kMaxFaceCorners;

// The prism that an outline sweeps along the normal, or for an edge the slab between its ends.
struct Window {
  int count;
  Vec3 inward[kMaxFaceCorners];  // Zero in the lanes that lack the side.
  Real level[kMaxFaceCorners];   // A point is inside if inward·x ≥ level for every side.
  Vec3 slope;  // A point x is `rise - slope·x` from the outline, along the normal.
  Real rise;   // m
};

// The window is wider by `leeway`, so that rounding does not lose the sides of an equal face.
KERNEL_APART void open_window(const Outline& outline, const Vec3& normal, Real leeway,
                              Window& window) {
  const auto& points = outline.points;
  const Real cosine = dot(outline.normal, normal);
  window.count = points.longest();
  window.slope = outline.normal * (1.0F / cosine);
  window.rise = outline.offset / cosine;
  if (window.count < 2) return;
  const Vec3 span = points[1] - points[0];
  const Vec3 along = tangential(span, normal);
  const Real winding =
      window.count < 3 ? Real(1.0F) : dot(cross(span, points[2] - points[0]), normal);
  for (int side = 0; side < window.count; ++side) {
    const Vec3 across =
        cross(normal, points.after(side) - points[side]) * signed_like(1.0F, winding);
    const Vec3 inward = select(is_edge(outline), side == 0 ? along : -along, across);
    window.inward[side] = select(points.has(side), inward, zero3());
    window.level[side] = select(
        points.has(side), dot(inward, points[side]) - leeway * sqrt(length_squared(inward)), -1.0F);
  }
  const Vec3 slope = normal - along * (dot(span, normal) / length_squared(along));
  window.slope = select(is_edge(outline), slope, window.slope);
  window.rise = select(is_edge(outline), dot(slope, points[0]), window.rise);
}

KERNEL_INLINE Mask is_inside(const Window& window, const Vec3& point) {
  Mask inside = true;
  for (int side = 0; side < window.count; ++side)
    inside = inside && dot(window.inward[side], point) >= window.level[side];
  return inside;
}

// Calls found(lanes, point) for the ends of the part of each side that is inside the window, by the
// Cyrus-Beck method. An end that starts the next side is given only once.
template <class Found>
KERNEL_INLINE void clip_sides(const Outline& subject, const Window& window, Mask lanes,
                              Found found) {
  for (int i = 0; i < subject.points.longest(); ++i) {
    const Mask has_side = lanes && subject.points.has(i) && !(is_edge(subject) && i > 0);
    if (!any(has_side)) continue;
    const Vec3& from = subject.points[i];
    const Vec3 span = subject.points.after(i) - from;
    Interval kept = {0.0F, 1.0F};
    for (int side = 0; side < window.count; ++side)
      keep_where_positive(kept, dot(window.inward[side], from) - window.level[side],
                          dot(window.inward[side], span), true);
    const Mask remains = has_side && kept.low <= kept.high;
    if (any(remains)) found(remains, from + span * kept.low);
    const Mask ends = remains && (kept.high < 1.0F || is_edge(subject));
    if (any(ends)) found(ends, from + span * kept.high);
  }
}

// Two edges have more than a point in common only if they lie side by side.
KERNEL_INLINE Mask run_together(const Outline& a, const Outline& b, const Vec3& normal) {
  constexpr float kMaxSine = 0.035F;
  const Mask are_edges = is_edge(a) && is_edge(b);
  if (!any(are_edges)) return are_edges;
  const Vec3 first = a.points[1] - a.points[0];
  const Vec3 second = b.points[1] - b.points[0];
  const Real sizes = length_squared(cross(first, normal)) * length_squared(cross(second, normal));
  return are_edges && sizes > 0.25F * length_squared(first) * length_squared(second) &&
         square(dot(cross(first, second), normal)) <= kMaxSine * kMaxSine * sizes;
}

// A face that is steeper than this touches only along its rim.
KERNEL_INLINE Mask is_window(const Outline& outline, const Vec3& normal) {
  return outline.points.has(2) && abs(dot(outline.normal, normal)) > 0.5F;
}

// In Newton, which end of a wheel on a polyhedron comes first changes as it leans and as it rolls.
KERNEL_INLINE void order_ends_as_newton(Outline& wheel, const Vec3& normal) {
  const Mask swaps = is_edge(wheel) && normal.z * normal.x > 0.0F;
  if (!any(swaps)) return;
  const Vec3 first = wheel.points[0];
  wheel.points[0] = select(swaps, wheel.points[1], first);
  wheel.points[1] = select(swaps, first, wheel.points[1]);
}

// Calls found(lanes, contact) for each corner of the footprint.
template <class Found>
KERNEL_INLINE void for_each_footprint_point(const Convex& a, const Convex& b, const Vec3& normal,
                                            bool follows_newton, Mask lanes, Found found) {
  const Outline of_b = find_outline(b, -normal, lanes);
  lanes = lanes && of_b.points.has(0);
  if (!any(lanes)) return;
  Outline of_a = find_outline(a, normal, lanes);
  if (follows_newton && a.type == ShapeType::kCylinder && b.type != ShapeType::kCylinder)
    order_ends_as_newton(of_a, normal);
  const Real leeway = 2e-5F * min(a.radius, b.radius);
  const Mask has_a_face = lanes && is_window(of_a, normal);
  const Mask is_over_a =
      has_a_face ||
      (lanes && (Mask(a.type == ShapeType::kPlane) || run_together(of_a, of_b, normal)));
  const Mask is_over_b = lanes && is_window(of_b, normal);
  Window window;
  bool is_on_a = false;
  const auto add = [&](Mask here, const Vec3& point) {
    const Vec3 opposite = point + normal * (window.rise - dot(window.slope, point));
    const Vec3 on_a = (is_on_a ? point : opposite) + normal * rounding_of(a);
    const Vec3 on_b = (is_on_a ? opposite : point) - normal * rounding_of(b);
    found(here, ContactPoint{{on_a, on_b, dot(normal, on_b - on_a)}, normal});
  };
  if (any(is_over_a)) {
    open_window(of_a, normal, leeway, window);
    clip_sides(of_b, window, is_over_a, add);
  }
  if (!any(is_over_b)) return;
  is_on_a = true;
  open_window(of_b, normal, leeway, window);
  clip_sides(of_a, window, is_over_b && !is_over_a, add);
  for (int i = 0; i < of_a.points.longest(); ++i) {
    const Mask inside =
        has_a_face && is_over_b && of_a.points.has(i) && is_inside(window, of_a.points[i]);
    if (any(inside)) add(inside, of_a.points[i]);
  }
}

}  // namespace KERNEL_NAMESPACE
