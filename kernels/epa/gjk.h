// The nearest points of two cores (see Solid), by the GJK algorithm on the Minkowski difference
// A - B.
#pragma once

#include "kernels/epa/solid.h"

namespace KERNEL_NAMESPACE::epa {

// A point of A - B, and the point of A that it came from.
struct Corner {
  Point difference, a;
};

KERNEL_INLINE Corner corner_along(const Solid& a, const Solid& b, const Point& direction) {
  const Point on_a = support(a, direction);
  return {on_a - support(b, -direction), on_a};
}

struct Simplex {
  Corner corners[4];
  int count;
  Corner nearest;  // The point of the simplex that is nearest to the origin.
};

KERNEL_INLINE Corner between(const Corner& p, const Corner& q, double share) {
  return {p.difference + (q.difference - p.difference) * share, p.a + (q.a - p.a) * share};
}

KERNEL_INLINE double squared_distance(const Simplex& simplex) {
  return dot(simplex.nearest.difference, simplex.nearest.difference);
}

// The nearest_on_ functions keep only the corners that the nearest point needs.
KERNEL Simplex nearest_on_edge(const Corner& p, const Corner& q) {
  const Point span = q.difference - p.difference;
  const double along = -dot(p.difference, span);
  if (along <= 0) return {{p}, 1, p};
  if (along >= dot(span, span)) return {{q}, 1, q};
  return {{p, q}, 2, between(p, q, along / dot(span, span))};
}

KERNEL_APART Simplex nearest_on_triangle(const Corner& p, const Corner& q, const Corner& r) {
  const Point normal = cross(q.difference - p.difference, r.difference - p.difference);
  const double u = dot(normal, cross(q.difference, r.difference));
  const double v = dot(normal, cross(r.difference, p.difference));
  const double w = dot(normal, cross(p.difference, q.difference));
  if (u > 0 && v > 0 && w > 0) {
    const Point on_a = (p.a * u + q.a * v + r.a * w) * (1 / (u + v + w));
    return {{p, q, r}, 3, {normal * (dot(normal, p.difference) / dot(normal, normal)), on_a}};
  }
  Simplex best = nearest_on_edge(p, q);
  const Simplex others[2] = {nearest_on_edge(q, r), nearest_on_edge(r, p)};
  for (const Simplex& other : others) {
    if (squared_distance(other) < squared_distance(best)) best = other;
  }
  return best;
}

// Keeps all four corners if they enclose the origin.
KERNEL Simplex nearest_on_tetrahedron(const Corner* c) {
  Simplex best = {{c[0], c[1], c[2], c[3]}, 4, {{0, 0, 0}, c[0].a}};
  for (int left_out = 0; left_out < 4; ++left_out) {
    const Corner& p = c[(left_out + 1) % 4];
    const Corner& q = c[(left_out + 2) % 4];
    const Corner& r = c[(left_out + 3) % 4];
    const Point normal = cross(q.difference - p.difference, r.difference - p.difference);
    const Point rise = c[left_out].difference - p.difference;
    const double height = dot(normal, rise);
    const bool is_flat = height * height <= 1e-20 * dot(normal, normal) * dot(rise, rise);
    if (!is_flat && dot(normal, p.difference) * height < 0) continue;
    const Simplex face = nearest_on_triangle(p, q, r);
    if (best.count == 4 || squared_distance(face) < squared_distance(best)) best = face;
  }
  return best;
}

KERNEL_APART Simplex find_nearest(const Solid& a, const Solid& b, const Point& guess) {
  constexpr int kMaxSteps = 64;
  const double tolerance = 1e-9 * lesser(a.radius, b.radius);  // m
  const Corner first = corner_along(a, b, guess);
  Simplex simplex = {{first}, 1, first};
  for (int step = 0; step < kMaxSteps && simplex.count < 4; ++step) {
    const double distance = root(squared_distance(simplex));
    if (!(distance > tolerance)) break;
    const Point toward = simplex.nearest.difference * (-1 / distance);
    const Corner next = corner_along(a, b, toward);
    const double least = -dot(next.difference, toward);
    if (distance - least <= tolerance + 1e-5 * greater(least, 0)) break;
    Corner* c = simplex.corners;
    c[simplex.count] = next;
    Simplex closer = simplex.count == 1 ? nearest_on_edge(c[0], next) : simplex;
    if (simplex.count > 1)
      closer =
          simplex.count == 2 ? nearest_on_triangle(c[0], c[1], next) : nearest_on_tetrahedron(c);
    if (!(squared_distance(closer) < squared_distance(simplex))) break;
    simplex = closer;
  }
  return simplex;
}

}  // namespace KERNEL_NAMESPACE::epa
