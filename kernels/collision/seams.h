// Removes the contacts that would trip a body at the seam between flush static shapes.
//
// A body that slides towards the next box of a floor has an open contact with that box's edge,
// whose normal leans against the motion. The plane of a contact between convex shapes separates
// them, so if the next box lies wholly behind the plane of a contact that the body already has, the
// body cannot strike that edge.
#pragma once

#include "kernels/world/world.h"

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

KERNEL void remove_seam_contacts(World& world) {
  for_each(world.contact_count, [&](int index) {
    Contact& contact = world.contacts[index];
    if (contact.body_a != kStaticBody || world.shape_infos[contact.shape_a].type != ShapeType::kBox)
      return;
    for (int other = 0; other < world.contact_count; ++other) {
      const Contact& cover = world.contacts[other];
      if (cover.shape_b == contact.shape_b && cover.body_a == kStaticBody &&
          cover.shape_a != contact.shape_a)
        contact.active = contact.active && !hides(world, cover, contact);
    }
  });
  for_each(world.contact_count,
           [&](int index) { world.contacts[index].found = world.contacts[index].active; });
}

}  // namespace KERNEL_NAMESPACE
