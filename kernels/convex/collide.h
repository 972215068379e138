// The contacts of one pair in one world. See Backend::collide_convex.
#pragma once

#include "kernels/convex/mesh.h"

namespace KERNEL_NAMESPACE::convex {

KERNEL_INLINE Solid solid_of(const ConvexSide& side, const Placement& pose) {
  return {side.type, widened(side.size), widen(side.radius), view_of(side.mesh), pose, {}};
}

// Distant solids get only their nearest points, which take one row.
KERNEL void collide_solids(const Solid& a, const Solid& b, double reach, Selection& selection) {
  const Approach approach = find_approach(a, b, reach);
  if (!(approach.separation <= reach)) return;
  if (a.type == ShapeType::kPlane || approach.separation < lesser(a.radius, b.radius))
    for_each_footprint_point(a, b, approach.normal,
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
  const Point travel = is_swapped ? -b.unturned(widened(task.travel)) : widened(task.travel);
  has_mesh ? collide_mesh(first.hull, second, reach, travel, selection)
           : collide_solids(first, second, reach, selection);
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
