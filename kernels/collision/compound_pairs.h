// Reduces the contacts of two bodies, when one of them is made of many shapes.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/collision/reduction.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE ContactPoint point_of(const Contact& contact) {
  return {{contact.point_a, contact.point_b, contact.separation}, contact.normal};
}

KERNEL_APART void reduce_contacts(World& world, Range range) {
  Real count = 0.0F;
  for (int index = range.begin; index < range.end; ++index)
    count += one_if(world.contacts[index].found);
  const Mask has_many = count > to_real(kMaxReducedPoints);
  if (!any(has_many)) return;
  const Contact& first = world.contacts[range.begin];
  Real scale = world.bodies[first.body_b].radius;
  if (first.body_a != kStaticBody) scale = min(scale, world.bodies[first.body_a].radius);
  Real widest = kStillReach * scale;
  for (int index = range.begin; index < range.end; ++index)
    widest =
        max(widest, select(world.contacts[index].found, world.contacts[index].separation, 0.0F));
  ContactBins bins(scale, widest);
  for (int index = range.begin; index < range.end; ++index)
    bins.offer(has_many && world.contacts[index].found, point_of(world.contacts[index]));
  Manifold kept;
  bins.choose(kept);
  Mask unclaimed[kMaxReducedPoints];
  for (int slot = 0; slot < kept.points.longest(); ++slot) unclaimed[slot] = kept.points.has(slot);
  for (int index = range.begin; index < range.end; ++index) {
    Contact& contact = world.contacts[index];
    Mask is_kept = !has_many;
    for (int slot = 0; slot < kept.points.longest(); ++slot) {
      const Mask is_same = contact.found && unclaimed[slot] &&
                           length_squared(contact.point_b - kept.points[slot].b) == 0.0F &&
                           length_squared(contact.normal - kept.own_normals[slot]) == 0.0F;
      unclaimed[slot] = unclaimed[slot] && !is_same;
      is_kept = is_kept || is_same;
    }
    contact.active = contact.found = contact.found && is_kept;
  }
}

KERNEL void reduce_compound_pairs(World& world) {
  const auto bodies_at = [&](int index) { return body_pair_of(world.contacts[index].key); };
  for_each(world.contact_count, [&](int begin) {
    if (begin > 0 && bodies_at(begin - 1) == bodies_at(begin)) return;
    if (!has_compound(world, shapes_of(world.contacts[begin].key))) return;
    int end = begin;
    while (end < world.contact_count && bodies_at(end) == bodies_at(begin)) ++end;
    reduce_contacts(world, {begin, end});
  });
}

}  // namespace KERNEL_NAMESPACE
