// A convex shape as a support function, on the lanes.
#pragma once

#include "kernels/collision/manifold.h"

namespace KERNEL_NAMESPACE {

// A convex core grown by a rounding radius. A sphere's core is a point and a capsule's a segment;
// other shapes have no rounding. One of type kMesh is a triangle.
struct Convex {
  ShapeType type;
  const MeshHeader* hull;
  Vec3 size;
  Real radius;      // m, of the bounding sphere
  Pose pose;        // A triangle has only the origin, which is its centre.
  Vec3 corners[3];  // Of a triangle, already placed. Its `size` is its unit normal.
};

KERNEL_INLINE Real rounding_of(const Convex& solid) {
  const bool is_round = solid.type == ShapeType::kSphere || solid.type == ShapeType::kCapsule;
  return is_round ? solid.size.x : Real(0.0F);
}

// Returns the distance from the core's centre to its nearest surface, or a little more for a cone.
KERNEL_INLINE Real thickness_of(const Convex& solid) {
  const Vec3& size = solid.size;
  if (solid.type == ShapeType::kHull) return solid.hull->thickness;
  if (solid.type == ShapeType::kBox || solid.type == ShapeType::kEllipsoid)
    return min(min(size.x, size.y), size.z);
  const bool has_axis = solid.type == ShapeType::kCylinder || solid.type == ShapeType::kCone;
  return has_axis ? min(size.x, size.y) : Real(0.0F);
}

// Returns the half extents of a box about the shape, in its own frame.
KERNEL_INLINE Vec3 half_extents(ShapeType type, const Vec3& size) {
  if (type == ShapeType::kSphere) return splat(size.x);
  if (type == ShapeType::kCapsule) return {size.x, size.x, size.x + size.y};
  const bool has_axis = type == ShapeType::kCylinder || type == ShapeType::kCone;
  return has_axis ? Vec3{size.x, size.x, size.y} : size;
}

// The point of a circle about the z axis that is farthest along `direction`.
KERNEL_INLINE Vec3 on_rim(Real radius, Real height, const Vec3& direction) {
  const Vec3 outward = unit_or({direction.x, direction.y, 0.0F}, unit_axis(0));
  return {outward.x * radius, outward.y * radius, height};
}

// Returns the index of the item with the highest score, and of the first among equals.
template <class Score>
KERNEL_INLINE Real highest_of(int count, Score score_of) {
  Real best = 0.0F;
  Real most = score_of(0);
  Real place = 0.0F;
  for (int index = 1; index < count; ++index) {
    const Real score = score_of(index);
    place += 1.0F;
    best = select(score > most, place, best);
    most = max(score, most);
  }
  return best;
}

// Returns the vector that starts the record at each lane's own index.
template <class Record>
KERNEL_INLINE Vec3 gather_vector(const Record* records, Real index) {
  const auto* numbers = reinterpret_cast<const float*>(records);
  const Real first = index * to_real(sizeof(Record) / sizeof(float));
  return {gather(numbers, first), gather(numbers + 1, first), gather(numbers + 2, first)};
}

KERNEL_INLINE Vec3 hull_support(const MeshHeader& hull, const Vec3& direction) {
  const VectorOf<float>* points = records_of(hull, hull.points);
  return gather_vector(points, highest_of(hull.points.count, [&](int index) {
                         return dot(in_every_lane(points[index]), direction);
                       }));
}

KERNEL_INLINE Vec3 local_support(const Convex& solid, const Vec3& d) {
  const Vec3& s = solid.size;
  switch (solid.type) {
    case ShapeType::kCapsule:
      return {0.0F, 0.0F, signed_like(s.y, d.z)};
    case ShapeType::kBox:
      return signed_like(s, d);
    case ShapeType::kCylinder:
      return on_rim(s.x, signed_like(s.y, d.z), d);
    case ShapeType::kCone: {
      const Vec3 base = on_rim(s.x, -s.y, d);
      return select(dot(base, d) > s.y * d.z, base, Vec3{0.0F, 0.0F, s.y});
    }
    case ShapeType::kEllipsoid:
      return scaled(unit_or(scaled(d, s), unit_axis(0)), s);
    case ShapeType::kHull:
      return hull_support(*solid.hull, d);
    default:
      return zero3();
  }
}

// The point of the core that is farthest along `direction`.
KERNEL_APART Vec3 support(const Convex& solid, const Vec3& direction) {
  if (solid.type != ShapeType::kMesh)
    return to_outer(solid.pose, local_support(solid, transpose_times(solid.pose.axes, direction)));
  const Vec3* c = solid.corners;
  const Vec3 better = select(dot(c[1] - c[0], direction) > 0.0F, c[1], c[0]);
  return select(dot(c[2] - better, direction) > 0.0F, c[2], better);
}

// The normal of a cone's slope, on the side of `direction`.
KERNEL_INLINE Vec3 slope_of_cone(const Vec3& size, const Vec3& direction) {
  return normalize(on_rim(2.0F * size.y, size.x, direction));
}

KERNEL_INLINE Vec3 local_side_facing(const Convex& solid, const Vec3& p) {
  const Vec3& s = solid.size;
  const Vec3 outward = on_rim(1.0F, 0.0F, p);
  switch (solid.type) {
    case ShapeType::kBox:
      return signed_like(largest_axis(abs(p) - s), p);
    case ShapeType::kCylinder:
      return select(abs(p.z) - s.y > dot(outward, p) - s.x, signed_like(unit_axis(2), p), outward);
    case ShapeType::kCone: {
      const Vec3 slope = slope_of_cone(s, p);
      return select(-p.z - s.y > dot(slope, p) - slope.z * s.y, -unit_axis(2), slope);
    }
    case ShapeType::kEllipsoid:
      return unit_or({p.x / square(s.x), p.y / square(s.y), p.z / square(s.z)}, unit_axis(2));
    case ShapeType::kHull: {
      const HullFace* faces = records_of(*solid.hull, solid.hull->faces);
      return gather_vector(faces, highest_of(solid.hull->faces.count, [&](int face) {
                             return dot(in_every_lane(faces[face].normal), p) - faces[face].offset;
                           }));
    }
    default:
      return unit_or({p.x, p.y, p.z - clamp(p.z, -s.y, s.y)}, unit_axis(0));
  }
}

// Returns the normal of the side of the solid that `point` is farthest outside.
KERNEL_APART Vec3 side_facing(const Convex& solid, const Vec3& point) {
  if (solid.type == ShapeType::kMesh)
    return solid.size * signed_like(1.0F, dot(point - solid.corners[0], solid.size));
  return solid.pose.axes * local_side_facing(solid, to_local(solid.pose, point));
}

}  // namespace KERNEL_NAMESPACE
