// The contacts of one pair in one world. See Backend::collide_convex.
#pragma once

#include "kernels/convex/mesh.h"
#include "kernels/convex/sampled_manifold.h"

namespace KERNEL_NAMESPACE::convex {

KERNEL_INLINE Solid solid_of(const ConvexSide& side, const Placement& pose) {
  return {side.type, widened(side.size), widen(side.radius), view_of(side.mesh), pose, {}};
}

// Distant solids get only their nearest points, which take one row.
KERNEL void offer_footprint(const Solid& a, const Solid& b, const Approach& approach,
                            bool follows_newton, Selection& selection) {
  if (a.type == ShapeType::kPlane || approach.separation < lesser(a.radius, b.radius))
    for_each_footprint_point(a, b, approach.normal, follows_newton,
                             [&](const Approach& point) { selection.offer(point); });
  selection.offer(approach);
}

KERNEL_APART void collide_convex(const ConvexTask& task, ConvexAnswer& answer) {
  const VectorOf<float>* axes = task.axes.column;
  const Placement b = {widened(task.origin),
                       {widened(axes[0]), widened(axes[1]), widened(axes[2])}};
  const double reach = widen(task.reach);
  const bool is_swapped = task.b.type == ShapeType::kMesh;
  const Solid first = solid_of(is_swapped ? task.b : task.a, identity());
  const Solid second = is_swapped ? solid_of(task.a, inverse(b)) : solid_of(task.b, b);
  const bool has_mesh = first.type == ShapeType::kMesh;
  Selection selection(has_mesh ? second.radius : lesser(first.radius, second.radius), reach);
  if (has_mesh) {
    const Point travel = task.follows_newton ? widened(task.travel) : Point{0, 0, 0};
    collide_mesh(first.hull, second, reach, is_swapped ? -b.unturned(travel) : travel, selection);
  } else if (const Approach approach = find_approach(first, second, reach);
             approach.separation <= reach) {
    if (task.follows_newton && sample_manifold(first, second, approach, task.reach, answer)) return;
    offer_footprint(first, second, approach, task.follows_newton, selection);
  }
  selection.thin_to(kMaxManifoldPoints);
  answer.count = selection.count();
  for (int slot = 0; slot < answer.count; ++slot) {
    Approach contact = selection[slot];
    if (is_swapped)
      contact = {-b.turned(contact.normal), b.placed(contact.b), b.placed(contact.a),
                 contact.separation};
    answer.points[slot] = {narrowed(contact.normal), narrowed(contact.a), narrowed(contact.b),
                           narrow(contact.separation)};
  }
}

}  // namespace KERNEL_NAMESPACE::convex
