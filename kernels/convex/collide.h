// The contacts of two convex solids that have no routine of their own.
#pragma once

#include "kernels/collision/reduction.h"
#include "kernels/convex/distance.h"
#include "kernels/convex/footprint.h"
#include "kernels/convex/sampled_manifold.h"

namespace KERNEL_NAMESPACE {

// Distant solids get only their nearest points, which take one row.
KERNEL_APART void add_whole_footprint(const Convex& a, const Convex& b, const ContactPoint& deepest,
                                      const Query& query, const ContactOptions& options,
                                      Manifold& manifold) {
  const Real scale = min(a.radius, b.radius);
  Candidates<kMaxFootprintPoints + 1> candidates;
  const auto add = [&](Mask lanes, const ContactPoint& point) {
    candidates.points[candidates.count] = point;
    candidates.has[candidates.count++] = lanes && point.separation <= query.reach;
  };
  const Mask is_close =
      query.lanes && (Mask(a.type == ShapeType::kPlane) || deepest.separation < scale);
  if (any(is_close))
    for_each_footprint_point(a, b, deepest.normal, options.follows_newton, is_close, add);
  add(query.lanes, deepest);
  constexpr int kMujocoPoints = 4;
  choose_contacts(candidates, options.follows_mujoco ? kMujocoPoints : kMaxManifoldPoints, scale,
                  manifold);
}

KERNEL_APART void collide_convex(const Convex& a, const Convex& b, Query query,
                                 const ContactOptions& options, Manifold& manifold) {
  const ContactPoint deepest = find_approach(a, b, query);
  manifold.normal = deepest.normal;
  query.lanes = query.lanes && deepest.separation <= query.reach;
  if (options.follows_newton)
    query.lanes = query.lanes && !sample_manifold(a, b, deepest, query, manifold);
  if (any(query.lanes)) add_whole_footprint(a, b, deepest, query, options, manifold);
}

}  // namespace KERNEL_NAMESPACE
