// The metrics' running reductions, updated within the step. kernels/measure defines each quantity.
#pragma once

#include "kernels/monitor/formulas.h"
#include "kernels/world/frames.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Vec3 frame_origin(const World& world, int body) {
  return to_outer(world.frames[body].pose, -world.body_monitors[body].centre);
}

KERNEL_INLINE Vec3 tracked_position(const World& world, const TrackerInfo& info) {
  const Vec3 position = frame_origin(world, info.subject);
  if (info.relative_to == kStaticBody) return position;
  return transpose_times(world.frames[info.relative_to].pose.axes,
                         position - frame_origin(world, info.relative_to));
}

// Returns the energy in J. Heights are measured from the start, so that float keeps small
// differences.
KERNEL Real mechanical_energy(const World& world) {
  Real energy = 0.0F;
  for (int body = 0; body < world.body_count; ++body) {
    const BodyState& state = world.states[body];
    const Vec3 shift = state.position - world.body_monitors[body].start_position;
    energy += world.bodies[body].mass *
                  (0.5F * length_squared(state.velocity) - dot(gravity_on(world, body), shift)) +
              0.5F * dot(state.angular_velocity, momentum_of(world, body, state.angular_velocity));
  }
  for (int dof = 0; dof < world.dof_count; ++dof)
    energy += 0.5F * world.dofs[dof].armature * square(world.dof_states[dof].speed);
  return energy;
}

// Calls visit(touch, sign) for the subject's touches. sign·impulse is the impulse on the subject.
template <class Visit>
KERNEL_INLINE void for_each_tracked_touch(const World& world, const TrackerInfo& info,
                                          Visit visit) {
  const auto counts = [&](int shape, int other) {
    return world.shape_infos[shape].body == info.subject &&
           (info.against == kAnyShape ||
            world.monitor_info.shape_flags[info.against * world.shape_count + other] != 0);
  };
  for (int index = 0; index < world.header->touch_count; ++index) {
    const ShapePair pair = world.touch_pairs[index];
    if (counts(pair.b, pair.a)) visit(world.touches[index], 1.0F);
    if (counts(pair.a, pair.b)) visit(world.touches[index], -1.0F);
  }
}

KERNEL Real tracked_penetration(const World& world, const TrackerInfo& info) {
  Real depth = 0.0F;
  for_each_tracked_touch(world, info, [&](const Touch& touch, float) {
    depth = select(touch.present > 0.0F, max(-touch.separation, depth), depth);
  });
  return depth;
}

KERNEL Real tracked_force(const World& world, const TrackerInfo& info) {
  Vec3 impulse = zero3();
  for_each_tracked_touch(world, info, [&](const Touch& touch, float sign) {
    impulse = select(touch.present > 0.0F, impulse + touch.impulse * sign, impulse);
  });
  return sqrt(length_squared(impulse)) / world.options.dt;
}

KERNEL_INLINE Real tracked_gap(const World& world, int loop) {
  const LoopInfo& info = world.loop_infos[loop];
  const Joint& joint = world.loops[loop].joint;
  return sqrt(length_squared(point_to_world(world, info.parent, joint.parent_anchor) -
                             point_to_world(world, info.child, joint.child_anchor)));
}

KERNEL_INLINE Real joint_sample(const World& world, const TrackerInfo& info, Tracker& tracker) {
  const DofState& state = world.dof_states[info.subject];
  if (world.header->step == info.origin_step) tracker.origin.x = state.position;
  const Real goal = info.has_level != 0 ? tracker.level : world.controls[info.subject].target;
  const Real move = goal - tracker.origin.x;
  const Real past = state.position - goal;
  switch (info.quantity) {
    case Quantity::kJointPosition:
      return state.position;
    case Quantity::kJointVelocity:
      return state.speed;
    case Quantity::kJointSpeed:
      return abs(state.speed);
    case Quantity::kOvershoot:
      return formulas::overshoot(move, past, info.is_share != 0);
    case Quantity::kUnsettled:
      return formulas::unsettled(move, past, tracker.band);
    case Quantity::kTrackingError:
      return abs(past);
    case Quantity::kJointTorque:
      return abs(world.dof_monitors[info.subject].effort.force);
    case Quantity::kSaturation:
      return world.dof_monitors[info.subject].effort.saturated;
    default:
      return formulas::limit_excess(world.dofs[info.subject].lower, world.dofs[info.subject].upper,
                                    state.position);
  }
}

KERNEL_INLINE Real position_sample(const World& world, const TrackerInfo& info, Tracker& tracker) {
  const Vec3 position = tracked_position(world, info);
  if (world.header->step == info.origin_step) tracker.origin = position;
  const Vec3 shift = position - tracker.origin;
  const Real rise = info.has_level != 0 ? position.z - tracker.level : shift.z;
  switch (info.quantity) {
    case Quantity::kHeight:
      return position.z;
    case Quantity::kRise:
      return rise;
    case Quantity::kSag:
      return -rise;
    case Quantity::kDrift:
      return sqrt(square(shift.x) + square(shift.y));
    default:
      return sqrt(length_squared(shift));
  }
}

// Returns the sample in SI units. At TrackerInfo::origin_step it also records Tracker::origin.
KERNEL_INLINE Real tracked_sample(const World& world, const TrackerInfo& info, Tracker& tracker) {
  switch (info.quantity) {
    case Quantity::kSpeed:
      return sqrt(length_squared(world.states[info.subject].velocity));
    case Quantity::kSpin:
      return sqrt(length_squared(world.states[info.subject].angular_velocity));
    case Quantity::kPenetration:
      return tracked_penetration(world, info);
    case Quantity::kContactForce:
      return tracked_force(world, info);
    case Quantity::kLoopGap:
      return tracked_gap(world, info.subject);
    case Quantity::kEnergyGain: {
      const Real energy = mechanical_energy(world);
      if (world.header->step == info.origin_step) tracker.origin.x = energy;
      return energy - tracker.origin.x;
    }
    default:
      return info.quantity >= Quantity::kJointPosition ? joint_sample(world, info, tracker)
                                                       : position_sample(world, info, tracker);
  }
}

KERNEL_INLINE void reduce_sample(const World& world, const TrackerInfo& info, Tracker& tracker,
                                 Real sample) {
  const int taken = world.header->step - info.first_step;
  if (info.reduce == Reduce::kMean || info.reduce == Reduce::kRms) {
    // Kahan's sum.
    const Real addend = (info.reduce == Reduce::kRms ? square(sample) : sample) - tracker.rounding;
    const Real sum = tracker.value + addend;
    tracker.rounding = (sum - tracker.value) - addend;
    tracker.value = sum;
  } else if (info.reduce == Reduce::kSettling) {
    tracker.value = select(sample != 0.0F, to_real(taken + 1), tracker.value);
  } else if (info.reduce == Reduce::kApex) {
    formulas::follow_bounce(tracker.bounce, world.states[info.subject].velocity.z, sample,
                            tracker.impact);
  } else if (taken == 0) {
    tracker.value = sample;
  } else {
    tracker.value =
        info.reduce == Reduce::kMax ? max(sample, tracker.value) : min(sample, tracker.value);
  }
}

// Samples the state from which the step starts, once the bodies are placed.
KERNEL void run_trackers(World& world) {
  const int step = world.header->step;
  for_each(world.monitor_info.tracker_count, [&](int index) {
    const TrackerInfo& info = world.monitor_info.trackers[index];
    const bool in_window = step >= info.first_step && step < info.end_step;
    if (!in_window && step != info.origin_step) return;
    const Real sample = tracked_sample(world, info, world.trackers[index]);
    if (in_window) reduce_sample(world, info, world.trackers[index], sample);
  });
}

}  // namespace KERNEL_NAMESPACE
