// Convex, counter-clockwise polygons in a contact's tangent plane.
#pragma once

#include "kernels/math/lane_list.h"
#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

// Two quadrilaterals intersect in at most eight vertices. The other four entries are for the
// near-duplicates that rounding along a shared edge can add.
using Polygon = LaneList<Vec2, 12>;

constexpr float kSamePlace = 1e-5F;   // m
constexpr float kSliver = 3.162e-3F;  // m, the longest side that is not worth two contacts

// Appends to `kept` the part of `polygon` on the left of from → to (Sutherland-Hodgman). A vertex
// on the line comes back as a crossing, which decides where an aligned box's outline starts.
KERNEL void clip_by_edge(const Polygon& polygon, const Vec2& from, const Vec2& to, Mask cuts,
                         Polygon& kept) {
  const Vec2 edge = to - from;
  const int longest = polygon.longest();
  if (longest == 0) return;
  Mask has = polygon.has(0);
  Vec2 here = polygon[0];
  Real here_side = cross(edge, here - from);
  Polygon::Appender appender(kept);
  for (int i = 0; i < longest; ++i) {
    const Vec2 next = polygon.after(i);
    const Real next_side = cross(edge, next - from);
    appender.push(has && (here_side > 0.0F || !cuts), here);
    const Mask crosses =
        cuts && has && min(here_side, next_side) <= 0.0F && max(here_side, next_side) > 0.0F;
    if (any(crosses))
      appender.push(crosses, here + (next - here) * (here_side / (here_side - next_side)));
    has = polygon.has(i + 1);
    here = next;
    here_side = next_side;
  }
  appender.finish();
}

KERNEL Polygon clip(const Polygon& subject, const Polygon& window) {
  Polygon stages[2];
  const Polygon* current = &subject;
  for (int i = 0; i < window.longest(); ++i) {
    Polygon& next = stages[i % 2];
    next.clear();
    clip_by_edge(*current, window[i], window.after(i), window.has(i), next);
    current = &next;
  }
  return *current;
}

// Returns the area over the longer extent along the axes: about the width, for a thin rectangle.
KERNEL Real width_of(const Polygon& polygon) {
  Real area = 0.0F;
  Vec2 reach = zero2();
  for (int i = 0; i < polygon.longest(); ++i) {
    const Vec2 side = select(polygon.has(i), polygon.after(i) - polygon[i], zero2());
    area += select(polygon.has(i), cross(polygon[i], side), 0.0F);
    reach = reach + Vec2{abs(side.x), abs(side.y)};
  }
  // `area` is twice the area and `reach` twice the extents, so the factors cancel.
  return abs(area) / max(reach.x, reach.y);
}

// Drops each vertex that lies within `distance` of the one kept before it.
KERNEL Polygon merge_close_vertices(const Polygon& polygon, Real distance) {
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

// Intersects two faces. Merging vertices removes slivers, but never joins the two sides of a thin
// face. The result is empty if fewer than two vertices remain.
KERNEL Polygon overlap_of_faces(const Polygon& window, const Polygon& subject) {
  const Real merge = clamp(0.5F * min(width_of(window), width_of(subject)), kSamePlace, kSliver);
  Polygon overlap = merge_close_vertices(clip(subject, window), merge);
  overlap.pop(overlap.size() == 1.0F);
  return overlap;
}

// Faces that only abut, as at a flush seam, overlap in Newton by its rounding errors, and so meet
// at both ends of the side that they share. Appends those ends in the lanes that have both faces.
KERNEL void add_shared_side(Polygon& footprint, const Polygon& window, const Polygon& subject) {
  const Vec2 apart = (window[0] + window[2]) - (subject[0] + subject[2]);
  const Vec2 nudge = {signed_like(kSamePlace, apart.x), signed_like(kSamePlace, apart.y)};
  Polygon nudged;
  for (int i = 0; i < subject.longest(); ++i) nudged.push(subject.has(i), subject[i] + nudge);
  const Polygon side = overlap_of_faces(window, nudged);
  for (int i = 0; i < side.longest(); ++i) footprint.push(side.has(i), side[i]);
}

struct BestVertex {
  Real score, index;
};

// A candidate must win by 0.1%, so that rounding does not choose among equals.
KERNEL_INLINE Mask keep_if_better(BestVertex& best, Mask lanes, Real score, Real index) {
  constexpr float kWinningRatio = 1.001F;
  const Mask wins = lanes && score > best.score * kWinningRatio;
  best = {select(wins, score, best.score), select(wins, index, best.index)};
  return wins;
}

// Returns the index of the vertex farthest left of a line, or `default_value` if none is left of
// it.
KERNEL Real farthest_left(const Polygon& polygon, const Vec2& origin, const Vec2& line,
                          Real default_value) {
  BestVertex best = {0.0F, default_value};
  for (int i = 0; i < polygon.longest(); ++i)
    keep_if_better(best, polygon.has(i), cross(line, polygon[i] - origin), to_real(i));
  return best.index;
}

// Reduces more than four vertices to the two farthest apart and the farthest on each side of their
// line. The two farthest apart are an end of some side and the vertex opposite that side. Steel
// lists the four clockwise from that end; without `clockwise` they stay counter-clockwise.
KERNEL Polygon keep_four_vertices(const Polygon& polygon, bool clockwise) {
  BestVertex start = {length_squared(polygon[1] - polygon[0]), 0.0F};
  Real end = 1.0F;
  for (int i = 0; i < polygon.longest(); ++i) {
    const Vec2 side = polygon.after(i) - polygon[i];
    BestVertex opposite = {0.0F, 0.0F};
    Vec2 far = polygon[0];
    Real place = 0.0F;
    for (int j = 0; j < polygon.longest(); ++j, place += 1.0F) {
      const Real height =
          select(polygon.size() > place, cross(side, polygon[j] - polygon[i]), 0.0F);
      const Mask higher = height > opposite.score;
      opposite = {max(height, opposite.score), select(higher, place, opposite.index)};
      far = select(higher, polygon[j], far);
    }
    const Real next = select(polygon.has(i + 1), to_real(i + 1), 0.0F);
    Mask wins = keep_if_better(start, polygon.has(i), length_squared(far - polygon[i]), to_real(i));
    wins =
        keep_if_better(start, polygon.has(i), length_squared(far - polygon.after(i)), next) || wins;
    end = select(wins, opposite.index, end);
  }
  const Vec2 origin = polygon.at(start.index);
  const Vec2 line = (polygon.at(end) - origin) * (clockwise ? 1.0F : -1.0F);
  const Real chosen[4] = {start.index, farthest_left(polygon, origin, line, start.index), end,
                          farthest_left(polygon, origin, line * -1.0F, start.index)};
  Polygon kept;
  for (int i = 0; i < 4; ++i) {
    const Mask is_new = i == 0 || chosen[i] != start.index;
    kept.push(select(polygon.has(4), one_if(is_new), one_if(polygon.has(i))) > 0.0F,
              select(polygon.has(4), polygon.at(chosen[i]), polygon[i]));
  }
  return kept;
}

// Reorders a polygon of three or more vertices to start at the lowest one along `direction`.
KERNEL Polygon start_at_least(const Polygon& polygon, const Vec2& direction) {
  Real index = 0.0F;
  Real least = kHuge;
  for (int i = 0; i < polygon.longest(); ++i) {
    const Real along = dot(polygon[i], direction);
    const Mask lower = polygon.has(2) && polygon.has(i) && along < least;
    least = select(lower, along, least);
    index = select(lower, to_real(i), index);
  }
  Polygon reordered;
  for (int i = 0; i < polygon.longest(); ++i) {
    reordered.push(polygon.has(i), polygon.at(index));
    index = select(index + 1.0F < polygon.size(), index + 1.0F, 0.0F);
  }
  return reordered;
}

}  // namespace KERNEL_NAMESPACE
