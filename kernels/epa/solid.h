// Convex shapes as support functions, for one world at a time and in double precision. The lanes
// send only their deep overlaps here; see convex/distance.h.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE::epa {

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

// A Convex's core. One of type kMesh is a triangle.
struct Solid {
  ShapeType type;
  Point size;
  double radius;  // m, of the bounding sphere
  const MeshHeader* hull;
  Placement place;
  Point corners[3];  // Used only for a triangle.
};

KERNEL_INLINE Solid solid_of(const ConvexSide& side) {
  const Point origin = widened(side.origin);
  const Point v[3] = {widened(side.vectors[0]), widened(side.vectors[1]), widened(side.vectors[2])};
  const Placement place = side.type == ShapeType::kMesh
                              ? Placement{origin, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}
                              : Placement{origin, {v[0], v[1], v[2]}};
  return {side.type,
          widened(side.size),
          widen(side.radius),
          side.hull,
          place,
          {v[0] - origin, v[1] - origin, v[2] - origin}};
}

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
      return farthest_of(solid.hull->points.count, d, [&](int index) {
        return widened(records_of(*solid.hull, solid.hull->points)[index]);
      });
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

}  // namespace KERNEL_NAMESPACE::epa
