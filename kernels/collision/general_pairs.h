// The shape pairs that have no routine of their own: convex solids, and meshes.
#pragma once

#include "kernels/collision/broad_phase.h"
#include "kernels/mesh/mesh_convex.h"
#include "kernels/mesh/mesh_mesh.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE bool is_primitive(ShapeType type) {
  return type <= ShapeType::kCapsule || type == ShapeType::kBox;
}

KERNEL_INLINE bool is_general_pair(const World& world, ShapePair pair) {
  return !is_primitive(world.shape_infos[pair.a].type) ||
         !is_primitive(world.shape_infos[pair.b].type);
}

KERNEL_INLINE const MeshHeader* mesh_of(const World& world, int shape) {
  const int mesh = world.shape_infos[shape].mesh;
  return mesh == kNoMesh ? nullptr : world.meshes[mesh];
}

KERNEL_INLINE Convex convex_of(const World& world, int shape, const Pose& pose) {
  const Shape& numbers = world.shapes[shape];
  return {
      world.shape_infos[shape].type, mesh_of(world, shape), numbers.size, numbers.radius, pose, {}};
}

// Returns the velocity of a shape's body, at a point.
KERNEL_INLINE Velocity velocity_at(const World& world, int shape, const Vec3& point) {
  const int body = world.shape_infos[shape].body;
  const Velocity velocity = velocity_of(world, body);
  if (body == kStaticBody) return velocity;
  return {velocity.linear + cross(velocity.angular, point - world.states[body].position),
          velocity.angular};
}

// Returns the widest gap that the shapes might close before the next collision pass. Their motion
// is taken at the smaller shape. Of two bodies that move together, either may be stopped at once,
// unless they are links of one robot.
KERNEL Real closing_reach(const World& world, ShapePair pair) {
  const Real radius_a = world.shapes[pair.a].radius;
  const Real radius_b = world.shapes[pair.b].radius;
  const Vec3 centre = select(radius_a < radius_b, world.shape_poses[pair.a].origin,
                             world.shape_poses[pair.b].origin);
  const Velocity a = velocity_at(world, pair.a, centre);
  const Velocity b = velocity_at(world, pair.b, centre);
  const Real radius = min(radius_a, radius_b);
  const Real reach =
      look_ahead(world, {b.linear - a.linear, b.angular - a.angular}, radius, radius);
  const int first = articulation_of(world, world.shape_infos[pair.a].body);
  if (first != kNoArticulation && first == articulation_of(world, world.shape_infos[pair.b].body))
    return reach;
  return max(reach,
             max(look_ahead(world, a, radius, radius), look_ahead(world, b, radius, radius)));
}

// Each part of mesh B is a solid against mesh A.
KERNEL_APART void collide_mesh_parts(const MeshHeader& a, const Vec3& half_a, const MeshHeader& b,
                                     const Pose& pose, Mask lanes, ContactBins& bins) {
  const OrientedBox box = oriented_box(inverse(pose), half_a, bins.reach());
  search(
      b, b.parts, lanes, [&](const Bounds& node, Mask) { return may_overlap(box, node); },
      [&](const MeshPart& part, Mask here) {
        collide_mesh_convex({a, convex_of(b, part, pose), zero3(), here}, bins);
      });
}

// Shape A is a mesh, and if B is one too and either has parts, B has. `near` is the widest gap for
// which all contacts are found.
KERNEL_APART void collide_with_mesh(const World& world, ShapePair pair, const Pose& b,
                                    const Query& query, Real near, Manifold& manifold) {
  const MeshHeader& mesh = *mesh_of(world, pair.a);
  const Real scale = min(world.shapes[pair.a].radius, world.shapes[pair.b].radius);
  ContactBins bins(scale, near);
  if (world.shape_infos[pair.b].type == ShapeType::kMesh) {
    const MeshHeader& other = *mesh_of(world, pair.b);
    other.parts.items.count > 0
        ? collide_mesh_parts(mesh, world.shapes[pair.a].size, other, b, query.lanes, bins)
        : collide_meshes(mesh, other, b, scale, query.lanes, bins);
    return bins.choose(manifold);
  }
  const Vec3 velocity = velocity_of(world, world.shape_infos[pair.b].body).linear -
                        velocity_of(world, world.shape_infos[pair.a].body).linear;
  const Vec3 travel = transpose_times(world.shape_poses[pair.a].axes, velocity) *
                      (world.options.contacts.follows_newton ? time_between_passes(world) : 0.0F);
  const Convex solid = convex_of(world, pair.b, b);
  collide_mesh_convex({mesh, solid, travel, query.lanes}, bins);
  bins.choose(manifold);
  const Mask is_distant = query.lanes && !bins.has_any() && query.reach > near;
  if (any(is_distant))
    add_distant_contact({mesh, solid, travel, is_distant}, query.reach, manifold);
}

// A wide gap round a fine mesh would bring in thousands of triangles, so a mesh has contacts only
// as far out as they might close. `margin` is the part of the reach that grows the surfaces.
KERNEL_APART void collide_mesh_pair(const World& world, ShapePair pair, const Pose& b,
                                    const Query& query, Real margin, Manifold& manifold) {
  const Real near = min(closing_reach(world, pair) + margin, query.reach);
  const ShapeType type = world.shape_infos[pair.a].type;
  if (type == ShapeType::kPlane) {
    ContactBins bins(world.shapes[pair.b].radius, near);
    collide_plane_mesh(*mesh_of(world, pair.b), b, query.lanes, bins);
    return bins.choose(manifold);
  }
  const bool are_meshes = type == world.shape_infos[pair.b].type;
  if (type == ShapeType::kMesh && !(are_meshes && mesh_of(world, pair.a)->parts.items.count > 0))
    return collide_with_mesh(world, pair, b, query, near, manifold);
  const Pose a = inverse(b);
  collide_with_mesh(world, {pair.b, pair.a}, a, query, near, manifold);
  for (int slot = 0; slot < manifold.points.longest(); ++slot) {
    const ContactPoint point = seen_from_b(a, {manifold.points[slot], manifold.own_normals[slot]});
    manifold.points[slot] = point;
    manifold.own_normals[slot] = point.normal;
  }
}

}  // namespace KERNEL_NAMESPACE
