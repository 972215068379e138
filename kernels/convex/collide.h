// The contacts of one pair in one world. See Backend::collide_convex.
#pragma once

#include "kernels/convex/mesh.h"

namespace KERNEL_NAMESPACE::convex {

KERNEL_INLINE Solid solid_of(const ConvexSide& side, const Placement& place) {
  return {side.type, widened(side.size), widen(side.radius), view_of(side.mesh), place, {}};
}

// From afar the nearest points will do, and take one row.
KERNEL void collide_solids(const Solid& a, const Solid& b, double reach, Selection& selection) {
  const Approach approach = find_approach(a, b, reach);
  if (!(approach.separation <= reach)) return;
  if (a.type == ShapeType::kPlane || approach.separation < lesser(a.radius, b.radius))
    for_each_bearing(a, b, approach.normal,
                     [&](const Approach& bearing) { selection.offer(bearing); });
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
  has_mesh ? collide_mesh(first.hull, second, reach, selection)
           : collide_solids(first, second, reach, selection);
  selection.thin_to(kMaxManifoldPoints);
  answer.count = selection.count();
  for (int slot = 0; slot < answer.count; ++slot) {
    Approach own = selection[slot];
    if (is_swapped) own = {-b.turned(own.normal), b.placed(own.b), b.placed(own.a), own.separation};
    answer.points[slot] = {narrowed(own.normal), narrowed(own.a), narrowed(own.b),
                           narrow(own.separation)};
  }
}

}  // namespace KERNEL_NAMESPACE::convex
