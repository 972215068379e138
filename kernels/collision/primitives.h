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

// The four lowest corners. A later corner takes the slot of the highest one kept, if it is lower.
KERNEL void collide_plane_box(const Pose& box, const Vec3& half, const Query& query,
                              Manifold& manifold) {
  constexpr int kSlots = 4;
  manifold.normal = unit_axis(2);
  auto& points = manifold.points;
  for (int corner = 0; corner < 8; ++corner) {
    const Witness point = above_plane(to_outer(box, box_corner(half, corner)));
    const Mask full = points.has(kSlots - 1);
    offer(manifold, query, !full, point);
    if (!any(full)) continue;
    Real highest = points[0].separation;
    for (int slot = 1; slot < kSlots; ++slot) highest = max(highest, points[slot].separation);
    Mask replaces = full && point.separation < highest;
    for (int slot = 0; slot < kSlots && any(replaces); ++slot) {
      const Mask here = replaces && points[slot].separation == highest;
      points[slot] = select(here, point, points[slot]);
      replaces = replaces && !here;
    }
  }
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

// A centre inside the box leaves by the nearest face.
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
