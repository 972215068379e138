// The contacts of one mesh's vertices with another's faces.
#pragma once

#include "kernels/collision/reduction.h"
#include "kernels/mesh/distance.h"

namespace KERNEL_NAMESPACE {

// The vertices and ridges of the mesh `mover`, against the surface of the mesh `other`.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, on the stack.
struct MeshPair {
  const MeshHeader& other;
  const MeshHeader& mover;
  Pose pose;         // Of the mover, in the other's frame.
  bool is_swapped;   // The bins are in the mover's frame, and the mover is their shape A.
  Real scale;        // m, the smaller radius
  Real range;        // m, how far from a point the other surface is looked for, on either side
  Real ridge_range;  // m, likewise from a ridge
  Real skin;  // m, kept between two open meshes, since neither has an inside to be pushed from
  // Whether each is a solid. A closed mesh is not, for one that lies within it.
  bool other_is_solid, mover_is_solid;
  Mask lanes;
};

// The point is on the mover, and the normal points out of the other mesh.
KERNEL_APART void offer_point(const MeshPair& pair, Mask lanes, const Vec3& point,
                              const Vec3& normal, Real distance, ContactBins& bins) {
  const Real separation = distance - pair.skin;
  const ContactPoint contact = {{point - normal * separation, point, separation}, normal};
  bins.offer(lanes, pair.is_swapped ? seen_from_b(pair.pose, contact) : contact);
}

KERNEL_INLINE bool uses_field(const MeshPair& pair) {
  return pair.other_is_solid && pair.other.grid.distances.count > 0;
}

// Whether the other surface may be within range of a node of the mover.
KERNEL_APART Mask is_near_node(const MeshPair& pair, const Bounds& node, Mask lanes) {
  const Vec3 centre = to_outer(pair.pose, midpoint(node.low, node.high));
  const Vec3 half = (node.high - node.low) * 0.5F;
  if (uses_field(pair))
    return sample_field(pair.other, centre).distance <
           sqrt(length_squared(half)) + pair.range + pair.other.grid.spacing;
  const OrientedBox box = oriented_box({centre, pair.pose.axes}, half, pair.range);
  Mask found = false;
  search(
      pair.other, pair.other.triangles, lanes,
      [&](const Bounds& other, Mask asks) {
        return any(asks && !found) ? may_overlap(box, other) : Mask(false);
      },
      [&](const MeshTriangle& triangle, Mask here) {
        found = found || (here && may_overlap(box, pair.other, triangle));
      });
  return found;
}

KERNEL_INLINE void offer_field_contact(const MeshPair& pair, Mask lanes, const Vec3& point,
                                       ContactBins& bins) {
  const FieldSample sample = sample_field(pair.other, point);
  lanes = lanes && sample.distance <= bins.reach();
  if (any(lanes)) offer_point(pair, lanes, point, sample.normal, sample.distance, bins);
}

// An open mesh turns to the vertex whichever of its sides faces it.
KERNEL_INLINE TriangleOffset turned_to_vertex(const MeshPair& pair, const Vec3& outward,
                                              const TriangleOffset& offset) {
  if (pair.other_is_solid) return offset;
  const Real side =
      signed_like(1.0F, pair.mover_is_solid ? -dot(offset.normal, outward) : offset.height);
  return {offset.normal * side, offset.lateral, offset.height * side, offset.rank};
}

KERNEL_INLINE Mask faces_vertex(const MeshPair& pair, const Vec3& outward,
                                const TriangleOffset& offset) {
  return Mask(!pair.mover_is_solid) || dot(offset.normal, outward) < -0.05F;
}

KERNEL_APART TriangleOffset nearest_facing(const MeshPair& pair, const Vec3& point,
                                           const Vec3& outward, Real range, Mask lanes) {
  TriangleOffset facing = beyond(range);
  for_each_near_triangle(pair.other, point, facing.rank, lanes,
                         [&](const MeshTriangle&, Mask here, const TriangleOffset& offset) {
                           const TriangleOffset turned = turned_to_vertex(pair, outward, offset);
                           facing =
                               select(here && faces_vertex(pair, outward, turned), turned, facing);
                         });
  return facing;
}

// A vertex has gone through an open mesh if, on the way back along its normal, it meets that mesh
// before it leaves its own.
KERNEL_APART Mask has_pierced(const MeshPair& pair, const Vec3& point, const Vec3& outward,
                              const TriangleOffset& facing, Real leeway, Mask lanes) {
  const Real depth = -facing.height;
  const Vec3 crossing = point + outward * (depth / dot(facing.normal, outward));
  const Mask is_deep = lanes && depth > leeway;
  if (!any(is_deep)) return lanes;
  const Mask meets =
      is_found(nearest_triangle(pair.other, crossing, 0.1F * depth + leeway, 0.0F, is_deep).offset);
  const TriangleOffset own =
      nearest_triangle(pair.mover, to_local(pair.pose, crossing), 20.0F * depth, 1.0F, meets)
          .offset;
  return lanes && (!is_deep || (meets && own.height < 0.0F));
}

// A point of the mover meets the nearest triangle that faces it. The nearest of all would not do:
// where equal boxes are stacked, that is the side of the box below, which gives no support. If the
// two sides coincide in that way, the triangle that faces the point may be at any depth.
KERNEL_APART void collide_point(const MeshPair& pair, const Vec3& point, const Vec3& outward,
                                Real range, Mask lanes, ContactBins& bins) {
  const TriangleOffset nearest = turned_to_vertex(
      pair, outward, nearest_triangle(pair.other, point, range, 1.0F, lanes).offset);
  const Real leeway = 2e-4F * pair.scale;
  const Real reach = bins.reach() + pair.skin;
  const Mask is_on = nearest.rank <= square(leeway);
  const Mask is_inside = nearest.height < 0.0F || is_on;
  lanes = lanes && is_found(nearest) && (is_inside || nearest.rank <= square(reach));
  if (!any(lanes)) return;
  TriangleOffset facing = nearest;
  if (const Mask looks_on = lanes && !faces_vertex(pair, outward, nearest); any(looks_on)) {
    const Mask coincides = is_on && dot(nearest.normal, outward) > 0.05F;
    const Real radius = select(coincides, pair.scale, select(is_inside, range, reach));
    const TriangleOffset found = nearest_facing(pair, point, outward, radius, looks_on);
    const Mask is_buried = Mask(pair.other_is_solid) && nearest.height < -0.4F * pair.range;
    facing = select(looks_on && (is_found(found) || !is_buried), found, facing);
  }
  lanes = lanes && is_found(facing);
  const Real lateral = sqrt(length_squared(facing.lateral));
  const Real distance = distance_of(facing);
  // A point behind a face may also be beyond a thin wall, or on the far side of its own.
  Mask is_sunk = lanes && facing.height < 0.0F && is_inside && lateral <= leeway - facing.height;
  if (!pair.other_is_solid && any(is_sunk))
    is_sunk = has_pierced(pair, point, outward, facing, leeway, is_sunk);
  const Mask is_beside = !is_sunk && lateral > leeway;
  const Vec3 away = (facing.lateral + facing.normal * facing.height) * (1.0F / distance);
  offer_point(pair, lanes && (is_sunk || facing.height >= 0.0F), point,
              select(is_beside, away, facing.normal), select(is_beside, distance, facing.height),
              bins);
}

KERNEL_INLINE void collide_vertex(const MeshPair& pair, const MeshVertex& vertex, Mask lanes,
                                  ContactBins& bins) {
  const Vec3 point = to_outer(pair.pose, in_every_lane(vertex.point));
  if (uses_field(pair)) return offer_field_contact(pair, lanes, point, bins);
  collide_point(pair, point, pair.pose.axes * in_every_lane(vertex.normal), pair.range, lanes,
                bins);
}

}  // namespace KERNEL_NAMESPACE
