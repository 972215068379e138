// What the monitor does before and after each step. See monitor/interface.h.
#pragma once

#include "kernels/math/rotation.h"
#include "kernels/monitor/trackers.h"

namespace KERNEL_NAMESPACE {

KERNEL void start_monitor(World& world) {
  for_each(world.body_count, [&](int body) {
    world.body_monitors[body].start_position = world.states[body].position;
  });
  for_each(world.dof_count, [&](int dof) {
    const Real position = world.dof_states[dof].position;
    world.dof_monitors[dof] = {
        position, world.controls[dof].target, 0.0F, {position, position, 0.0F, 0.0F}, {0.0F, 0.0F}};
  });
}

// This runs before and after each step. The sum bounds the work at any speed in between.
KERNEL void account_for_wrenches(World& world) {
  for_each(world.body_count, [&](int body) {
    world.body_monitors[body].supplied += formulas::pushing_work(
        world.applied_wrenches[body], world.states[body], Real(world.options.dt));
  });
}

KERNEL_INLINE Real thickness_of(const World& world, int shape) {
  const ShapeInfo& info = world.shape_infos[shape];
  return info.type == ShapeType::kMesh ? Real(world.meshes[info.mesh]->inner_depth)
                                       : 2.0F * world.safe_depths[shape];
}

// A plane cannot be crossed.
KERNEL_INLINE bool is_on_mesh(const World& world, const Contact& contact) {
  const ShapeType a = world.shape_infos[contact.shape_a].type;
  return a == ShapeType::kMesh ||
         (a != ShapeType::kPlane && world.shape_infos[contact.shape_b].type == ShapeType::kMesh);
}

// Finds a contact so deep that the middles of a mesh's wall and of another shape nearly meet.
KERNEL Mask find_buried_pair(World& world) {
  Real shapes[2] = {0.0F, 0.0F};
  for (int index = 0; index < world.contact_count; ++index) {
    const Contact& contact = world.contacts[index];
    if (!is_on_mesh(world, contact)) continue;
    const Real middles =
        thickness_of(world, contact.shape_a) + thickness_of(world, contact.shape_b);
    const Mask is_buried = contact.found && contact.separation < -0.7F * middles;
    shapes[0] = select(is_buried, to_real(contact.shape_a + 1), shapes[0]);
    shapes[1] = select(is_buried, to_real(contact.shape_b + 1), shapes[1]);
  }
  const Mask is_old = shapes[0] > 0.0F && world.monitor->buried_a < 0.0F;
  once([&] {
    world.monitor->buried_a = select(is_old, -1.0F, shapes[0]);
    world.monitor->buried_b = select(is_old, -1.0F, shapes[1]);
  });
  return world.monitor->buried_a > 0.0F;
}

// Runs after collision detection. Returns the lanes in which a contact is so deep that a shape's
// centre may be inside the other shape by the step's end.
KERNEL Mask monitor_before_step(World& world) {
  run_trackers(world);
  if (world.takes_wrenches) account_for_wrenches(world);
  if (world.monitor_info.screens == 0) return Real(0.0F) > 0.0F;
  for_each(world.body_count, [&](int body) {
    world.body_monitors[body].previous_position = world.states[body].position;
    world.body_monitors[body].previous_orientation = world.states[body].orientation;
  });
  const Mask is_buried = world.has_triangles ? find_buried_pair(world) : Mask(false);
  return one_if(is_buried) + total_of(world.contact_count,
                                      [&](int index) {
                                        const Contact& contact = world.contacts[index];
                                        const Real safe = min(world.safe_depths[contact.shape_a],
                                                              world.safe_depths[contact.shape_b]);
                                        return one_if(contact.found && contact.separation < -safe);
                                      }) >
         0.0F;
}

KERNEL void account_for_drives(World& world) {
  const Real rate = 1.0F / world.options.dt;
  for_each(world.dof_count, [&](int index) {
    if (world.dof_infos[index].is_scalar == 0) return;
    const Dof& dof = world.dofs[index];
    const Control& control = world.controls[index];
    const DofState& state = world.dof_states[index];
    DofMonitor& monitor = world.dof_monitors[index];
    const formulas::Drive<Real> drive = {
        dof.ke, dof.kd,
        select(world.monitor->limits_effort > 0.0F, dof.effort_limit, formulas::kUnlimitedEffort),
        world.monitor->drive_swing};
    const Mask is_retargeted = control.target != monitor.previous_target;
    if (any(is_retargeted)) {
      monitor.supplied += select(
          is_retargeted,
          formulas::retargeting_work(drive, monitor.previous_target - monitor.previous_position,
                                     control.target - monitor.previous_position),
          0.0F);
    }
    const Real moved = state.position - monitor.previous_position;
    monitor.supplied +=
        formulas::driving_work(drive, control.target_velocity, control.force, moved, moved * rate);
    formulas::raise_peaks(monitor.peaks, drive, state.position, state.speed,
                          control.target - state.position, control.target_velocity - state.speed);
    monitor.effort = formulas::effort_of(drive, dof.effort_limit, control.target - state.position,
                                         control.target_velocity - state.speed, control.force);
    monitor.previous_position = state.position;
    monitor.previous_target = control.target;
  });
}

// An impulse J from a body that moves at v and turns at ω does no more work than J·v + |J × ω|·r.
KERNEL_INLINE void account_for_push(World& world, int pusher, int body, const Touch& touch,
                                    float sign) {
  // Removing overlap adds energy too, and some solvers only estimate their impulses.
  constexpr float kAllowance = 3.0F;
  if (pusher == kStaticBody || body == kStaticBody) return;
  BodyMonitor& monitor = world.body_monitors[body];
  const Mask is_present = touch.present > 0.0F;
  if (world.body_infos[pusher].articulation != kNoArticulation) {
    const Mask acts = length_squared(touch.impulse) > 0.0F || touch.separation < 0.0F;
    monitor.has_met_link = select(is_present && acts, 1.0F, monitor.has_met_link);
  }
  if (world.body_infos[pusher].base == kStaticBody) return;
  const BodyState& state = world.states[pusher];
  const Real work = max(dot(touch.impulse, state.velocity) * sign, 0.0F) +
                    sqrt(length_squared(cross(touch.impulse, state.angular_velocity))) *
                        world.bodies[pusher].radius;
  monitor.supplied += select(is_present, kAllowance * work, 0.0F);
}

KERNEL void account_for_touches(World& world) {
  once([&] {
    for (int index = 0; index < world.header->touch_count; ++index) {
      const int a = world.shape_infos[world.touch_pairs[index].a].body;
      const int b = world.shape_infos[world.touch_pairs[index].b].body;
      account_for_push(world, a, b, world.touches[index], 1.0F);
      account_for_push(world, b, a, world.touches[index], -1.0F);
    }
  });
}

// Returns roughly the squared speed of the body's fastest point.
KERNEL_INLINE Real squared_speed_of(const World& world, int body) {
  const BodyState& state = world.states[body];
  return length_squared(state.velocity) +
         square(world.bodies[body].radius) * length_squared(state.angular_velocity);
}

KERNEL_INLINE Real squared_distance(const Quaternion& a, const Quaternion& b) {
  return length_squared(vector_part(a) - vector_part(b)) + square(a.w - b.w);
}

// Returns a bound on the squared distance that any point of the body moved in the step. Two unit
// quaternions differ by about half the angle between them, and (a + b)² ≤ 2(a² + b²).
KERNEL_INLINE Real squared_travel_of(const World& world, int body) {
  const BodyMonitor& monitor = world.body_monitors[body];
  const Real rotation =
      squared_distance(world.states[body].orientation, monitor.previous_orientation);
  const Real shift = length_squared(world.states[body].position - monitor.previous_position);
  return 2.0F * (shift + 4.0F * rotation * square(monitor.reach));
}

// Returns a bound on the distance that any point of a body moved in the step, as seen from `other`.
KERNEL Real travel_against(const World& world, int other, int body) {
  const BodyMonitor& monitor = world.body_monitors[body];
  Vec3 places[2] = {monitor.previous_position, world.states[body].position};
  Quaternion turns[2] = {monitor.previous_orientation, world.states[body].orientation};
  for (int time = 0; time < 2 && other != kStaticBody; ++time) {
    const BodyMonitor& past = world.body_monitors[other];
    const BodyState& now = world.states[other];
    const Quaternion back = conjugate(time == 0 ? past.previous_orientation : now.orientation);
    places[time] = rotate(back, places[time] - (time == 0 ? past.previous_position : now.position));
    turns[time] = back * turns[time];
  }
  return sqrt(length_squared(places[1] - places[0])) +
         2.0F * monitor.reach * sqrt(squared_distance(turns[1], turns[0]));
}

// Whether the step moved a body far enough to jump through something that was near it.
KERNEL Mask may_have_jumped(World& world) {
  const Mask is_fast = total_of(world.body_count, [&](int body) {
                         return one_if(squared_travel_of(world, body) >
                                       square(world.body_monitors[body].safe_travel));
                       }) > 0.0F;
  // Without joints far pairs may be left out, and which they are depends on the other lanes.
  if (world.articulation_count == 0 || !any(is_fast)) return is_fast;
  const Real unseen = total_of(world.body_count, [&](int body) {
    return one_if(squared_travel_of(world, body) > square(world.body_monitors[body].seen_travel));
  });
  // A far pair of links that was left out could not have counted here.
  const Real reached = total_of(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    const Real safe = min(world.safe_depths[contact.shape_a], world.safe_depths[contact.shape_b]);
    return one_if(contact.found && contact.separation + safe <
                                       travel_against(world, contact.body_a, contact.body_b));
  });
  return is_fast && unseen + reached > 0.0F;
}

// Whether the step may have left a contact with a mesh as deep as the thinner shape's middle.
KERNEL Mask doubts_meshes(const World& world) {
  return total_of(world.contact_count, [&](int index) {
           const Contact& contact = world.contacts[index];
           if (!is_on_mesh(world, contact)) return Real(0.0F);
           const Real thinner =
               min(thickness_of(world, contact.shape_a), thickness_of(world, contact.shape_b));
           return one_if(contact.found &&
                         contact.separation + thinner <
                             travel_against(world, contact.body_a, contact.body_b));
         }) > 0.0F;
}

// An explosion is shown to the judge each time that it doubles the fastest body's energy.
KERNEL void screen_step(World& world, Mask has_deep_contact) {
  const Real mark = world.monitor->speed_mark;
  const Real limit = square(world.monitor->speed_limit);
  const Mask is_suspect = total_of(world.body_count, [&](int body) {
                            return one_if(squared_speed_of(world, body) > mark ||
                                          length_squared(world.states[body].velocity) > limit);
                          }) > 0.0F;
  const Mask doubts = world.has_triangles ? doubts_meshes(world) : Mask(false);
  const Mask may_fall_through = may_have_jumped(world) || has_deep_contact || doubts;
  const Mask wants_judge =
      (is_suspect || may_fall_through) && running(world) && world.monitor->is_muted == 0.0F;
  once([&] {
    world.monitor->may_fall_through = one_if(may_fall_through);
    world.monitor->doubts_meshes = one_if(doubts);
    world.monitor->wants_judge = one_if(wants_judge);
    world.header->wants_judge = any(wants_judge) ? 1 : 0;
    for (int body = 0; body < world.body_count && any(is_suspect); ++body) {
      const Real speed = squared_speed_of(world, body);
      world.monitor->speed_mark =
          max(select(speed > mark, 2.0F * speed, mark), world.monitor->speed_mark);
    }
  });
}

KERNEL void monitor_after_step(World& world, Mask has_deep_contact) {
  if (world.dof_count > 0) account_for_drives(world);
  if (world.takes_wrenches) account_for_wrenches(world);
  if (world.monitor_info.accounts_for_touches != 0) account_for_touches(world);
  if (world.monitor_info.screens != 0) screen_step(world, has_deep_contact);
}

}  // namespace KERNEL_NAMESPACE
