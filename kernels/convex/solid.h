// Convex shapes as support functions, for one world at a time and in double precision.
//
// GJK and EPA branch too much for SIMD lanes, so a pack sends its worlds here one by one; see
// collision/convex_pairs.h. Everything is in the frame of the pair's shape A.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE::convex {

using Point = VectorOf<double>;

KERNEL_INLINE Point operator+(const Point& a, const Point& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
KERNEL_INLINE Point operator-(const Point& a, const Point& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
KERNEL_INLINE Point operator-(const Point& a) { return {-a.x, -a.y, -a.z}; }
KERNEL_INLINE Point operator*(const Point& a, double scale) {
  return {a.x * scale, a.y * scale, a.z * scale};
}
KERNEL_INLINE double dot(const Point& a, const Point& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
KERNEL_INLINE Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
KERNEL_INLINE double root(double value) { return __builtin_sqrt(value); }
KERNEL_INLINE double size_of(double value) { return __builtin_fabs(value); }
KERNEL_INLINE double lesser(double a, double b) { return a < b ? a : b; }
KERNEL_INLINE double greater(double a, double b) { return a > b ? a : b; }
KERNEL_INLINE double length(const Point& a) { return root(dot(a, a)); }
KERNEL_INLINE Point widened(const VectorOf<float>& a) {
  return {widen(a.x), widen(a.y), widen(a.z)};
}
KERNEL_INLINE VectorOf<float> narrowed(const Point& a) {
  return {narrow(a.x), narrow(a.y), narrow(a.z)};
}

KERNEL_INLINE Point unit_or(const Point& a, const Point& default_value) {
  const double size = length(a);
  return size > 1e-30 ? a * (1 / size) : default_value;
}

// Some unit vector at right angles to `a`.
KERNEL_INLINE Point across(const Point& a) {
  return unit_or(size_of(a.x) > size_of(a.z) ? Point{-a.y, a.x, 0} : Point{0, -a.z, a.y},
                 {1, 0, 0});
}

struct Placement {
  Point origin;
  Point axes[3];

  KERNEL_INLINE Point turned(const Point& a) const {
    return axes[0] * a.x + axes[1] * a.y + axes[2] * a.z;
  }
  KERNEL_INLINE Point unturned(const Point& a) const {
    return {dot(axes[0], a), dot(axes[1], a), dot(axes[2], a)};
  }
  KERNEL_INLINE Point placed(const Point& a) const { return origin + turned(a); }
};

KERNEL_INLINE Placement identity() { return {{0, 0, 0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; }
KERNEL_INLINE Placement inverse(const Placement& p) {
  return {-p.unturned(p.origin),
          {p.unturned({1, 0, 0}), p.unturned({0, 1, 0}), p.unturned({0, 0, 1})}};
}

// The arrays that follow a MeshHeader.
struct MeshView {
  MeshHeader counts;
  const VectorOf<float>* points;
  const HullFace* faces;
  const MeshTriangle* triangles;
  const MeshNode* nodes;
};

KERNEL_INLINE MeshView view_of(const int* words) {
  MeshView view = {};
  if (words == nullptr) return view;
  view.counts = *reinterpret_cast<const MeshHeader*>(words);
  view.points = reinterpret_cast<const VectorOf<float>*>(words + sizeof(MeshHeader) / sizeof(int));
  view.faces = reinterpret_cast<const HullFace*>(view.points + view.counts.points);
  view.triangles = reinterpret_cast<const MeshTriangle*>(view.faces + view.counts.faces);
  view.nodes = reinterpret_cast<const MeshNode*>(view.triangles + view.counts.triangles);
  return view;
}

// A convex core grown by a rounding radius. A sphere's core is a point and a capsule's a segment;
// other shapes have no rounding. A solid of type kMesh is one triangle.
struct Solid {
  ShapeType type;
  Point size;
  double radius;  // m, of the bounding sphere
  MeshView hull;
  Placement place;
  Point corners[3];  // Used only for a triangle.

  KERNEL_INLINE double rounding() const {
    return type == ShapeType::kSphere || type == ShapeType::kCapsule ? size.x : 0;
  }
};

KERNEL_INLINE double signed_as(double magnitude, double sign) {
  return sign < 0 ? -magnitude : magnitude;
}

// The point of a circle about the z axis that is farthest along `direction`.
KERNEL_INLINE Point on_rim(double radius, double height, const Point& direction) {
  return unit_or({direction.x, direction.y, 0}, {1, 0, 0}) * radius + Point{0, 0, height};
}

template <class PointAt>
KERNEL_INLINE Point farthest_of(int count, const Point& direction, PointAt point_at) {
  int best = 0;
  double most = dot(point_at(0), direction);
  for (int index = 1; index < count; ++index) {
    const double along = dot(point_at(index), direction);
    best = along > most ? index : best;
    most = greater(along, most);
  }
  return point_at(best);
}

KERNEL Point local_support(const Solid& solid, const Point& d) {
  const Point& s = solid.size;
  switch (solid.type) {
    case ShapeType::kCapsule:
      return {0, 0, signed_as(s.y, d.z)};
    case ShapeType::kBox:
      return {signed_as(s.x, d.x), signed_as(s.y, d.y), signed_as(s.z, d.z)};
    case ShapeType::kCylinder:
      return on_rim(s.x, signed_as(s.y, d.z), d);
    case ShapeType::kCone: {
      const Point base = on_rim(s.x, -s.y, d);
      return dot(base, d) > s.y * d.z ? base : Point{0, 0, s.y};
    }
    case ShapeType::kEllipsoid: {
      const Point unit = unit_or({s.x * d.x, s.y * d.y, s.z * d.z}, {1, 0, 0});
      return {s.x * unit.x, s.y * unit.y, s.z * unit.z};
    }
    case ShapeType::kHull:
      return farthest_of(solid.hull.counts.points, d,
                         [&](int index) { return widened(solid.hull.points[index]); });
    case ShapeType::kMesh:
      return farthest_of(3, d, [&](int index) { return solid.corners[index]; });
    default:
      return {0, 0, 0};
  }
}

// The point of the core that is farthest along `direction`.
KERNEL_APART Point support(const Solid& solid, const Point& direction) {
  return solid.place.placed(local_support(solid, solid.place.unturned(direction)));
}

// A contact between two solids: a point on each surface, and the unit normal from A to B.
struct Approach {
  Point normal, a, b;
  double separation;  // m
};

}  // namespace KERNEL_NAMESPACE::convex
