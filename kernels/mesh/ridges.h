// The contacts of one mesh's ridges with another mesh.
#pragma once

#include "kernels/mesh/vertices.h"

namespace KERNEL_NAMESPACE {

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
KERNEL_INLINE Vec3 outward_of(bool is_solid, const Ridge& ridge) {
  if (!is_solid) return zero3();
  return cross(normalize(ridge.span), ridge.wings[0] - ridge.wings[1]) -
         (ridge.wings[0] + ridge.wings[1]);
}

// Whether both faces fall away from the plane through the ridge, to within 3°.
KERNEL_INLINE Mask is_foremost(bool is_solid, const Ridge& ridge, const Vec3& direction) {
  return max(dot(ridge.wings[0], direction), dot(ridge.wings[1], direction)) <= 0.05F &&
         dot(outward_of(is_solid, ridge), direction) >= 0.0F;
}

// Whether the point is in each mesh that is a solid, and within `radius` of its surface.
KERNEL_APART Mask is_in_both(const MeshPair& pair, const Vec3& point, Real radius, Mask lanes) {
  if (pair.other_is_solid)
    lanes = lanes && nearest_triangle(pair.other, point, radius, 1.0F, lanes).offset.height < 0.0F;
  if (!pair.mover_is_solid) return lanes;
  return lanes && nearest_triangle(pair.mover, to_local(pair.pose, point), radius, 1.0F, lanes)
                          .offset.height < 0.0F;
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
  const bool has_sides = pair.other_is_solid || pair.mover_is_solid;
  const Vec3 side =
      has_sides ? outward_of(pair.other_is_solid, other) - outward_of(pair.mover_is_solid, own)
                : apart;
  const Vec3 normal = across * (signed_like(1.0F, dot(across, side)) / sqrt(area));
  const Real distance = dot(normal, apart);
  // An overlap is not real if it is deeper than the way out past a ridge's end.
  const Real to_end = min(min(s, area - s) * sqrt(length_squared(span)),
                          min(t, area - t) * sqrt(length_squared(own.span))) /
                      area;
  lanes = lanes && distance <= bins.reach() + pair.skin && -distance <= min(to_end, pair.range) &&
          is_foremost(pair.other_is_solid, other, normal) &&
          is_foremost(pair.mover_is_solid, own, -normal);
  const Vec3 point = own.from + own.span * (t / area);
  // Nor is it if the ridges are on the far sides of two thin walls.
  const Mask is_deep = lanes && distance < -0.5F * (pair.other.thickness + pair.mover.thickness);
  if (any(is_deep))
    lanes = lanes &&
            (!is_deep || is_in_both(pair, point - normal * (0.5F * distance), -distance, is_deep));
  if (any(lanes)) offer_point(pair, lanes, point, normal, distance, bins);
}

// A long ridge may run deep through the other mesh, far from any vertex or ridge of either. Then
// the middle of the first stretch that is inside gets a contact.
KERNEL_APART void collide_buried_ridge(const MeshPair& pair, const Ridge& own, Mask lanes,
                                       ContactBins& bins) {
  const Vec3 to = own.from + own.span;
  const Bounds box = {min(own.from, to), max(own.from, to)};
  Real enters = kHuge;
  Real leaves = kHuge;
  search(
      pair.other, pair.other.triangles, lanes,
      [&](const Bounds& node, Mask) { return overlap(box, node); },
      [&](const MeshTriangle& triangle, Mask here) {
        const Real first = height_over(pair.other, triangle, own.from);
        const Real last = height_over(pair.other, triangle, to);
        here = here && first * last < 0.0F && max(abs(first), abs(last)) > 0.4F * pair.range;
        if (!any(here)) return;
        const Real share = first / (first - last);
        here = here &&
               length_squared(
                   offset_from(pair.other, triangle, own.from + own.span * share).lateral) == 0.0F;
        enters = select(here && first > 0.0F, min(share, enters), enters);
        leaves = select(here && first < 0.0F, min(share, leaves), leaves);
      });
  lanes = lanes && min(enters, leaves) < kHuge;
  if (!any(lanes)) return;
  const Vec3 outward = unit_or(outward_of(pair.mover_is_solid, own), zero3());
  const auto collide_at = [&](Real share) {
    const Vec3 point = own.from + own.span * share;
    const Mask is_deep =
        lanes &&
        !is_found(nearest_triangle(pair.other, point, 0.4F * pair.range, 0.0F, lanes).offset);
    if (any(is_deep))
      collide_point(pair, point, outward, min(sqrt(length_squared(own.span)), pair.scale), is_deep,
                    bins);
  };
  if (pair.other_is_solid)
    return collide_at(
        select(leaves < enters, 0.0F, select(leaves < kHuge, 0.5F * (enters + leaves), 1.0F)));
  collide_at(0.0F);
  collide_at(1.0F);
}

// A field is sampled along the ridge, once in every two of its cells.
KERNEL_APART void collide_ridge(const MeshPair& pair, const MeshRidge& record, Mask lanes,
                                ContactBins& bins) {
  const Ridge local = ridge_of(pair.mover, record);
  const Matrix& axes = pair.pose.axes;
  const Ridge own = {to_outer(pair.pose, local.from),
                     axes * local.span,
                     {axes * local.wings[0], axes * local.wings[1]}};
  if (uses_field(pair)) {
    constexpr float kMaxPieces = 512;
    const Real cells = sqrt(length_squared(local.span)) / (2.0F * pair.other.grid.spacing);
    const auto pieces = static_cast<int>(in_lane(min(cells + 1.0F, kMaxPieces), 0));
    for (int piece = 1; piece < pieces; ++piece)
      offer_field_contact(pair, lanes, own.from + own.span * (to_real(piece) / to_real(pieces)),
                          bins);
    return;
  }
  if (const Mask is_long = lanes && length_squared(own.span) > square(pair.range); any(is_long))
    collide_buried_ridge(pair, own, is_long, bins);
  const Vec3 to = own.from + own.span;
  const Vec3 reach = splat(pair.ridge_range);
  const Bounds box = {min(own.from, to) - reach, max(own.from, to) + reach};
  search(
      pair.other, pair.other.ridges, lanes,
      [&](const Bounds& node, Mask) { return overlap(box, node); },
      [&](const MeshRidge& other, Mask here) { collide_ridges(pair, own, other, here, bins); });
}

}  // namespace KERNEL_NAMESPACE
