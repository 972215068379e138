// The contact polygon (footprint) of two solids. Each has a supporting face or edge, and one of
// these is clipped to the other as seen along the normal.
#pragma once

#include "kernels/convex/solid.h"

namespace KERNEL_NAMESPACE::convex {

// A face's corners in order, an edge's two ends, or nothing where the surface curves both ways.
struct Outline {
  static constexpr int kCapacity = 2 * kMaxFaceCorners + 4;

  Point points[kCapacity];
  int count = 0;
  Point normal = {0, 0, 1};  // Used only for a face.
  double offset = 0;         // The face's plane is normal·x = offset.

  KERNEL_INLINE void add(const Point& point) {
    if (count < kCapacity) points[count++] = point;
  }
};

// Adds a disc as an octagon that is fixed in the body, so that a disc at rest keeps its points.
KERNEL void add_disc(Outline& outline, double radius, double height) {
  constexpr double kDiagonal = 0.7071067811865476;
  Point corner = {radius, 0, height};
  for (int side = 0; side < 8; ++side) {
    outline.add(corner);
    corner = {kDiagonal * (corner.x - corner.y), kDiagonal * (corner.x + corner.y), height};
  }
  outline.normal = {0, 0, signed_as(1, height)};
}

KERNEL void add_box_face(Outline& outline, const Point& half, const Point& d) {
  const bool is_x = size_of(d.x) >= greater(size_of(d.y), size_of(d.z));
  const bool is_y = !is_x && size_of(d.y) >= size_of(d.z);
  const Point n = outline.normal = {is_x ? signed_as(1, d.x) : 0, is_y ? signed_as(1, d.y) : 0,
                                    is_x || is_y ? 0 : signed_as(1, d.z)};
  const Point u = {n.z, n.x, n.y};
  const Point v = {n.y, n.z, n.x};
  const Point corners[4] = {n + u + v, n - u + v, n - u - v, n + u - v};
  for (const Point& c : corners) outline.add({c.x * half.x, c.y * half.y, c.z * half.z});
}

KERNEL void add_hull_face(Outline& outline, const MeshView& hull, const Point& d) {
  const HullFace* best = hull.faces;
  for (int face = 1; face < hull.counts.faces; ++face) {
    if (dot(widened(hull.faces[face].normal), d) > dot(widened(best->normal), d))
      best = hull.faces + face;
  }
  for (int corner = 0; corner < best->count; ++corner)
    outline.add(widened(hull.points[best->corners[corner]]));
  outline.normal = widened(best->normal);
}

// The part of the core that faces most nearly along `direction`.
KERNEL_APART void find_outline(const Solid& solid, const Point& direction, Outline& outline) {
  const Point d = solid.place.unturned(direction);
  const Point& s = solid.size;
  const Point outward = on_rim(1, 0, d);
  const auto add_edge = [&](const Point& from, const Point& to) {
    outline.add(from);
    outline.add(to);
  };
  if (solid.type == ShapeType::kBox) add_box_face(outline, s, d);
  if (solid.type == ShapeType::kHull) add_hull_face(outline, solid.hull, d);
  if (solid.type == ShapeType::kCapsule) add_edge({0, 0, s.y}, {0, 0, -s.y});
  if (solid.type == ShapeType::kCylinder)
    size_of(d.z) > dot(outward, d) ? add_disc(outline, s.x, signed_as(s.y, d.z))
                                   : add_edge(on_rim(s.x, s.y, d), on_rim(s.x, -s.y, d));
  if (solid.type == ShapeType::kCone) {
    const Point slope = unit_or(outward * (2 * s.y) + Point{0, 0, s.x}, outward);
    -d.z > dot(slope, d) ? add_disc(outline, s.x, -s.y)
                         : add_edge({0, 0, s.y}, on_rim(s.x, -s.y, d));
  }
  if (solid.type == ShapeType::kMesh) {
    for (const Point& corner : solid.corners) outline.add(corner);
    const Point normal =
        unit_or(cross(solid.corners[1] - solid.corners[0], solid.corners[2] - solid.corners[0]), d);
    outline.normal = dot(normal, d) < 0 ? -normal : normal;
  }
  outline.normal = solid.place.turned(outline.normal);
  for (int index = 0; index < outline.count; ++index) {
    outline.points[index] = solid.place.placed(outline.points[index]);
    const double offset = dot(outline.normal, outline.points[index]);
    outline.offset = index == 0 ? offset : greater(offset, outline.offset);
  }
}

// Keeps the part on the side of a plane that `inward` points to.
KERNEL void cut(Outline& outline, const Point& through, const Point& inward) {
  const Outline whole = outline;
  outline.count = 0;
  for (int index = 0; index < whole.count; ++index) {
    const Point& here = whole.points[index];
    const Point& next = whole.points[(index + 1) % whole.count];
    const double here_side = dot(here - through, inward);
    const double next_side = dot(next - through, inward);
    if (here_side >= 0) outline.add(here);
    const bool comes_back = whole.count == 2 && index == 1;
    if ((here_side < 0) != (next_side < 0) && !comes_back)
      outline.add(here + (next - here) * (here_side / (here_side - next_side)));
  }
}

// Keeps the part of `subject` that lies over `window` if that is a face, or beside it if an edge.
KERNEL_APART void clip_to(const Outline& window, const Point& normal, Outline& subject) {
  const Point* p = window.points;
  if (window.count == 2) {
    const Point span = p[1] - p[0];
    const Point along = span - normal * dot(span, normal);
    cut(subject, p[0], along);
    return cut(subject, p[1], -along);
  }
  const double winding = dot(cross(p[1] - p[0], p[2] - p[0]), normal);
  for (int side = 0; side < window.count && subject.count > 0; ++side)
    cut(subject, p[side],
        cross(normal, p[(side + 1) % window.count] - p[side]) * signed_as(1, winding));
}

// Returns the distance along `normal` from `point` to the window.
KERNEL_INLINE double rise_to(const Outline& window, const Point& point, const Point& normal) {
  if (window.count != 2)
    return (window.offset - dot(window.normal, point)) / dot(window.normal, normal);
  const Point span = window.points[1] - window.points[0];
  const Point along = span - normal * dot(span, normal);
  return dot(
      window.points[0] + span * (dot(point - window.points[0], along) / dot(along, along)) - point,
      normal);
}

// Two edges have more than a point in common only if they lie side by side.
KERNEL_INLINE bool run_together(const Outline& a, const Outline& b, const Point& normal) {
  constexpr double kMaxSine = 0.035;
  const Point first = a.points[1] - a.points[0];
  const Point second = b.points[1] - b.points[0];
  const double sizes = length(cross(first, normal)) * length(cross(second, normal));
  return sizes > 0.5 * length(first) * length(second) &&
         size_of(dot(cross(first, second), normal)) <= kMaxSine * sizes;
}

// Calls found(approach) for each corner of the footprint.
template <class Found>
KERNEL_INLINE void for_each_footprint_point(const Solid& a, const Solid& b, const Point& normal,
                                            bool follows_newton, Found found) {
  constexpr double kMinCosine = 0.5;  // A steeper face touches only along its rim.
  Outline of_a;
  Outline of_b;
  find_outline(b, -normal, of_b);
  if (of_b.count == 0) return;
  const bool is_plane = a.type == ShapeType::kPlane;
  if (!is_plane) find_outline(a, normal, of_a);
  // In Newton, which end of a wheel on a polyhedron comes first changes as it leans and as it
  // rolls.
  if (follows_newton && a.type == ShapeType::kCylinder && b.type != ShapeType::kCylinder &&
      of_a.count == 2 && normal.z * normal.x > 0) {
    const Point first = of_a.points[0];
    of_a.points[0] = of_a.points[1];
    of_a.points[1] = first;
  }
  const auto is_window = [&](const Outline& outline) {
    return outline.count > 2 && size_of(dot(outline.normal, normal)) > kMinCosine;
  };
  const bool has_edges = of_a.count == 2 && of_b.count == 2 && run_together(of_a, of_b, normal);
  const bool is_over_a = is_plane || has_edges || is_window(of_a);
  if (!is_over_a && !is_window(of_b)) return;
  const Outline& window = is_over_a ? of_a : of_b;
  Outline& subject = is_over_a ? of_b : of_a;
  if (!is_plane) clip_to(window, normal, subject);
  for (int index = 0; index < subject.count; ++index) {
    const Point& on_subject = subject.points[index];
    const Point on_window = on_subject + normal * rise_to(window, on_subject, normal);
    const Point on_a = (is_over_a ? on_window : on_subject) + normal * a.rounding();
    const Point on_b = (is_over_a ? on_subject : on_window) - normal * b.rounding();
    found(Approach{normal, on_a, on_b, dot(normal, on_b - on_a)});
  }
}

}  // namespace KERNEL_NAMESPACE::convex
