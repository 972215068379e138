// Sends the shape pairs that have no specialised routine to GJK/EPA in convex/, one lane at a time.
#pragma once

#include "kernels/collision/manifold.h"
#include "kernels/world/world.h"

#if STEEL_SWEEP_LANES == 1
#include "kernels/convex/collide.h"
#endif

namespace KERNEL_NAMESPACE {

KERNEL_INLINE bool is_primitive(ShapeType type) {
  return type <= ShapeType::kCapsule || type == ShapeType::kBox;
}

KERNEL_INLINE bool is_convex_pair(const World& world, ShapePair pair) {
  return !is_primitive(world.shape_infos[pair.a].type) ||
         !is_primitive(world.shape_infos[pair.b].type);
}

KERNEL_INLINE VectorOf<float> in_lane(const Vec3& vector, int lane) {
  return {in_lane(vector.x, lane), in_lane(vector.y, lane), in_lane(vector.z, lane)};
}

KERNEL_INLINE Vec3 in_every_lane(const VectorOf<float>& vector) {
  return {vector.x, vector.y, vector.z};
}

KERNEL_INLINE Vec3 travel_of_b(const World& world, ShapePair pair) {
  const Vec3 velocity = velocity_of(world, world.shape_infos[pair.b].body).linear -
                        velocity_of(world, world.shape_infos[pair.a].body).linear;
  return transpose_times(world.shape_poses[pair.a].axes, velocity) *
         (to_real(world.options.collide_every) * world.options.dt);
}

KERNEL_APART void collide_convex_pair(const World& world, ShapePair pair, const Pose& b,
                                      const Query& query, Manifold& manifold) {
  manifold.normal = zero3();
  manifold.has_own_normals = true;
  const Vec3 travel = travel_of_b(world, pair);
  for (Vec3& normal : manifold.own_normals) normal = zero3();
  for (int lane = 0; lane < STEEL_SWEEP_LANES; ++lane) {
    if (!holds_in(query.lanes, lane)) continue;
    const auto side = [&](int shape) {
      const ShapeInfo& info = world.shape_infos[shape];
      return ConvexSide{info.type, in_lane(world.shapes[shape].size, lane),
                        in_lane(world.shapes[shape].radius, lane),
                        info.mesh == kNoMesh ? nullptr : world.meshes + info.mesh};
    };
    const Vec3* axes = b.axes.column;
    const ConvexTask task = {
        side(pair.a),
        side(pair.b),
        in_lane(b.origin, lane),
        {{in_lane(axes[0], lane), in_lane(axes[1], lane), in_lane(axes[2], lane)}},
        in_lane(query.reach, lane),
        in_lane(travel, lane),
        world.options.contacts.follows_newton};
    ConvexAnswer answer;
#if STEEL_SWEEP_LANES == 1
    convex::collide_convex(task, answer);
#else
    kScalarBackend.collide_convex(task, answer);
#endif
    for (int slot = 0; slot < answer.count; ++slot) {
      const ConvexAnswer::Contact& point = answer.points[slot];
      const Mask here = only_lane(lane);
      manifold.own_normals[slot] =
          select(here, in_every_lane(point.normal), manifold.own_normals[slot]);
      manifold.points.push(here,
                           {in_every_lane(point.a), in_every_lane(point.b), point.separation});
    }
  }
}

}  // namespace KERNEL_NAMESPACE
