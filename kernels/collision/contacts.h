// The collision pass: from shape pairs to the step's list of contacts.
#pragma once

#include "kernels/collision/box_batch.h"
#include "kernels/collision/broad_phase.h"
#include "kernels/collision/capsules.h"
#include "kernels/collision/compound_pairs.h"
#include "kernels/collision/far_links.h"
#include "kernels/collision/general_pairs.h"
#include "kernels/collision/mujoco_points.h"
#include "kernels/collision/seams.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE FirstCorner first_corner_of(const World& world, ShapePair pair) {
  return {world.options.contact_order == ContactOrder::kByPair, pair.b % 2 == 0 ? 1.0F : -1.0F};
}

KERNEL_INLINE Pose pose_of_b(const World& world, ShapePair pair) {
  return to_local(world.shape_poses[pair.a], world.shape_poses[pair.b]);
}

struct Margins {
  Real a, b;  // m
};

KERNEL_INLINE Margins margins_of(const World& world, ShapePair pair) {
  const int listed = listed_index(world, pair.a, pair.b);
  if (listed == kNotListed) return {world.shapes[pair.a].margin, world.shapes[pair.b].margin};
  const Real half = 0.5F * world.listed_materials[listed].margin;
  return {half, half};
}

KERNEL void collide_shapes(const World& world, ShapePair pair, const Query& query,
                           Manifold& manifold) {
  const Vec3& size_a = world.shapes[pair.a].size;
  const Vec3& size_b = world.shapes[pair.b].size;
  const Pose b = pose_of_b(world, pair);
  const bool follows_mujoco = world.options.contacts.follows_mujoco;
  if (world.shape_infos[pair.a].type == ShapeType::kPlane &&
      world.shape_infos[pair.b].type == ShapeType::kCylinder)
    return follows_mujoco ? collide_plane_cylinder_as_mujoco(b, size_b, query, manifold)
                          : collide_plane_cylinder(b, size_b, query, manifold);
  if (has_mesh(world, pair)) {
    const Margins margins = margins_of(world, pair);
    return collide_mesh_pair(world, pair, b, query, margins.a + margins.b, manifold);
  }
  if (is_general_pair(world, pair))
    return collide_convex(convex_of(world, pair.a, identity_pose()), convex_of(world, pair.b, b),
                          query, world.options.contacts, manifold);
  const bool b_is_box = world.shape_infos[pair.b].type == ShapeType::kBox;
  const bool b_is_capsule = world.shape_infos[pair.b].type == ShapeType::kCapsule;
  switch (world.shape_infos[pair.a].type) {
    case ShapeType::kPlane:
      if (b_is_capsule) return collide_plane_capsule(b, size_b, query, manifold);
      return b_is_box ? collide_plane_box(b, size_b, query, manifold)
                      : collide_plane_sphere(b.origin, size_b.x, query, manifold);
    case ShapeType::kSphere:
      if (b_is_capsule) return collide_sphere_capsule(size_a.x, b, size_b, query, manifold);
      return b_is_box ? collide_sphere_box(size_a.x, b, size_b, query, manifold)
                      : collide_spheres(size_a.x, b.origin, size_b.x, query, manifold);
    case ShapeType::kCapsule:
      if (b_is_box && follows_mujoco)
        return collide_capsule_box_as_mujoco(size_a, b, size_b, query, manifold);
      return b_is_box ? collide_capsule_box(size_a, b, size_b, query, manifold)
                      : collide_capsules(size_a, b, size_b, query, manifold);
    default:
      if (follows_mujoco) return collide_boxes_as_mujoco({size_a, size_b, b}, query, manifold);
      return collide_boxes({size_a, size_b, b}, first_corner_of(world, pair), query, manifold);
  }
}

struct PairContacts {
  Manifold manifold;
  int amount;
};

KERNEL_INLINE Query query_for(const World& world, ShapePair pair) {
  const Shape& a = world.shapes[pair.a];
  const Shape& b = world.shapes[pair.b];
  const Margins margins = margins_of(world, pair);
  Real gap = min(a.gap + b.gap, world.reach);
  if (has_compound(world, pair)) gap = min(closing_reach(world, pair), gap);
  return {running(world) && overlap(world.shape_bounds[pair.a], world.shape_bounds[pair.b]),
          gap + (margins.a + margins.b)};
}

KERNEL_INLINE PairContacts collide_pair(const World& world, ShapePair pair) {
  PairContacts found;
  collide_shapes(world, pair, query_for(world, pair), found.manifold);
  found.amount = found.manifold.points.longest();
  return found;
}

// Writes one pair's contacts from index `first` on, with the surfaces grown by their margins.
KERNEL void store_contacts(World& world, Key key, const Manifold& manifold, int first) {
  const ShapePair pair = shapes_of(key);
  const Margins margins = margins_of(world, pair);
  const Pose& frame = world.shape_poses[pair.a];
  const bool flip = world.shape_infos[pair.b].body < world.shape_infos[pair.a].body;
  for (int slot = 0; slot < manifold.points.longest(); ++slot) {
    const Witness& point = manifold.points[slot];
    const Mask active = manifold.points.has(slot);
    const Vec3 normal =
        frame.axes * (manifold.has_own_normals ? manifold.own_normals[slot] : manifold.normal);
    const Vec3 on_a = to_outer(frame, point.a) + normal * margins.a;
    const Vec3 on_b = to_outer(frame, point.b) - normal * margins.b;
    Contact& contact = world.contacts[first + slot];
    contact.normal = select(active, flip ? -normal : normal, zero3());
    contact.point_a = select(active, flip ? on_b : on_a, zero3());
    contact.point_b = select(active, flip ? on_a : on_b, zero3());
    contact.separation = select(active, point.separation - (margins.a + margins.b), 0.0F);
    contact.found = active;
    contact.active = active;
    contact.key = key;
    contact.shape_a = flip ? pair.b : pair.a;
    contact.shape_b = flip ? pair.a : pair.b;
    contact.body_a = world.shape_infos[contact.shape_a].body;
    contact.body_b = world.shape_infos[contact.shape_b].body;
    contact.slot = slot;
  }
}

#if STEEL_SWEEP_LANES == 1 && !defined(__CUDACC__)
KERNEL void collide_with_box_batches(World& world) {
  const auto shapes_at = [&](int pair) { return shapes_of(world.pairs[pair].key); };
  const auto are_boxes = [&](int pair) {
    return world.shape_infos[shapes_at(pair).a].type == ShapeType::kBox &&
           !is_general_pair(world, shapes_at(pair));
  };
  BoxBatch batch(*world.wide);
  const auto start_batch = [&](int first) {
    batch.clear();
    for (int next = first; next < world.pair_count && batch.has_room(); ++next) {
      if (!are_boxes(next)) continue;
      const ShapePair pair = shapes_at(next);
      const Pose b = pose_of_b(world, pair);
      const Query query = query_for(world, pair);
      batch.add({world.shapes[pair.a].size, world.shapes[pair.b].size, b.origin, b.axes,
                 query.reach, first_corner_of(world, pair).lean, one_if(query.lanes)});
    }
    batch.run(first_corner_of(world, shapes_at(first)).as_clipped);
  };
  world.contact_count = 0;
  for (int pair = 0; pair < world.pair_count; ++pair) {
    Manifold manifold;
    if (are_boxes(pair)) {
      if (!batch.has_answer()) start_batch(pair);
      batch.take(manifold);
    } else {
      collide_shapes(world, shapes_at(pair), query_for(world, shapes_at(pair)), manifold);
    }
    store_contacts(world, world.pairs[pair].key, manifold, world.contact_count);
    world.contact_count += manifold.points.longest();
  }
}
#endif

// Returns false, with PackHeader::pairs_needed set, if the pairs exceed World::pair_capacity.
KERNEL bool find_contacts(World& world) {
  find_pairs(world);
  const bool follows_mujoco = world.options.contacts.follows_mujoco;
  // MuJoCo's eight points between boxes take the room of two pairs.
  const int needed = (follows_mujoco ? 2 : 1) * world.pair_count +
                     (kMaxReducedPoints / kMaxManifoldPoints - 1) * world.mesh_pair_count;
  publish(world.header->pairs_needed, needed);
  if (needed > world.pair_capacity) return false;
  if (skips_far_pairs(world)) drop_far_pairs(world);
  if (skips_far_links(world)) drop_far_links(world);
  if (is_profiled(world)) count_shared_work(world, Work::kPairs, world.pair_count);
  enter(world, Stage::kNarrowPhase);
#if STEEL_SWEEP_LANES == 1 && !defined(__CUDACC__)
  if (world.wide != nullptr && world.pair_count > 2 && !follows_mujoco) {
    collide_with_box_batches(world);
    return true;
  }
#endif
  const int count = running_sum<int>(
      world.pair_count,
      [&](int pair) { return collide_pair(world, shapes_of(world.pairs[pair].key)); },
      [&](int pair, const PairContacts& found, int first) {
        store_contacts(world, world.pairs[pair].key, found.manifold, first);
      });
  publish(world.contact_count, count);
  return true;
}

// Between collision passes a contact keeps its normal, and its points move with their bodies. On a
// sphere or capsule the point is fixed to the core, or it would roll away from the contact. Returns
// the offset from that fixed point to the surface.
KERNEL_INLINE Vec3 rounding_offset(const World& world, int shape, const Vec3& normal) {
  const Shape& parameters = world.shapes[shape];
  const ShapeType type = world.shape_infos[shape].type;
  const bool is_round = type == ShapeType::kSphere || type == ShapeType::kCapsule;
  return normal * (is_round ? parameters.margin + parameters.size.x : parameters.margin);
}

KERNEL void hold_contacts(World& world) {
  publish(world.header->held_count, world.contact_count);
  for_each(world.contact_count, [&](int index) {
    Contact held = world.contacts[index];
    held.point_a -= rounding_offset(world, held.shape_a, held.normal);
    held.point_b += rounding_offset(world, held.shape_b, held.normal);
    held.point_a = point_to_body(world, held.body_a, held.point_a);
    held.point_b = point_to_body(world, held.body_b, held.point_b);
    world.held_contacts[index] = held;
  });
}

// Returns a held contact, moved to where World::frames now has its bodies.
KERNEL Contact carried_contact(const World& world, int index) {
  Contact contact = world.held_contacts[index];
  contact.point_a = point_to_world(world, contact.body_a, contact.point_a);
  contact.point_b = point_to_world(world, contact.body_b, contact.point_b);
  contact.point_a += rounding_offset(world, contact.shape_a, contact.normal);
  contact.point_b -= rounding_offset(world, contact.shape_b, contact.normal);
  contact.separation = dot(contact.normal, contact.point_b - contact.point_a);
  contact.found = contact.found && running(world);
  contact.active = contact.found;
  return contact;
}

KERNEL void reuse_held_contacts(World& world) {
  publish(world.contact_count, world.header->held_count);
  for_each(world.contact_count,
           [&](int index) { world.contacts[index] = carried_contact(world, index); });
}

// Holds the contacts for a solver that moves the bodies within a step. If collide_every is above 1,
// collide() has held them already.
KERNEL void hold_contacts_for_this_step(World& world) {
  if (world.options.collide_every == 1) hold_contacts(world);
}

// Finds the step's contacts, or reuses held ones. Returns false if there are too many pairs.
KERNEL bool collide(World& world) {
  place_shapes(world);
  if (world.header->step % world.options.collide_every != 0) {
    reuse_held_contacts(world);
    return true;
  }
  if (!find_contacts(world)) return false;
  const ContactOptions& options = world.options.contacts;
  if (world.has_compounds && !options.follows_mujoco) reduce_compound_pairs(world);
  if (!options.follows_newton && !options.follows_mujoco) remove_seam_contacts(world);
  if (world.options.collide_every > 1) hold_contacts(world);
  return true;
}

}  // namespace KERNEL_NAMESPACE
