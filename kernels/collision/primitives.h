// Contacts of planes and spheres. Shape B is given in the frame of shape A.
#pragma once

#include "kernels/collision/manifold.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Vec3 clamp_to_box(const Vec3& point, const Vec3& half) {
  return min(max(point, -half), half);
}

// Bits 0, 1 and 2 of `corner` choose + on x, y and z.
KERNEL_INLINE Vec3 box_corner(const Vec3& half, int corner) {
  return {(corner & 1) != 0 ? half.x : -half.x, (corner & 2) != 0 ? half.y : -half.y,
          (corner & 4) != 0 ? half.z : -half.z};
}

KERNEL_INLINE Witness above_plane(const Vec3& point) {
  return {{point.x, point.y, 0.0F}, point, point.z};
}

KERNEL void collide_plane_sphere(const Vec3& centre, Real radius, const Query& query,
                                 Manifold& manifold) {
  manifold.normal = unit_axis(2);
  offer(manifold, query, true, above_plane({centre.x, centre.y, centre.z - radius}));
}

// The contacts are the corners of the face that points down the most. If some are out of reach, the
// lowest corners of the opposite face make up the four. Taking the four lowest of all eight would
// put them all on one edge of a thin plate that is tilted by more than its thickness over its
// width.
KERNEL void collide_plane_box(const Pose& box, const Vec3& half, const Query& query,
                              Manifold& manifold) {
  constexpr int kSlots = 4;
  manifold.normal = unit_axis(2);
  const Vec3 up = transpose(box.axes).column[2];
  const Vec3 axis = largest_axis(abs(up));
  const Vec3 down = axis * select(dot(axis, up) > 0.0F, -1.0F, 1.0F);
  const Vec3 first = {axis.z, axis.x, axis.y};
  const Vec3 second = {axis.y, axis.z, axis.x};
  const auto corner_at = [&](int corner) {
    const Vec3 signs = ((corner & 1) != 0 ? first : -first) +
                       ((corner & 2) != 0 ? second : -second) + (corner < kSlots ? down : -down);
    return above_plane(to_outer(box, signed_like(half, signs)));
  };
  auto& points = manifold.points;
  for (int corner = 0; corner < kSlots; ++corner) offer(manifold, query, true, corner_at(corner));
  const Real on_face = points.size();
  if (!any(points.has(0) && !points.has(kSlots - 1))) return;
  for (int corner = kSlots; corner < 8; ++corner) {
    const Witness point = corner_at(corner);
    const Mask full = points.has(kSlots - 1);
    offer(manifold, query, !full, point);
    // An opposite corner is in reach only if the corner below it is, so only the last slot can
    // change.
    if (points.longest() < kSlots) continue;
    const Mask replaces =
        full && on_face == 3.0F && point.separation < points[kSlots - 1].separation;
    points[kSlots - 1] = select(replaces, point, points[kSlots - 1]);
  }
}

constexpr float kSinThird = 0.8660254F;  // sin 120°

// Newton's choice of points, in its order, which decides which way a skid steer drifts. The deepest
// point of the lower rim comes first. Within 22.5° of upright, three more are spaced round that
// rim; on its side, the cylinder adds the other end of its lowest line and a point a quarter turn
// on.
KERNEL void collide_plane_cylinder(const Pose& cylinder, const Vec3& size, const Query& query,
                                   Manifold& manifold) {
  constexpr float kUpright = 0.9238795F;  // cos 22.5°

  manifold.normal = unit_axis(2);
  const Vec3 own_axis = cylinder.axes.column[2];
  // Newton takes the axis from a quaternion, so its slope includes the error of that quaternion's
  // norm. On a level wheel this rounding picks the first rim anew on each step.
  const Real rounding = trace(transpose(cylinder.axes) * cylinder.axes) - 3.0F;
  const Vec3 axis = select(own_axis.z + rounding > 0.0F, -own_axis, own_axis);
  const Vec3 cap = cylinder.origin + axis * size.y;
  const Vec3 fixed =
      normalize(tangential(select(abs(axis.x) > 0.9F, unit_axis(1), unit_axis(0)), axis)) * size.x;
  const Vec3 downward = tangential(-unit_axis(2), axis);
  const Vec3 lowest =
      select(length_squared(downward) > 1e-10F, normalize(downward) * size.x, fixed);
  const Vec3 deepest = cap + lowest;
  offer(manifold, query, true, above_plane(deepest));
  const auto add = [&](Mask lanes, const Vec3& point) {
    const Mask is_apart = length_squared(point - deepest) > square(0.01F * max(size.x, size.y));
    offer(manifold, query, lanes && is_apart, above_plane(point));
  };
  const Mask stands = -axis.z >= kUpright;
  if (any(stands)) {
    const Vec3 aside = cross(axis, fixed) * kSinThird;
    add(stands, cap + fixed);
    add(stands, cap - fixed * 0.5F + aside);
    add(stands, cap - fixed * 0.5F - aside);
  }
  add(!stands, cylinder.origin - axis * size.y + lowest);
  add(!stands, cap + cross(axis, lowest));
}

constexpr float kCoincident = 1e-12F;  // m. Points this close give no direction.

KERNEL void collide_spheres(Real radius_a, const Vec3& centre_b, Real radius_b, const Query& query,
                            Manifold& manifold) {
  const Real distance = sqrt(length_squared(centre_b));
  const Vec3 normal = select(distance > kCoincident, centre_b * (1.0F / distance), unit_axis(2));
  manifold.normal = normal;
  offer(manifold, query, true,
        {normal * radius_a, centre_b - normal * radius_b, distance - radius_a - radius_b});
}

// A sphere whose centre is inside the box is pushed out through the nearest face.
KERNEL void collide_sphere_box(Real radius, const Pose& box, const Vec3& half, const Query& query,
                               Manifold& manifold) {
  const Vec3 centre = to_local(box, zero3());
  const Vec3 offset = centre - clamp_to_box(centre, half);
  const Real outside_distance = sqrt(length_squared(offset));
  const Vec3 beyond = abs(centre) - half;
  const Vec3 face = largest_axis(beyond);
  const Mask outside = outside_distance > kCoincident;
  const Vec3 outward =
      select(outside, offset * (1.0F / outside_distance), signed_like(face, centre));
  const Real distance = select(outside, outside_distance, dot(beyond, face));
  const Vec3 normal = -(box.axes * outward);
  manifold.normal = normal;
  offer(manifold, query, true, {normal * radius, normal * distance, distance - radius});
}

}  // namespace KERNEL_NAMESPACE
