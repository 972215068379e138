// Clips an edge to the part that faces another feature, in a contact's tangent plane.
#pragma once

#include "kernels/collision/polygon.h"
#include "kernels/math/interval.h"

namespace KERNEL_NAMESPACE {

// The points from + t·(to - from), for each t of the interval.
struct Stretch : Interval {
  Vec2 from, to;
};

KERNEL void keep_inside(Stretch& edge, const Polygon& face, Mask lanes) {
  for (int i = 0; i < face.longest() && any(lanes); ++i) {
    const Vec2 side = face.after(i) - face[i];
    keep_where_positive(edge, cross(side, edge.from - face[i]), cross(side, edge.to - edge.from),
                        lanes && face.has(i));
  }
}

// Keeps the part of `edge` that runs beside the edge from → to, within kSamePlace of their least
// distance. Edges that cross leave too short a part, and then nothing is kept.
KERNEL void keep_alongside(Stretch& edge, const Vec2& from, const Vec2& to, Mask lanes) {
  if (!any(lanes)) return;
  const Vec2 span = edge.to - edge.from;
  const Real first = dot(from - edge.from, span) / length_squared(span);
  const Real second = dot(to - edge.from, span) / length_squared(span);
  edge.low = select(lanes, max(min(first, second), edge.low), edge.low);
  edge.high = select(lanes, min(max(first, second), edge.high), edge.high);
  const Real shortest = min(0.5F * (edge.high - edge.low), kSliver / sqrt(length_squared(span)));

  const Vec2 along = (to - from) * (1.0F / sqrt(length_squared(to - from)));
  const Real offset = cross(along, edge.from - from);
  const Real slope = cross(along, span);
  const Real at_low = offset + slope * edge.low;
  const Real at_high = offset + slope * edge.high;
  const Real band =
      select(at_low * at_high > 0.0F, min(abs(at_low), abs(at_high)), 0.0F) + kSamePlace;
  keep_where_positive(edge, band + offset, slope, lanes);
  keep_where_positive(edge, band - offset, -slope, lanes);
  edge.high = select(lanes && edge.high - edge.low < shortest, -1.0F, edge.high);
}

KERNEL void add_ends(Polygon& footprint, const Stretch& edge, Mask lanes) {
  const Vec2 span = edge.to - edge.from;
  lanes = lanes && (edge.high - edge.low) * sqrt(length_squared(span)) > kSamePlace;
  footprint.push(lanes, edge.from + span * edge.low);
  footprint.push(lanes, edge.from + span * edge.high);
}

}  // namespace KERNEL_NAMESPACE
