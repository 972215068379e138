// From joint coordinates to the pose, velocity and acceleration of every link.
//
// A frame is carried from the parent's centre of mass through the joint to the child's. Everything
// is in world axes about a nearby point, so a small link far from its root loses no digits.
#pragma once

#include "kernels/world/integrate.h"

namespace KERNEL_NAMESPACE {

// The accelerations are those at zero joint acceleration: the centrifugal and Coriolis terms.
struct MovingFrame {
  BodyState state;
  Velocity acceleration;
};

// v += ω × r,   a += α × r + ω × (ω × r)
KERNEL_INLINE void shift(MovingFrame& frame, const Vec3& arm) {
  BodyState& state = frame.state;
  const Vec3 swing = cross(state.angular_velocity, arm);
  state.position += arm;
  state.velocity += swing;
  frame.acceleration.linear +=
      cross(frame.acceleration.angular, arm) + cross(state.angular_velocity, swing);
}

// α += ω × Δω
KERNEL_INLINE void add_spin(MovingFrame& frame, const Vec3& spin) {
  frame.acceleration.angular += cross(frame.state.angular_velocity, spin);
  frame.state.angular_velocity += spin;
}

KERNEL_INLINE void apply_dof_motion(World& world, int dof, MovingFrame& frame) {
  const Vec3& local = world.dofs[dof].direction;
  const DofState& coordinate = world.dof_states[dof];
  const Vec3 direction = rotate(frame.state.orientation, local);
  world.dof_frames[dof] = {direction, frame.state.position};
  const Vec3 rate = direction * coordinate.speed;
  if (world.dof_infos[dof].is_angular != 0) {
    add_spin(frame, rate);
    frame.state.orientation = frame.state.orientation * rotation_about(local, coordinate.position);
    return;
  }
  shift(frame, direction * coordinate.position);
  frame.state.velocity += rate;
  frame.acceleration.linear += cross(frame.state.angular_velocity, rate) * 2.0F;
}

// A ball joint's three dofs are about the axes of the joint frame on the parent.
KERNEL_INLINE void apply_ball_motion(World& world, int body, MovingFrame& frame) {
  const Matrix axes = rotation_matrix(frame.state.orientation);
  const int first = world.body_infos[body].first_dof;
  Vec3 spin = zero3();
  for (int i = 0; i < 3; ++i) {
    world.dof_frames[first + i] = {axes.column[i], frame.state.position};
    spin += axes.column[i] * world.dof_states[first + i].speed;
  }
  add_spin(frame, spin);
  frame.state.orientation = frame.state.orientation * world.ball_rotations[body];
}

// A floating root keeps its own pose. Its dofs use the world's axes, through its centre of mass.
KERNEL_INLINE MovingFrame floating_frame(World& world, int body, BodyState state) {
  const int first = world.body_infos[body].first_dof;
  const DofState* dofs = world.dof_states + first;
  for (int i = 0; i < 6; ++i) world.dof_frames[first + i] = {unit_axis(i % 3), state.position};
  state.velocity = {dofs[0].speed, dofs[1].speed, dofs[2].speed};
  state.angular_velocity = {dofs[3].speed, dofs[4].speed, dofs[5].speed};
  return {state, {zero3(), zero3()}};
}

KERNEL_INLINE MovingFrame jointed_frame(World& world, int body) {
  const BodyInfo& info = world.body_infos[body];
  const Joint& joint = world.joints[body];
  MovingFrame frame = {{joint.parent_anchor, joint.parent_frame, zero3(), zero3()},
                       {zero3(), zero3()}};
  if (info.parent != kStaticBody) {
    frame = {world.states[info.parent], world.link_accelerations[info.parent]};
    shift(frame, rotate(frame.state.orientation, joint.parent_anchor));
    frame.state.orientation = frame.state.orientation * joint.parent_frame;
  }
  if (info.role == Role::kBall) {
    apply_ball_motion(world, body, frame);
  } else {
    for (int i = 0; i < info.dof_count; ++i) apply_dof_motion(world, info.first_dof + i, frame);
  }
  frame.state.orientation = normalize(frame.state.orientation * conjugate(joint.child_frame));
  shift(frame, -rotate(frame.state.orientation, joint.child_anchor));
  return frame;
}

// Calls visit(body) for each link of an articulation, parents first.
template <class Visit>
KERNEL_INLINE void for_each_link(const World& world, const ArticulationInfo& articulation,
                                 Visit visit) {
  for (int i = 0; i < articulation.link_count; ++i)
    visit(world.articulation_links[articulation.first_link + i]);
}

// Sets the state of every link, except in a frozen world. `root_pose(body)` places a floating root.
template <class RootPose>
KERNEL_INLINE void place_articulation(World& world, const ArticulationInfo& articulation,
                                      bool has_moved, RootPose root_pose) {
  for_each_link(world, articulation, [&](int body) {
    const MovingFrame frame = world.body_infos[body].role == Role::kFloatingRoot
                                  ? floating_frame(world, body, root_pose(body))
                                  : jointed_frame(world, body);
    const BodyState next = select(running(world), frame.state, world.states[body]);
    if (has_moved) world.motions[body] = motion_between(world.states[body], next);
    world.states[body] = next;
    world.link_accelerations[body] = frame.acceleration;
  });
}

KERNEL void forward_kinematics(World& world, const ArticulationInfo& articulation) {
  place_articulation(world, articulation, false, [&](int body) { return world.states[body]; });
}

// A kinematic body's velocity changes between steps. Its links feel that as an acceleration over
// the next step.
KERNEL void follow_kinematic_parents(World& world) {
  const float rate = 1.0F / world.options.dt;
  for_each(world.body_count, [&](int body) {
    if (world.body_infos[body].role != Role::kKinematic) return;
    const Velocity now = velocity_of(world, body);
    Velocity& before = world.base_velocities[body];
    world.link_accelerations[body] = {(now.linear - before.linear) * rate,
                                      (now.angular - before.angular) * rate};
    before = now;
  });
  for_each(world.articulation_count,
           [&](int index) { forward_kinematics(world, world.articulations[index]); });
  place_bodies(world);
}

KERNEL_INLINE Vec3 load_vec3(const Real* speeds) { return {speeds[0], speeds[1], speeds[2]}; }

// Moves q by h·World::moving_dof_speeds, and keeps World::dof_speeds as q̇, as integrate() does for
// free bodies. Only a floating root is damped.
KERNEL void integrate_articulations(World& world) {
  const float dt = world.options.dt;
  const Mask moves = running(world);
  for_each(world.articulation_count, [&](int index) {
    const ArticulationInfo& articulation = world.articulations[index];
    for_each_link(world, articulation, [&](int body) {
      const BodyInfo& info = world.body_infos[body];
      const Real* moving = world.moving_dof_speeds + info.first_dof;
      if (info.role == Role::kBall)
        world.ball_rotations[body] = spun(world.ball_rotations[body], load_vec3(moving), dt);
      for (int i = 0; i < info.dof_count; ++i) {
        DofState& state = world.dof_states[info.first_dof + i];
        Real speed = world.dof_speeds[info.first_dof + i];
        if (info.role == Role::kFloatingRoot) {
          const Body& parameters = world.bodies[body];
          speed = speed * decay(i < 3 ? parameters.linear_damping : parameters.angular_damping, dt);
        }
        const Real position =
            info.role == Role::kJointed ? state.position + moving[i] * dt : Real(0.0F);
        state = {select(moves, position, state.position), select(moves, speed, state.speed)};
      }
    });
    place_articulation(world, articulation, true, [&](int body) {
      const Real* moving = world.moving_dof_speeds + world.body_infos[body].first_dof;
      return moved(world.states[body], {load_vec3(moving), load_vec3(moving + 3)}, dt);
    });
  });
}

// Ends a step by integrating every world that has not diverged.
KERNEL void move_world(World& world) {
  enter(world, Stage::kIntegration);
  freeze_blown_worlds(world, world.moving_velocities, world.moving_dof_speeds);
  freeze_blown_worlds(world, world.velocities, world.dof_speeds);
  integrate(world);
  if (!world.options.maximal_coordinates) integrate_articulations(world);
  enter(world, Stage::kSolve);
}

}  // namespace KERNEL_NAMESPACE
