// Contacts of capsules. A capsule's core segment runs along its z axis; `size` holds the radius in
// x and the core's half length in y. Shape B is given in the frame of shape A.
#pragma once

#include "kernels/collision/box_box.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Vec3 half_span(const Pose& capsule, const Vec3& size) {
  return capsule.axes.column[2] * size.y;
}

KERNEL void collide_plane_capsule(const Pose& capsule, const Vec3& size, const Query& query,
                                  Manifold& manifold) {
  collide_plane_sphere(capsule.origin + half_span(capsule, size), size.x, query, manifold);
  collide_plane_sphere(capsule.origin - half_span(capsule, size), size.x, query, manifold);
}

KERNEL_INLINE Vec3 nearest_on_core(const Pose& capsule, const Vec3& size, const Vec3& point) {
  const Vec3& along = capsule.axes.column[2];
  return capsule.origin + along * clamp(dot(point - capsule.origin, along), -size.y, size.y);
}

KERNEL void collide_sphere_capsule(Real radius, const Pose& capsule, const Vec3& size,
                                   const Query& query, Manifold& manifold) {
  collide_spheres(radius, nearest_on_core(capsule, size, zero3()), size.x, query, manifold);
}

// Gives one contact, or for parallel capsules one at each end of the interval where they overlap.
KERNEL void collide_capsules(const Vec3& size_a, const Pose& b, const Vec3& size_b,
                             const Query& query, Manifold& manifold) {
  constexpr float kParallel = 1e-8F;  // The squared sine of the angle between the axes.
  const Vec3& along = b.axes.column[2];
  const Real across = square(along.x) + square(along.y);
  const Mask parallel = across < kParallel;
  const auto pair_near = [&](Real height) {
    const Vec3 on_b = nearest_on_core(b, size_b, {0.0F, 0.0F, clamp(height, -size_a.y, size_a.y)});
    return Witness{{0.0F, 0.0F, clamp(on_b.z, -size_a.y, size_a.y)}, on_b, 0.0F};
  };
  // The height at which B's axis comes nearest to the z axis.
  const Real crossing =
      b.origin.z - along.z * (b.origin.x * along.x + b.origin.y * along.y) / across;
  const Witness cores[2] = {pair_near(select(parallel, size_a.y, crossing)), pair_near(-size_a.y)};
  const Vec3 offset = cores[0].b - cores[0].a;
  const Vec3 fallback_normal =
      select(parallel, unit_axis(0), normalize(cross(unit_axis(2), along)));
  const Vec3 normal = select(length_squared(offset) > square(kSamePlace * 0.1F), normalize(offset),
                             fallback_normal);
  manifold.normal = normal;
  const Mask has_second = parallel && cores[0].a.z - cores[1].a.z > kSamePlace;
  for (int i = 0; i < 2; ++i) {
    const Vec3 on_a = cores[i].a + normal * size_a.x;
    const Vec3 on_b = cores[i].b - normal * size_b.x;
    offer(manifold, query, has_second || i == 0, {on_a, on_b, dot(normal, on_b - on_a)});
  }
}

// Treats the capsule's core as a box with no width. A capsule within 2° of a face touches at both
// ends of the part that is over that face. Any other touches at its deepest point.
KERNEL void collide_capsule_box(const Vec3& size, const Pose& box, const Vec3& half, Query query,
                                Manifold& manifold) {
  const BoxPair pair = {{0.0F, 0.0F, size.y}, half, box};
  const SeparatingAxis axis = best_separating_axis(pair);
  query.lanes = query.lanes && axis.separation - size.x <= query.reach;
  if (!any(query.lanes)) return;
  const DeepestPoint deepest = find_deepest(pair, axis, query.lanes);
  const Vec3& normal = deepest.normal;
  manifold.normal = normal;
  const auto offer_core = [&](Mask lanes, const Vec3& on_core, Real distance) {
    offer(manifold, query, lanes,
          {on_core + normal * size.x, on_core + normal * distance, distance - size.x});
  };

  const Vec3 inward = transpose_times(box.axes, normal);
  const Vec3 face = signed_like(largest_axis(abs(inward)), inward);
  const Vec3 start = to_local(box, Vec3{0.0F, 0.0F, size.y});
  const Vec3 span = to_local(box, Vec3{0.0F, 0.0F, -size.y}) - start;
  Stretch over = {{0.0F, 1.0F}, zero2(), {-2.0F * size.y, 0.0F}};
  for (int i = 0; i < 3; ++i) {
    const Mask bounds = component(face, i) == 0.0F;
    keep_where_positive(over, component(half, i) + component(start, i), component(span, i), bounds);
    keep_where_positive(over, component(half, i) - component(start, i), -component(span, i),
                        bounds);
  }
  const Mask lies = dot(face, inward) >= kCosTwoDegrees && abs(normal.z) <= kSinTwoDegrees &&
                    (over.high - over.low) * 2.0F * size.y > kSamePlace;
  const Real ends[2] = {over.low, over.high};
  for (const Real& t : ends) {
    const Real distance = (-dot(abs(face), half) - dot(face, start + span * t)) / dot(face, inward);
    offer_core(lies, {0.0F, 0.0F, size.y * (1.0F - 2.0F * t)}, distance);
  }
  offer_core(!lies, deepest.witness.a, deepest.witness.separation);
}

}  // namespace KERNEL_NAMESPACE
