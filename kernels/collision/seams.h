// Removes the contacts that would trip a body at the seam between flush static shapes.
//
// A body that slides towards the next box of a floor has an open contact with that box's edge,
// whose normal leans against the motion. The plane of a contact between convex shapes separates
// them, so if the next box lies wholly behind the plane of a contact that the body already has, the
// body cannot strike that edge.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/collision/primitives.h"

namespace KERNEL_NAMESPACE {

// Whether `cover` hides `contact`, whose shape A is a static box.
KERNEL_INLINE Mask hides(const World& world, const Contact& cover, const Contact& contact) {
  constexpr float kFlush = 1e-5F;            // m, a few rounding errors of a floor's coordinates
  constexpr float kSameNormal = 0.9999985F;  // cos 0.1°
  const Pose& box = world.shape_poses[contact.shape_a];
  const Shape& shape = world.shapes[contact.shape_a];
  const Real rise = dot(box.origin - cover.point_a, cover.normal) + shape.margin +
                    dot(abs(transpose_times(box.axes, cover.normal)), shape.size);
  return cover.found && rise <= kFlush && dot(cover.normal, contact.normal) < kSameNormal &&
         cover.separation <= contact.separation + kFlush;
}

// An open contact's plane touches the box where it is nearest now, and would turn a fast ball away
// from an edge that it only grazes or misses. So the ball is moved ahead by conservative
// advancement, and the plane is taken from where it will strike, or else from where it will end.
KERNEL void aim_ball_at_impact(const World& world, Contact& contact) {
  constexpr int kAdvances = 8;
  constexpr float kLeeway = 2;  // Gravity may turn a near miss of the plane into a hit.
  const Pose& box = world.shape_poses[contact.shape_a];
  const Shape& ball = world.shapes[contact.shape_b];
  const Shape& solid = world.shapes[contact.shape_a];
  const Real radius = ball.size.x + ball.margin + solid.margin;
  const Vec3 centre = to_local(box, world.shape_poses[contact.shape_b].origin);
  const Vec3 velocity = transpose_times(box.axes, velocity_of(world, contact.body_b).linear);
  const Real horizon = time_between_passes(world);
  Vec3 normal = transpose_times(box.axes, contact.normal);
  Real gap = contact.separation;
  Mask is_moved = false;
  for (int advance = 0; advance < kAdvances; ++advance) {
    const Real closing = -dot(normal, velocity);
    const Mask strikes = contact.found && gap > 0.0F && gap < kLeeway * closing * horizon;
    if (!any(strikes)) break;
    const Vec3 ahead = centre + velocity * min(gap / closing, horizon);
    const Vec3 nearest = clamp_to_box(ahead, solid.size);
    const Vec3 next = normalize(ahead - nearest);
    const Real next_gap = dot(next, centre - nearest) - radius;
    const Mask takes = strikes && next_gap > 0.0F;
    normal = select(takes, next, normal);
    gap = select(takes, next_gap, gap);
    is_moved = is_moved || takes;
  }
  const Vec3 outer = box.axes * normal;
  const Vec3 on_ball =
      world.shape_poses[contact.shape_b].origin - outer * (ball.size.x + ball.margin);
  contact.normal = select(is_moved, outer, contact.normal);
  contact.point_b = select(is_moved, on_ball, contact.point_b);
  contact.point_a = select(is_moved, on_ball - outer * gap, contact.point_a);
  contact.separation = select(is_moved, gap, contact.separation);
}

KERNEL_INLINE bool is_on_static_box(const World& world, const Contact& contact) {
  return contact.body_a == kStaticBody &&
         world.shape_infos[contact.shape_a].type == ShapeType::kBox;
}

KERNEL void remove_seam_contacts(World& world) {
  for_each(world.contact_count, [&](int index) {
    Contact& contact = world.contacts[index];
    if (!is_on_static_box(world, contact)) return;
    for (int other = 0; other < world.contact_count; ++other) {
      const Contact& cover = world.contacts[other];
      if (cover.shape_b == contact.shape_b && cover.body_a == kStaticBody &&
          cover.shape_a != contact.shape_a)
        contact.active = contact.active && !hides(world, cover, contact);
    }
  });
  for_each(world.contact_count, [&](int index) {
    Contact& contact = world.contacts[index];
    contact.found = contact.active;
    if (is_on_static_box(world, contact) &&
        world.shape_infos[contact.shape_b].type == ShapeType::kSphere)
      aim_ball_at_impact(world, contact);
  });
}

}  // namespace KERNEL_NAMESPACE
