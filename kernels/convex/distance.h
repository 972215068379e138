// The separation or penetration depth of two convex solids, and its direction, on the lanes.
//
// With D = A - B, the Minkowski difference of the cores, the cores overlap along a unit normal n by
// h(n) = max over D of n·x. The answer is the n with the least h. GJK finds that when the cores are
// apart, as the direction from D to the origin. Resting shapes overlap a little, so the search aims
// not at the origin but at a target just outside D, (h + δ)·n for the best n so far. That leads to
// a local minimum of h. A shallow one is taken as it is, and a deep one is left to EPA.
#pragma once

#include "kernels/convex/convex.h"

#if STEEL_SWEEP_LANES == 1
#include "kernels/epa/epa.h"
#endif

namespace KERNEL_NAMESPACE {

// A point of A - B, and the point of A that it came from.
struct SimplexCorner {
  Vec3 difference, a;
};

KERNEL_INLINE SimplexCorner select(Mask mask, const SimplexCorner& yes, const SimplexCorner& no) {
  return {select(mask, yes.difference, no.difference), select(mask, yes.a, no.a)};
}

KERNEL_INLINE SimplexCorner corner_along(const Convex& a, const Convex& b, const Vec3& direction) {
  const Vec3 on_a = support(a, direction);
  return {on_a - support(b, -direction), on_a};
}

// The point of a triangle (p, q, r) that is nearest to the origin, p + s·(q - p) + t·(r - p).
struct TrianglePoint {
  Real s, t;
  Real squared;  // Its squared distance.
  Vec3 away;     // From it to the origin, of any length.
};

KERNEL_INLINE TrianglePoint select(Mask mask, const TrianglePoint& yes, const TrianglePoint& no) {
  return {select(mask, yes.s, no.s), select(mask, yes.t, no.t),
          select(mask, yes.squared, no.squared), select(mask, yes.away, no.away)};
}

// Looks only within the triangle and on its side from p to q. The direction comes from the sides
// and not from the nearest point, whose rounding errors may be as large as its distance.
KERNEL_INLINE TrianglePoint nearest_on_face_or_first_side(const Vec3& p, const Vec3& q,
                                                          const Vec3& r) {
  const Vec3 first = q - p;
  const Vec3 second = r - p;
  const Real extent = max(length_squared(first), kTiny);
  const Real along = clamp(-dot(p, first) / extent, 0.0F, 1.0F);
  const Vec3 nearest = p + first * along;
  const Real error = select(along > 0.0F && along < 1.0F, dot(nearest, first) / extent, 0.0F);
  const TrianglePoint on_side = {along, 0.0F, length_squared(nearest), first * error - nearest};

  const Vec3 area = cross(first, second);
  const Real whole = length_squared(area);
  const Real s = dot(area, cross(second, p));
  const Real t = dot(area, cross(p, first));
  const Mask is_within = s > 0.0F && t > 0.0F && s + t < whole && whole > kTiny;
  if (!any(is_within)) return on_side;
  const Real scale = 1.0F / whole;
  const TrianglePoint on_face = {s * scale, t * scale,
                                 length_squared(p + first * (s * scale) + second * (t * scale)),
                                 area * (-dot(area, p) * scale)};
  return select(is_within && on_face.squared <= 1.01F * on_side.squared, on_face, on_side);
}

struct Simplex {
  SimplexCorner corners[3];
  TrianglePoint nearest;
};

// Returns the triangle of `next` and two of the old corners that is nearest to the target.
KERNEL_INLINE Simplex advance_simplex(const Simplex& old, const SimplexCorner& next,
                                      const Vec3& target) {
  Simplex best = {{next, old.corners[0], old.corners[1]}, {0.0F, 0.0F, kHuge, zero3()}};
  for (int side = 0; side < 3; ++side) {
    const SimplexCorner& q = old.corners[side];
    const SimplexCorner& r = old.corners[(side + 1) % 3];
    const TrianglePoint point = nearest_on_face_or_first_side(
        next.difference - target, q.difference - target, r.difference - target);
    const Mask is_nearer = point.squared < best.nearest.squared;
    best.corners[1] = select(is_nearer, q, best.corners[1]);
    best.corners[2] = select(is_nearer, r, best.corners[2]);
    best.nearest = select(is_nearer, point, best.nearest);
  }
  return best;
}

KERNEL_INLINE Vec3 nearest_on_a(const Simplex& simplex) {
  const SimplexCorner* c = simplex.corners;
  return c[0].a + (c[1].a - c[0].a) * simplex.nearest.s + (c[2].a - c[0].a) * simplex.nearest.t;
}

// The best direction so far.
struct Overlap {
  Vec3 normal;
  Real depth;  // m, h(n)
  Vec3 on_a;
  Real doubt;  // m, by how much the simplex falls short of the plane at that depth
};

// Stops early in a lane whose cores are over `far` apart.
KERNEL_APART Overlap least_overlap(const Convex& a, const Convex& b, Real far, Real tolerance,
                                   Mask lanes) {
  constexpr int kMaxSteps = 32;
  const Real clearance = 1e-3F * min(a.radius, b.radius) + 8.0F * tolerance;  // m, δ
  Vec3 direction = side_facing(a, b.pose.origin);
  const SimplexCorner first = corner_along(a, b, direction);
  Overlap best = {direction, dot(first.difference, direction), first.a, kHuge};
  lanes = lanes && best.depth >= -far;
  if (!any(lanes)) return best;
  Simplex simplex = {{first, first, first}, {0.0F, 0.0F, kHuge, zero3()}};
  direction = -side_facing(b, a.pose.origin);
  for (int step = 0; step < kMaxSteps && any(lanes); ++step) {
    const SimplexCorner next = corner_along(a, b, direction);
    const Real depth = dot(next.difference, direction);
    const Mask improves = lanes && depth < best.depth;
    best.normal = select(improves, direction, best.normal);
    best.depth = select(improves, depth, best.depth);
    const Real height = max(best.depth + clearance, 0.0F);
    const Real before = simplex.nearest.squared;
    simplex = advance_simplex(simplex, next, best.normal * height);
    const Mask is_nearer = improves || (lanes && simplex.nearest.squared < before);
    const Real doubt = sqrt(simplex.nearest.squared) - (height - best.depth);
    best.on_a = select(is_nearer, nearest_on_a(simplex), best.on_a);
    best.doubt = select(is_nearer, doubt, best.doubt);
    // Curved surfaces converge slowly, and an open gap need be known only to a part in a thousand.
    const Real open = max(-best.depth - rounding_of(a) - rounding_of(b), 0.0F);
    best.doubt -= select(is_nearer, 1e-3F * open, 0.0F);
    lanes = is_nearer && best.doubt > tolerance && best.depth >= -far;
    direction = unit_or(simplex.nearest.away, best.normal);
  }
  return best;
}

KERNEL_INLINE ConvexSide in_lane(const Convex& solid, int lane) {
  const bool is_triangle = solid.type == ShapeType::kMesh;
  const Vec3* vectors = is_triangle ? solid.corners : solid.pose.axes.column;
  return {solid.type,
          solid.hull,
          in_lane(solid.size, lane),
          in_lane(solid.radius, lane),
          in_lane(solid.pose.origin, lane),
          {in_lane(vectors[0], lane), in_lane(vectors[1], lane), in_lane(vectors[2], lane)}};
}

KERNEL_APART void settle_by_epa(const Convex& a, const Convex& b, Mask lanes, Overlap& overlap) {
  for (int lane = 0; lane < STEEL_SWEEP_LANES; ++lane) {
    if (!holds_in(lanes, lane)) continue;
#if STEEL_SWEEP_LANES == 1
    const CoreOverlap exact = epa::overlap_of_cores(in_lane(a, lane), in_lane(b, lane));
#else
    const CoreOverlap exact = kScalarBackend.overlap_of_cores(in_lane(a, lane), in_lane(b, lane));
#endif
    const Mask here = only_lane(lane);
    overlap.normal = select(here, in_every_lane(exact.normal), overlap.normal);
    overlap.on_a = select(here, in_every_lane(exact.on_a), overlap.on_a);
    overlap.depth = select(here, exact.depth, overlap.depth);
  }
}

// A simplex only comes near the point at which a curved surface has this normal, and the error
// would set a resting cylinder rolling. Returns that point, at the given one's height along any
// axis.
KERNEL Vec3 on_curve(const Convex& solid, const Vec3& point, const Vec3& normal) {
  if (solid.type == ShapeType::kEllipsoid) return support(solid, normal);
  if (solid.type != ShapeType::kCylinder && solid.type != ShapeType::kCone) return point;
  const Vec3& size = solid.size;
  const Vec3 direction = transpose_times(solid.pose.axes, normal);
  const Real height = to_local(solid.pose, point).z;
  const Real radius =
      solid.type == ShapeType::kCone ? size.x * (size.y - height) / (2.0F * size.y) : size.x;
  return select(abs(direction.z) < 0.99F, to_outer(solid.pose, on_rim(radius, height, direction)),
                point);
}

// Returns the closest or deepest points. They are accurate only where they are within reach.
KERNEL ContactPoint find_approach(const Convex& a, const Convex& b, const Query& query) {
  if (a.type == ShapeType::kPlane) {
    const Vec3 lowest = support(b, -unit_axis(2)) - unit_axis(2) * rounding_of(b);
    return {{{lowest.x, lowest.y, 0.0F}, lowest, lowest.z}, unit_axis(2)};
  }
  const Real scale = min(a.radius, b.radius);
  const Real tolerance = 1e-5F * scale + 2e-7F * max(a.radius, b.radius);  // m
  const Real rounding = rounding_of(a) + rounding_of(b);
  const Real far = query.reach + rounding;
  Overlap overlap = least_overlap(a, b, far, tolerance, query.lanes);
  const Real shallow = min(0.05F * scale, 0.25F * (thickness_of(a) + thickness_of(b)));
  const Mask is_unsure = query.lanes && overlap.depth >= -far &&
                         (overlap.depth > shallow || overlap.doubt > 30.0F * tolerance);
  if (any(is_unsure)) settle_by_epa(a, b, is_unsure, overlap);
  const Real separation = -overlap.depth - rounding;
  const Vec3 across = overlap.normal * overlap.depth;
  overlap.on_a =
      on_curve(a, on_curve(b, overlap.on_a - across, -overlap.normal) + across, overlap.normal);
  const Vec3 on_a = overlap.on_a + overlap.normal * rounding_of(a);
  return {{on_a, on_a + overlap.normal * separation, separation}, overlap.normal};
}

}  // namespace KERNEL_NAMESPACE
