// What a narrow-phase routine returns.
#pragma once

#include "kernels/math/lane_list.h"
#include "kernels/world/records.h"

namespace KERNEL_NAMESPACE {

// A point on each surface, and n·(b - a).
struct Witness {
  Vec3 a, b;
  Real separation;
};

KERNEL_INLINE Witness select(Mask mask, const Witness& yes, const Witness& no) {
  return {select(mask, yes.a, no.a), select(mask, yes.b, no.b),
          select(mask, yes.separation, no.separation)};
}

struct ContactPoint : Witness {
  Vec3 normal;  // Unit, from A to B.
};

KERNEL_INLINE ContactPoint select(Mask mask, const ContactPoint& yes, const ContactPoint& no) {
  return {select(mask, static_cast<const Witness&>(yes), no), select(mask, yes.normal, no.normal)};
}

// Returns the contact with its sides exchanged, in the frame of B, which has the given pose.
KERNEL_INLINE ContactPoint seen_from_b(const Pose& b, const ContactPoint& point) {
  return {{to_local(b, point.b), to_local(b, point.a), point.separation},
          -transpose_times(b.axes, point.normal)};
}

// The contacts of one shape pair, in the frame of shape A.
struct Manifold {
  Vec3 normal;  // Unit, from A to B.
  LaneList<Witness, kMaxReducedPoints> points;
  bool has_own_normals = false;  // True if each point has its own normal, as on a mesh.
  Vec3 own_normals[kMaxReducedPoints];
};

// Asks for the contacts in `lanes` whose separation is at most `reach`.
struct Query {
  Mask lanes;
  Real reach;  // m
};

KERNEL_INLINE void offer(Manifold& manifold, const Query& query, Mask lanes, const Witness& point) {
  manifold.points.push(query.lanes && lanes && point.separation <= query.reach, point);
}

}  // namespace KERNEL_NAMESPACE
