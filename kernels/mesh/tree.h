// Searches of a mesh's bounding volume hierarchies, on the lanes.
#pragma once

#include "kernels/math/bounds.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Bounds bounds_of(const MeshNode& node) {
  return {in_every_lane(node.low), in_every_lane(node.high)};
}

KERNEL_INLINE Vec3 point_of(const MeshHeader& mesh, int index) {
  return in_every_lane(records_of(mesh, mesh.points)[index]);
}

KERNEL_INLINE Real squared_distance(const Bounds& box, const Vec3& point) {
  return length_squared(max(max(box.low - point, point - box.high), zero3()));
}

// Calls visit(item, lanes) for each item all of whose nodes pass test(bounds, lanes). The pack
// walks every node that some lane wants, but a lane sits out each subtree that it has refused.
template <class Item, class Test, class Visit>
KERNEL_INLINE void search(const MeshHeader& mesh, const MeshTree<Item>& tree, Mask lanes, Test test,
                          Visit visit) {
  const MeshNode* nodes = records_of(mesh, tree.nodes);
  const Item* items = records_of(mesh, tree.items);
  Real resume = select(lanes, 0.0F, kHuge);  // The node at which each lane joins in again.
  for (int index = 0; index < tree.nodes.count;) {
    const MeshNode& node = nodes[index];
    const Mask asks = resume <= to_real(index);
    const Mask enters = asks && test(bounds_of(node), asks);
    if (STEEL_SWEEP_LANES > 1) resume = select(asks && !enters, to_real(node.next), resume);
    index = any(enters) ? index + 1 : node.next;
    for (int item = 0; item < node.count && any(enters); ++item)
      visit(items[node.first + item], enters);
  }
}

// A box at any angle, for tests against nodes on its own three axes and on the mesh's.
struct OrientedBox {
  Pose pose;
  Vec3 half;
  Matrix spread;  // The axes, without their signs.
  Bounds bounds;
};

KERNEL_INLINE OrientedBox oriented_box(const Pose& pose, const Vec3& half, Real reach) {
  const Vec3 extent = abs(pose.axes) * half + splat(reach);
  return {pose, half + splat(reach), abs(pose.axes), {pose.origin - extent, pose.origin + extent}};
}

KERNEL_INLINE Mask may_overlap(const OrientedBox& box, const Bounds& node) {
  const Mask meets = overlap(box.bounds, node);
  if (!any(meets)) return meets;
  const Vec3 room = box.half + transpose_times(box.spread, (node.high - node.low) * 0.5F);
  const Vec3 centre = to_local(box.pose, midpoint(node.low, node.high));
  return meets && overlap({centre, centre}, {-room, room});
}

// Tests the triangle's plane, and the box's three axes.
KERNEL_INLINE Mask may_overlap(const OrientedBox& box, const MeshHeader& mesh,
                               const MeshTriangle& triangle) {
  const Vec3 normal = in_every_lane(triangle.normal);
  const Mask meets = abs(dot(point_of(mesh, triangle.corners[0]) - box.pose.origin, normal)) <=
                     dot(abs(transpose_times(box.pose.axes, normal)), box.half);
  if (!any(meets)) return meets;
  Bounds seen = empty_bounds();
  for (const int corner : triangle.corners) {
    const Vec3 local = to_local(box.pose, point_of(mesh, corner));
    seen = merge(seen, {local, local});
  }
  return meets && overlap(seen, {-box.half, box.half});
}

}  // namespace KERNEL_NAMESPACE
