// Convex, counter-clockwise polygons in a contact's tangent plane.
#pragma once

#include "kernels/math/lane_list.h"
#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

// Two quadrilaterals meet in at most eight vertices. Rounding along a shared edge can add
// near-duplicates, for which the rest is room.
using Polygon = LaneList<Vec2, 12>;

// Appends to `kept` the part of `polygon` on the left of from → to (Sutherland-Hodgman).
KERNEL void clip_by_edge(const Polygon& polygon, const Vec2& from, const Vec2& to, Polygon& kept) {
  const Vec2 edge = to - from;
  for (int i = 0; i < polygon.longest(); ++i) {
    const Vec2 here = polygon[i];
    const Vec2 next = polygon.after(i);
    const Real here_side = cross(edge, here - from);
    const Real next_side = cross(edge, next - from);
    kept.push(polygon.has(i) && here_side >= 0.0F, here);
    const Mask crosses =
        polygon.has(i) && min(here_side, next_side) < 0.0F && max(here_side, next_side) > 0.0F;
    if (any(crosses))
      kept.push(crosses, here + (next - here) * (here_side / (here_side - next_side)));
  }
}

KERNEL Polygon clip(const Polygon& subject, const Polygon& window) {
  Polygon stages[2];
  const Polygon* current = &subject;
  for (int i = 0; i < window.longest(); ++i) {
    // A lane whose window has fewer edges clips by a point, which keeps everything.
    const Vec2 from = select(window.has(i), window[i], zero2());
    const Vec2 to = select(window.has(i), window.after(i), zero2());
    Polygon& next = stages[i % 2];
    next.clear();
    clip_by_edge(*current, from, to, next);
    current = &next;
  }
  return *current;
}

// Drops each vertex that lies within `distance` of the one kept before it.
KERNEL Polygon merge_close_vertices(const Polygon& polygon, float distance) {
  Polygon merged;
  if (polygon.longest() == 0) return merged;
  Vec2 last = polygon[0];
  merged.push(polygon.has(0), last);
  for (int i = 1; i < polygon.longest(); ++i) {
    const Mask keep = polygon.has(i) && length_squared(polygon[i] - last) >= distance * distance;
    merged.push(keep, polygon[i]);
    last = select(keep, polygon[i], last);
  }
  merged.pop(merged.has(1) && length_squared(last - polygon[0]) < distance * distance);
  return merged;
}

// Of more than four vertices, keeps the two farthest apart and the farthest on each side of their
// line. A candidate must win by 0.1%, so that rounding does not choose among equals.
KERNEL Polygon keep_four_vertices(const Polygon& polygon) {
  constexpr float kWinningRatio = 1.001F;
  struct Choice {
    Real score, index;
  };
  const auto contest = [](Choice& best, Mask lanes, Real score, int index) {
    const Mask wins = lanes && score > best.score * kWinningRatio;
    best = {select(wins, score, best.score), select(wins, to_real(index), best.index)};
    return wins;
  };

  Choice end = {0.0F, 0.0F};
  Real start = 0.0F;
  for (int i = 0; i < polygon.longest(); ++i) {
    for (int j = i + 1; j < polygon.longest(); ++j) {
      const Mask wins = contest(end, polygon.has(j), length_squared(polygon[j] - polygon[i]), j);
      start = select(wins, to_real(i), start);
    }
  }
  const Vec2 origin = polygon.at(start);
  const Vec2 line = polygon.at(end.index) - origin;
  Choice left = {0.0F, start};
  Choice right = {0.0F, start};
  for (int i = 0; i < polygon.longest(); ++i) {
    const Real side = cross(line, polygon[i] - origin);
    contest(left, polygon.has(i), side, i);
    contest(right, polygon.has(i), -side, i);
  }

  Polygon kept;
  for (int i = 0; i < polygon.longest(); ++i) {
    const Real index = to_real(i);
    const Mask chosen =
        index == start || index == end.index || index == left.index || index == right.index;
    kept.push(polygon.has(i) && (chosen || !polygon.has(4)), polygon[i]);
  }
  return kept;
}

// With three or more vertices, starts the polygon at the one least along `direction`.
KERNEL Polygon start_at_least(const Polygon& polygon, const Vec2& direction) {
  Real index = 0.0F;
  Real least = kHuge;
  for (int i = 0; i < polygon.longest(); ++i) {
    const Real along = dot(polygon[i], direction);
    const Mask lower = polygon.has(2) && polygon.has(i) && along < least;
    least = select(lower, along, least);
    index = select(lower, to_real(i), index);
  }
  Polygon turned;
  for (int i = 0; i < polygon.longest(); ++i) {
    turned.push(polygon.has(i), polygon.at(index));
    index = select(index + 1.0F < polygon.size(), index + 1.0F, 0.0F);
  }
  return turned;
}

}  // namespace KERNEL_NAMESPACE
