// Two meshes, or a mesh and the ground. Polyhedra first touch where a vertex meets a face, or where
// two ridges cross, so those are the contacts.
#pragma once

#include "kernels/collision/reduction.h"
#include "kernels/mesh/distance.h"

namespace KERNEL_NAMESPACE {

// The vertices and ridges of the mesh `mover`, against the surface of the mesh `other`.
struct MeshPair {
  const MeshHeader& other;
  const MeshHeader& mover;
  Pose pose;        // Of the mover, in the other's frame.
  bool is_swapped;  // The bins are in the mover's frame, and the mover is their shape A.
  Real scale;       // m, the smaller radius
  Real range;       // m, how far from a point the other surface is looked for, on either side
  Real skin;  // m, kept between two open meshes, since neither has an inside to be pushed from
  Mask lanes;
};

// The point is on the mover, and the normal points out of the other mesh.
KERNEL_APART void offer_point(const MeshPair& pair, Mask lanes, const Vec3& point,
                              const Vec3& normal, Real distance, ContactBins& bins) {
  const Real separation = distance - pair.skin;
  const ContactPoint contact = {{point - normal * separation, point, separation}, normal};
  bins.offer(lanes, pair.is_swapped ? seen_from_b(pair.pose, contact) : contact);
}

KERNEL_INLINE bool has_field(const MeshHeader& mesh) { return mesh.grid.distances.count > 0; }

// Whether the other surface may be within range of a node of the mover.
KERNEL_APART Mask is_near_node(const MeshPair& pair, const Bounds& node, Mask lanes) {
  const Vec3 centre = to_outer(pair.pose, midpoint(node.low, node.high));
  const Vec3 half = (node.high - node.low) * 0.5F;
  if (has_field(pair.other))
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
  if (pair.other.is_closed != 0) return offset;
  const Real side =
      signed_like(1.0F, pair.mover.is_closed != 0 ? -dot(offset.normal, outward) : offset.height);
  return {offset.normal * side, offset.lateral, offset.height * side, offset.rank};
}

KERNEL_INLINE Mask faces_vertex(const MeshPair& pair, const Vec3& outward,
                                const TriangleOffset& offset) {
  return Mask(pair.mover.is_closed == 0) || dot(offset.normal, outward) < -0.05F;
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

// A vertex meets the nearest triangle that faces it. The nearest of all would not do: where equal
// boxes are stacked, that is the side of the box below, which gives no support.
KERNEL_APART void collide_vertex(const MeshPair& pair, const MeshVertex& vertex, Mask lanes,
                                 ContactBins& bins) {
  const Vec3 point = to_outer(pair.pose, in_every_lane(vertex.point));
  if (has_field(pair.other)) return offer_field_contact(pair, lanes, point, bins);
  const Vec3 outward = pair.pose.axes * in_every_lane(vertex.normal);
  const TriangleOffset nearest = turned_to_vertex(
      pair, outward, nearest_triangle(pair.other, point, pair.range, 1.0F, lanes).offset);
  const Real leeway = 2e-4F * pair.scale;
  const Real reach = bins.reach() + pair.skin;
  const Mask is_inside = nearest.height < 0.0F || nearest.rank <= square(leeway);
  lanes = lanes && is_found(nearest) && (is_inside || nearest.rank <= square(reach));
  if (!any(lanes)) return;
  TriangleOffset facing = nearest;
  if (const Mask looks_on = lanes && !faces_vertex(pair, outward, nearest); any(looks_on))
    facing =
        select(looks_on,
               nearest_facing(pair, point, outward, select(is_inside, pair.range, reach), looks_on),
               facing);
  lanes = lanes && is_found(facing);
  const Real lateral = sqrt(length_squared(facing.lateral));
  const Real distance = distance_of(facing);
  // A vertex behind a face may also be beyond a thin wall, or on the far side of its own.
  Mask is_sunk = lanes && facing.height < 0.0F && is_inside && lateral <= leeway - facing.height;
  if (pair.other.is_closed == 0 && any(is_sunk))
    is_sunk = has_pierced(pair, point, outward, facing, leeway, is_sunk);
  const Mask is_beside = !is_sunk && lateral > leeway;
  const Vec3 away = (facing.lateral + facing.normal * facing.height) * (1.0F / distance);
  offer_point(pair, lanes && (is_sunk || facing.height >= 0.0F), point,
              select(is_beside, away, facing.normal), select(is_beside, distance, facing.height),
              bins);
}

struct Ridge {
  Vec3 from, span;
  Vec3 wings[2];  // Unit, at right angles to the span and along the two faces.
};

KERNEL Ridge ridge_of(const MeshHeader& mesh, const MeshRidge& record) {
  Ridge ridge;
  ridge.from = point_of(mesh, record.ends[0]);
  ridge.span = point_of(mesh, record.ends[1]) - ridge.from;
  const Vec3 along = normalize(ridge.span);
  for (int side = 0; side < 2; ++side)
    ridge.wings[side] =
        normalize(tangential(point_of(mesh, record.wings[side]) - ridge.from, along));
  return ridge;
}

// Returns the sum of the faces' outward normals, or zero on an open mesh.
KERNEL_INLINE Vec3 outward_of(const MeshHeader& mesh, const Ridge& ridge) {
  if (mesh.is_closed == 0) return zero3();
  return cross(normalize(ridge.span), ridge.wings[0] - ridge.wings[1]) -
         (ridge.wings[0] + ridge.wings[1]);
}

// Whether both faces fall away from the plane through the ridge, to within 3°.
KERNEL_INLINE Mask is_foremost(const MeshHeader& mesh, const Ridge& ridge, const Vec3& direction) {
  return max(dot(ridge.wings[0], direction), dot(ridge.wings[1], direction)) <= 0.05F &&
         dot(outward_of(mesh, ridge), direction) >= 0.0F;
}

KERNEL_INLINE void collide_ridges(const MeshPair& pair, const Ridge& own, const MeshRidge& record,
                                  Mask lanes, ContactBins& bins) {
  const Vec3 from = point_of(pair.other, record.ends[0]);
  const Vec3 span = point_of(pair.other, record.ends[1]) - from;
  const Vec3 across = cross(span, own.span);
  const Real area = length_squared(across);
  const Vec3 apart = own.from - from;
  const Vec3 turned = cross(across, apart);
  // The nearest points are these shares of `area` along the other ridge and the mover's.
  const Real s = dot(turned, own.span);
  const Real t = dot(turned, span);
  lanes = lanes && min(s, t) >= 0.0F && max(s, t) <= area &&
          area > 1e-4F * length_squared(span) * length_squared(own.span);
  if (!any(lanes)) return;

  const Ridge other = ridge_of(pair.other, record);
  const bool has_sides = pair.other.is_closed != 0 || pair.mover.is_closed != 0;
  const Vec3 side = has_sides ? outward_of(pair.other, other) - outward_of(pair.mover, own) : apart;
  const Vec3 normal = across * (signed_like(1.0F, dot(across, side)) / sqrt(area));
  const Real distance = dot(normal, apart);
  // An overlap is not real if it is deeper than a wall, or than the way out past a ridge's end.
  const Real to_end = min(min(s, area - s) * sqrt(length_squared(span)),
                          min(t, area - t) * sqrt(length_squared(own.span))) /
                      area;
  const Real wall = pair.other.thickness + pair.mover.thickness;
  lanes = lanes && distance <= bins.reach() + pair.skin && -distance <= min(to_end, 0.5F * wall) &&
          is_foremost(pair.other, other, normal) && is_foremost(pair.mover, own, -normal);
  if (any(lanes))
    offer_point(pair, lanes, own.from + own.span * (t / area), normal, distance, bins);
}

// A field is sampled along the ridge, once in every two of its cells.
KERNEL_APART void collide_ridge(const MeshPair& pair, const MeshRidge& record, Mask lanes,
                                ContactBins& bins) {
  const Ridge local = ridge_of(pair.mover, record);
  const Matrix& axes = pair.pose.axes;
  const Ridge own = {to_outer(pair.pose, local.from),
                     axes * local.span,
                     {axes * local.wings[0], axes * local.wings[1]}};
  if (has_field(pair.other)) {
    constexpr float kMaxPieces = 512;
    const Real cells = sqrt(length_squared(local.span)) / (2.0F * pair.other.grid.spacing);
    const auto pieces = static_cast<int>(in_lane(min(cells + 1.0F, kMaxPieces), 0));
    for (int piece = 1; piece < pieces; ++piece)
      offer_field_contact(pair, lanes, own.from + own.span * (to_real(piece) / to_real(pieces)),
                          bins);
    return;
  }
  const Vec3 to = own.from + own.span;
  const Vec3 reach = splat(bins.reach() + pair.skin);
  const Bounds box = {min(own.from, to) - reach, max(own.from, to) + reach};
  search(
      pair.other, pair.other.ridges, lanes,
      [&](const Bounds& node, Mask) { return overlap(box, node); },
      [&](const MeshRidge& other, Mask here) { collide_ridges(pair, own, other, here, bins); });
}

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

// Mesh B has the given pose in the frame of A. Fine meshes need little range, because some of their
// vertices are always near the rim of an overlap.
KERNEL void collide_meshes(const MeshHeader& a, const MeshHeader& b, const Pose& pose, Real scale,
                           Mask lanes, ContactBins& bins) {
  const Real skin = a.is_closed == 0 && b.is_closed == 0 ? 0.01F * scale : Real(0.0F);
  const Real depth = min(min(a.edge_length, b.edge_length), a.thickness + b.thickness);
  const Real range = max(bins.reach() + skin, min(depth, 0.1F * scale));
  const bool crosses_a = has_field(a) || !has_field(b);
  collide_vertices_and_ridges({a, b, pose, false, scale, range, skin, lanes}, crosses_a, bins);
  collide_vertices_and_ridges({b, a, inverse(pose), true, scale, range, skin, lanes}, !crosses_a,
                              bins);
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
