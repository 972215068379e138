// The normal and the deepest pair of points between two boxes, exactly, in the frame of box A.
#pragma once

#include "kernels/collision/primitives.h"

namespace KERNEL_NAMESPACE {

struct BoxPair {
  Vec3 half_a, half_b;
  Pose b;
};

struct SeparatingAxis {
  Vec3 direction;  // Unit, from A to B.
  Real separation;
};

// Returns |axis·centre| minus both boxes' radii along the axis, scaled by the axis's length.
KERNEL_INLINE Real separation_along(const BoxPair& boxes, const Vec3& axis) {
  return abs(dot(axis, boxes.b.origin)) - dot(abs(axis), boxes.half_a) -
         dot(abs(transpose_times(boxes.b.axes, axis)), boxes.half_b);
}

KERNEL_INLINE void consider_axis(const Vec3& axis, Real separation, Mask usable,
                                 SeparatingAxis& best) {
  const Mask better = usable && separation > best.separation;
  best = {select(better, axis, best.direction), select(better, separation, best.separation)};
}

KERNEL_INLINE SeparatingAxis from_a_to_b(const BoxPair& boxes, const SeparatingAxis& axis) {
  return {axis.direction * signed_like(1.0F, dot(axis.direction, boxes.b.origin)), axis.separation};
}

// The axis of largest separation among the six face normals.
KERNEL SeparatingAxis best_face_axis(const BoxPair& boxes) {
  SeparatingAxis best = {unit_axis(2), -kHuge};
  const Matrix rows = transpose(boxes.b.axes);
  KERNEL_UNROLL(3)
  for (int i = 0; i < 3; ++i) {
    const Real separation = abs(component(boxes.b.origin, i)) - component(boxes.half_a, i) -
                            dot(abs(rows.column[i]), boxes.half_b);
    consider_axis(unit_axis(i), separation, true, best);
  }
  for (const Vec3& axis : boxes.b.axes.column)
    consider_axis(axis, separation_along(boxes, axis), true, best);
  return from_a_to_b(boxes, best);
}

// The cross product of an edge of A with one of B has only the components `First` and `Second`.
// This is separation_along for such an axis.
template <int First, int Second>
KERNEL_INLINE void consider_crossing(const BoxPair& boxes, const Vec2& crossing,
                                     SeparatingAxis& best) {
  constexpr float kShortestCross = 1e-5F;
  const auto part = [](const Vec3& vector) {
    return Vec2{component(vector, First), component(vector, Second)};
  };
  const Vec2 axis = crossing * (1.0F / sqrt(length_squared(crossing)));
  const Vec3* edges = boxes.b.axes.column;
  const Vec3 in_b = {dot(part(edges[0]), axis), dot(part(edges[1]), axis),
                     dot(part(edges[2]), axis)};
  const Real separation = abs(dot(axis, part(boxes.b.origin))) -
                          dot({abs(axis.x), abs(axis.y)}, part(boxes.half_a)) -
                          dot(abs(in_b), boxes.half_b);
  const Vec3 whole = {First == 0 ? axis.x : 0.0F,
                      First == 1 ? axis.x : (Second == 1 ? axis.y : 0.0F),
                      Second == 2 ? axis.y : 0.0F};
  consider_axis(whole, separation, length_squared(crossing) >= kShortestCross * kShortestCross,
                best);
}

// The axis of largest separation among the best face normal and the nine edge cross products.
KERNEL SeparatingAxis best_separating_axis(const BoxPair& boxes, SeparatingAxis best) {
  for (const Vec3& edge : boxes.b.axes.column) {
    consider_crossing<1, 2>(boxes, {-edge.z, edge.y}, best);
    consider_crossing<0, 2>(boxes, {edge.z, -edge.x}, best);
    consider_crossing<0, 1>(boxes, {-edge.y, edge.x}, best);
  }
  return from_a_to_b(boxes, best);
}

KERNEL_INLINE SeparatingAxis best_separating_axis(const BoxPair& boxes) {
  return best_separating_axis(boxes, best_face_axis(boxes));
}

// Returns the point of start + t·span, 0 ≤ t ≤ 1, nearest to a box at the origin. The slope of the
// squared distance rises with t, and is linear between the crossings of the faces' planes, so
// bracketing its zero by those crossings and interpolating is exact.
KERNEL Vec3 segment_point_nearest_box(const Vec3& start, const Vec3& span, const Vec3& half) {
  const auto slope_at = [&](Real t) {
    const Vec3 point = start + span * t;
    return Vec2{t, dot(point - clamp_to_box(point, half), span)};
  };
  Vec2 low = slope_at(0.0F);
  Vec2 high = slope_at(1.0F);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const Real plane = face % 2 == 0 ? component(half, axis) : -component(half, axis);
    const Real t = (plane - component(start, axis)) / component(span, axis);
    const Mask within = t > low.x && t < high.x;
    if (!any(within)) continue;
    const Vec2 sample = slope_at(t);
    low = select(within && sample.y <= 0.0F, sample, low);
    high = select(within && sample.y > 0.0F, sample, high);
  }
  const Real zero = low.x - low.y * (high.x - low.x) / (high.y - low.y);
  return start + span * select(low.y >= 0.0F, low.x, select(high.y <= 0.0F, high.x, zero));
}

// Searches two disjoint boxes for their closest points, which lie on a corner of A or an edge of
// B. A feature's clearance along the separating axis is a lower bound on its distance, so the
// search starts at the two facing corners and passes over whatever cannot beat the best so far.
class ClosestPointSearch {
 public:
  KERNEL_INLINE ClosestPointSearch(const BoxPair& boxes, const SeparatingAxis& axis, Mask lanes)
      : boxes_(boxes), lanes_(lanes), clearance_(axis.separation) {
    const Vec3 toward_a = -transpose_times(boxes.b.axes, axis.direction);
    corner_a_ = signed_like(boxes.half_a, axis.direction);
    corner_b_ = signed_like(boxes.half_b, toward_a);
    for (int i = 0; i < 3; ++i) {
      rise_a_[i] = 2.0F * component(corner_a_, i) * component(axis.direction, i);
      rise_b_[i] = 2.0F * component(corner_b_, i) * component(toward_a, i);
    }
    // The tolerance is a few rounding errors of the largest coordinate.
    rounding_ = 1e-7F * (dot(boxes.half_a + boxes.half_b, splat(1.0F)) + clearance_);
    best_ = {zero3(), zero3(), kHuge};
  }

  // `separation` in the result is the distance.
  KERNEL Witness run() {
    try_point_of_b(lanes_, to_outer(boxes_.b, corner_b_));
    for (int corner = 0; corner < 8; ++corner) try_corner_of_a(corner);
    for (int corner = 0; corner < 7; ++corner) {
      if (!any(could_win(rise_b_, corner))) continue;
      for (int axis = 0; axis < 3; ++axis) {
        if ((corner >> axis & 1) == 0) try_edge_of_b(corner, axis);
      }
    }
    return best_;
  }

 private:
  // Corners are numbered from the facing corner: bit i means the other side of the box on axis i.
  KERNEL_INLINE Mask could_win(const Real* rise, int corner) const {
    Real clearance = clearance_ + rounding_;
    for (int i = 0; i < 3; ++i) {
      if ((corner >> i & 1) != 0) clearance += rise[i];
    }
    return lanes_ && clearance < best_.separation;
  }

  KERNEL_INLINE void keep_if_closer(Mask lanes, const Vec3& on_a, const Vec3& on_b) {
    const Real distance = sqrt(length_squared(on_b - on_a));
    best_ = select(lanes && distance < best_.separation, Witness{on_a, on_b, distance}, best_);
  }

  KERNEL_INLINE void try_point_of_b(Mask lanes, const Vec3& point) {
    keep_if_closer(lanes, clamp_to_box(point, boxes_.half_a), point);
  }

  KERNEL_INLINE void try_corner_of_a(int corner) {
    const Mask lanes = could_win(rise_a_, corner);
    if (!any(lanes)) return;
    const Vec3 point = box_corner(-corner_a_, corner);
    const Vec3 on_b = clamp_to_box(to_local(boxes_.b, point), boxes_.half_b);
    keep_if_closer(lanes, point, to_outer(boxes_.b, on_b));
  }

  KERNEL_INLINE void try_edge_of_b(int corner, int axis) {
    const Mask lanes = could_win(rise_b_, corner);
    if (!any(lanes)) return;
    const Vec3 start = to_outer(boxes_.b, box_corner(-corner_b_, corner));
    const Vec3 span = boxes_.b.axes.column[axis] * (-2.0F * component(corner_b_, axis));
    try_point_of_b(lanes, segment_point_nearest_box(start, span, boxes_.half_a));
  }

  const BoxPair& boxes_;
  Mask lanes_;
  Real clearance_, rounding_;
  Vec3 corner_a_, corner_b_;
  Real rise_a_[3], rise_b_[3];  // How much clearance crossing the box on each axis adds.
  Witness best_;
};

struct DeepestPoint {
  Vec3 normal;
  Witness witness;
};

// Boxes that touch or overlap are first drawn 1 mm apart along the axis, so that one search serves
// both cases.
KERNEL DeepestPoint find_deepest(const BoxPair& boxes, const SeparatingAxis& axis, Mask lanes) {
  constexpr float kNearlyClosed = 1e-4F;  // m
  constexpr float kClearance = 1e-3F;     // m
  constexpr float kAlongAxis = 1e-6F;     // m
  const Mask touching = axis.separation <= kNearlyClosed;
  const Real shift = select(touching, max(-axis.separation, 0.0F) + kClearance, 0.0F);
  BoxPair apart = boxes;
  apart.b.origin += axis.direction * shift;
  const Witness closest =
      ClosestPointSearch(apart, {axis.direction, axis.separation + shift}, lanes).run();

  const Mask along_axis = touching || closest.separation - axis.separation <= kAlongAxis;
  const Vec3 normal =
      select(along_axis, axis.direction, (closest.b - closest.a) * (1.0F / closest.separation));
  const Vec3 on_b = closest.b - axis.direction * shift;
  return {normal, {closest.a, on_b, dot(normal, on_b - closest.a)}};
}

}  // namespace KERNEL_NAMESPACE
