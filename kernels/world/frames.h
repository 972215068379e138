// Places bodies and shapes in the world at the start of a step.
#pragma once

#include "kernels/world/profile.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE void place_body(World& world, int body) {
  const BodyState& state = world.states[body];
  const Matrix axes = rotation_matrix(state.orientation);
  // I⁻¹(world) = R I⁻¹ Rᵀ
  world.frames[body] = {{state.position, axes},
                        axes * world.bodies[body].inverse_inertia * transpose(axes)};
}

KERNEL void place_bodies(World& world) {
  for_each(world.body_count, [&](int body) { place_body(world, body); });
}

// A static body's frame is the world's.
KERNEL_INLINE Vec3 point_to_world(const World& world, int body, const Vec3& point) {
  return body == kStaticBody ? point : to_outer(world.frames[body].pose, point);
}
KERNEL_INLINE Vec3 point_to_body(const World& world, int body, const Vec3& point) {
  return body == kStaticBody ? point : to_local(world.frames[body].pose, point);
}
KERNEL_INLINE Quaternion frame_on(const World& world, int body, const Quaternion& local) {
  return body == kStaticBody ? local : world.states[body].orientation * local;
}

// I·ω in world axes.
KERNEL_INLINE Vec3 momentum_of(const World& world, int body, const Vec3& spin) {
  const Matrix& axes = world.frames[body].pose.axes;
  return axes * (world.bodies[body].inertia * transpose_times(axes, spin));
}

KERNEL void place_shapes(World& world) {
  for_each(world.shape_count, [&](int index) {
    const Shape& shape = world.shapes[index];
    const int body = world.shape_infos[index].body;
    const Quaternion orientation = body == kStaticBody
                                       ? shape.orientation
                                       : world.states[body].orientation * shape.orientation;
    world.shape_poses[index] = {point_to_world(world, body, shape.position),
                                rotation_matrix(orientation)};
  });
}

}  // namespace KERNEL_NAMESPACE
