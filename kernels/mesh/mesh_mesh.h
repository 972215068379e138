// Two meshes, or a mesh and the ground. Polyhedra first touch where a vertex meets a face, or where
// two ridges cross, so those are the contacts.
#pragma once

#include "kernels/mesh/ridges.h"

namespace KERNEL_NAMESPACE {

KERNEL_APART void collide_vertices_and_ridges(const MeshPair& pair, bool with_ridges,
                                              ContactBins& bins) {
  const auto is_near = [&](const Bounds& node, Mask lanes) {
    return is_near_node(pair, node, lanes);
  };
  search(pair.mover, pair.mover.vertices, pair.lanes, is_near,
         [&](const MeshVertex& vertex, Mask lanes) { collide_vertex(pair, vertex, lanes, bins); });
  if (!with_ridges) return;
  search(pair.mover, pair.mover.ridges, pair.lanes, is_near,
         [&](const MeshRidge& ridge, Mask lanes) { collide_ridge(pair, ridge, lanes, bins); });
}

// Fine meshes need little range, because some of their vertices are always near the rim of an
// overlap. While what is found is nearly as deep as the range, the search is repeated with more.
KERNEL_APART void collide_both_ways(const MeshHeader& a, const MeshHeader& b, const Pose& pose,
                                    Real scale, bool a_is_solid, bool b_is_solid, Mask lanes,
                                    ContactBins& bins) {
  const Real skin = a_is_solid || b_is_solid ? Real(0.0F) : 0.01F * scale;
  const Real wall = min(min(a.edge_length, b.edge_length), a.thickness + b.thickness);
  Real ridge_range = bins.reach() + skin;
  Real range = max(max(ridge_range, min(wall, 0.1F * scale)), 1e-3F * scale);
  while (any(lanes)) {
    const MeshPair forward = {a,           b,    pose,       false,      scale, range,
                              ridge_range, skin, a_is_solid, b_is_solid, lanes};
    const MeshPair backward = {b,           a,    inverse(pose), true,       scale, range,
                               ridge_range, skin, b_is_solid,    a_is_solid, lanes};
    const bool crosses_a = uses_field(forward) || !uses_field(backward);
    collide_vertices_and_ridges(forward, crosses_a, bins);
    collide_vertices_and_ridges(backward, !crosses_a, bins);
    const Real depth = -bins.deepest() - skin;
    lanes = lanes && depth > 0.4F * max(ridge_range, 0.01F * scale) && ridge_range < 0.5F * scale;
    ridge_range = min(max(3.0F * depth, 2.0F * ridge_range), 0.5F * scale);
    range = max(ridge_range, range);
  }
}

// Whether a mesh lies within a closed one, as in a room or a jar. It has that pose in the other's
// frame.
KERNEL_APART Mask lies_within(const MeshHeader& outer, const MeshHeader& inner, const Pose& pose,
                              Mask lanes) {
  if (outer.is_closed == 0) return false;
  const Bounds room = bounds_of(*records_of(outer, outer.triangles.nodes));
  const Bounds own = bounds_of(*records_of(inner, inner.triangles.nodes));
  const Vec3 point = to_outer(pose, in_every_lane(inner.inner_point));
  const Real size = length_squared(room.high - room.low);
  lanes = lanes && size > length_squared(own.high - own.low) && overlap(room, {point, point});
  if (!any(lanes)) return lanes;
  return lanes && nearest_triangle(outer, point, sqrt(size), 1.0F, lanes).offset.height < 0.0F;
}

// Mesh B has the given pose in the frame of A.
KERNEL void collide_meshes(const MeshHeader& a, const MeshHeader& b, const Pose& pose, Real scale,
                           Mask lanes, ContactBins& bins) {
  const Mask in_a = lies_within(a, b, pose, lanes);
  const Mask in_b = lies_within(b, a, inverse(pose), lanes);
  const bool closed[2] = {a.is_closed != 0, b.is_closed != 0};
  collide_both_ways(a, b, pose, scale, closed[0], closed[1], lanes && !in_a && !in_b, bins);
  collide_both_ways(a, b, pose, scale, false, closed[1], in_a, bins);
  collide_both_ways(a, b, pose, scale, closed[0], false, in_b, bins);
}

// The mesh has the given pose in the plane's frame.
KERNEL_APART void collide_plane_mesh(const MeshHeader& mesh, const Pose& pose, Mask lanes,
                                     ContactBins& bins) {
  const Vec3 up = transpose(pose.axes).column[2];
  search(
      mesh, mesh.vertices, lanes,
      [&](const Bounds& node, Mask) {
        const Vec3 lowest = min(scaled(node.low, up), scaled(node.high, up));
        return pose.origin.z + (lowest.x + lowest.y + lowest.z) <= bins.reach();
      },
      [&](const MeshVertex& vertex, Mask here) {
        const Vec3 point = to_outer(pose, in_every_lane(vertex.point));
        bins.offer(here, {{{point.x, point.y, 0.0F}, point, point.z}, unit_axis(2)});
      });
}

}  // namespace KERNEL_NAMESPACE
