// The quantities that measure bodies, in SI units. Positions are those of the body's frame.
#pragma once

#include "kernels/measure/metrics_state.h"

namespace steel_sweep::measure {

// Everything that a sample may depend on.
struct Observation {
  const MetricsState& metrics;
  const Model& model;
  const MetricSpec& spec;
  const FrameView& now;
  Posture start;
  Posture window_start;  // Equals the current state until the window begins.
  double elapsed;        // s, since the window began
};

SHARED Vector position_in(const Observation& seen, List<const BodyState> states, std::size_t body) {
  return pose_of(seen.model.bodies[body], states[body]).position;
}

SHARED double height(const Observation& seen, std::size_t body) {
  return position_in(seen, seen.now.states, body).z;
}

SHARED double rise(const Observation& seen, std::size_t body) {
  return height(seen, body) -
         seen.spec.rest_z.value_or(position_in(seen, seen.start.states, body).z);
}

// Returns the distance from the reference run. A reference that has every step is interpolated
// linearly; any other is known only at its frames. The position is rounded to float as the
// reference's were, so that equal runs differ by exactly zero.
SHARED double deviation(const Observation& seen, std::size_t body) {
  const MetricsConfig& config = *seen.metrics.config;
  if (seen.metrics.reference.empty() || !config.reference_poses) return kMissing;
  const Cadence& poses = *config.reference_poses;
  const double reference_tick =
      std::min(poses.is_every_step() ? seen.now.step * (poses.hz / config.clock.samples.hz)
                                     : config.clock.frames.tick_at(seen.now.step),
               poses.ticks - 1.0);
  const auto before = static_cast<std::size_t>(reference_tick);
  const double share = reference_tick - static_cast<double>(before);
  const auto position_at = [&](std::size_t tick) {
    const List<const float> pose =
        seen.metrics.reference.row(tick * seen.model.bodies.size() + body, kPoseWidth);
    return widen(kernels::VectorOf<float>{pose[0], pose[1], pose[2]});
  };
  const Vector reference =
      share == 0 ? position_at(before)
                 : position_at(before) * (1 - share) + position_at(before + 1) * share;
  return length(widen(narrow(position_in(seen, seen.now.states, body))) - reference);
}

SHARED double cloth_sag(const Observation& seen) {
  double deepest = -kInfinity;
  for (std::size_t i = 0; i < seen.now.particles.size(); ++i) {
    const double rest = seen.spec.rest_z.value_or(seen.metrics.start_particles[i].position.z);
    deepest = std::max(deepest, rest - seen.now.particles[i].position.z);
  }
  return deepest;
}

// Returns how far the body is from its `earlier` position, in the frame of MetricSpec::relative_to.
SHARED double distance_since(const Observation& seen, const Posture& earlier, std::size_t body) {
  const auto relative_position = [&](List<const BodyState> states) {
    const Vector position = position_in(seen, states, body);
    const int other = seen.spec.relative_to;
    return other == kNoBody ? position : to_local(pose_in(seen.model, states, other), position);
  };
  return length(relative_position(seen.now.states) - relative_position(earlier.states));
}

// The rate is taken over the whole window, so that jitter in place does not count as creep.
SHARED double creep_rate(const Observation& seen, std::size_t body) {
  if (seen.elapsed <= 0) return kMissing;
  return distance_since(seen, seen.window_start, body) / seen.elapsed;
}

SHARED double drift(const Observation& seen, std::size_t body) {
  return from_axis(position_in(seen, seen.now.states, body) -
                   position_in(seen, seen.start.states, body));
}

SHARED double rows(const Observation& seen) {
  if (!seen.metrics.config->counts_rows) return kMissing;
  const Watermarks& marks = seen.now.watermarks;
  return seen.spec.watermark ? marks[*seen.spec.watermark]
                             : marks[kRowsRequested] + marks[kJointRowsRequested];
}

SHARED double awake_bodies(const Observation& seen) {
  if (!seen.now.knows_sleep) return kMissing;
  auto count = static_cast<double>(seen.now.states.size());
  for (const int is_awake : seen.now.awake) count -= 1 - is_awake;
  return count;
}

SHARED double total_energy(const Model& model, List<const BodyState> states,
                           List<const DofState> dofs) {
  double energy = 0;
  for (std::size_t body = 0; body < states.size(); ++body)
    energy += energy_of(model.bodies[body], states[body], model.gravity);
  for (std::size_t dof = 0; dof < dofs.size(); ++dof)
    energy += model.dofs[dof].armature * dofs[dof].speed * dofs[dof].speed / 2;
  return energy;
}

SHARED double energy_gain(const Observation& seen) {
  return total_energy(seen.model, seen.now.states, seen.now.dofs) -
         total_energy(seen.model, seen.start.states, seen.start.dofs);
}

// +1 if the body is the touch's side b, -1 if side a, and 0 if the metric does not count the touch.
SHARED double side_of(const Observation& seen, const Touch& touch, std::size_t body) {
  const Shape& a = seen.model.shapes[touch.shape_a];
  const Shape& b = seen.model.shapes[touch.shape_b];
  const auto counts = [&](const Shape& self, const Shape& other) {
    if (self.info.body != static_cast<int>(body)) return false;
    bool is_wanted = seen.spec.against.empty();
    for (const int owner : seen.spec.against) is_wanted = is_wanted || owner == other.owner;
    return is_wanted;
  };
  if (counts(b, a)) return 1;
  return counts(a, b) ? -1 : 0;
}

SHARED double penetration(const Observation& seen, std::size_t body) {
  double depth = 0;
  for (const Touch& touch : seen.now.touches) {
    if (side_of(seen, touch, body) != 0) depth = std::max(depth, -touch.separation);
  }
  return depth;
}

SHARED double contact_force(const Observation& seen, std::size_t body) {
  if (!seen.now.has_forces) return kMissing;
  Vector force;
  for (const Touch& touch : seen.now.touches)
    force = force + touch.force * side_of(seen, touch, body);
  return length(force);
}

SHARED double tilt(const Observation& seen, std::size_t body) {
  const Vector up = seen.now.states[body].rotation * seen.spec.up;
  return portable::atan2(from_axis(up), up.z);
}

SHARED double grasp_rotation(const Observation& seen, std::size_t body) {
  const auto relative_rotation = [&](List<const BodyState> states) {
    return inverse(pose_in(seen.model, states, seen.spec.relative_to).rotation) *
           states[body].rotation;
  };
  return length(rotation_vector(inverse(relative_rotation(seen.window_start.states)) *
                                relative_rotation(seen.now.states)));
}

// Returns how fast two shapes slide over each other, or -1 if they do not touch. Most solvers also
// list contacts that are still open.
SHARED double sliding_speed_of(const Model& model, const FrameView& frame, const Touch& touch) {
  constexpr double kTouchingGap = 1e-4;  // m
  const bool pushes = length(touch.force) > 0 && length(touch.normal) > 0;
  if (!(pushes || touch.separation < kTouchingGap)) return -1;
  const auto velocity_of = [&](std::size_t shape) {
    const int owner = model.shapes[shape].info.body;
    if (owner == kNoBody) return Vector{};
    const BodyState& state = at(frame.states, owner);
    return state.velocity + cross(state.angular_velocity, touch.point - state.centre);
  };
  return length(cross(velocity_of(touch.shape_b) - velocity_of(touch.shape_a), touch.normal));
}

// Returns the fastest that the body slides over anything that it touches, or -1 if it touches
// nothing.
SHARED double sliding_speed(const Observation& seen, std::size_t body) {
  double fastest = -1;
  for (const Touch& touch : seen.now.touches) {
    if (side_of(seen, touch, body) != 0)
      fastest = std::max(fastest, sliding_speed_of(seen.model, seen.now, touch));
  }
  return fastest;
}

// Returns the distance slid since the window began, or the time since the last touch. Each builds
// on its value at the sample before.
SHARED double slip_or_air_time(const Observation& seen, std::size_t subject_index) {
  Reduction& state = seen.metrics.reductions[seen.spec.first_reduction + subject_index];
  const int steps =
      seen.now.step > seen.spec.window.first_step ? seen.now.step - state.running_step : 0;
  const double dt = seen.metrics.config->clock.dt;
  const double speed = sliding_speed(seen, seen.spec.subjects[subject_index]);
  state.running_step = seen.now.step;
  if (seen.spec.quantity == Quantity::kAirTime)
    return state.running = speed < 0 ? state.running + steps * dt : 0;
  // Each step moves at the speed of its end, which between samples is taken to change evenly.
  const double before = state.previous_speed;
  state.previous_speed = std::max(speed, 0.0);
  if (steps == 0) return state.running;
  return state.running += ((steps - 1) * before + (steps + 1) * state.previous_speed) * dt / 2;
}

SHARED double expression(const Observation& seen, std::size_t body) {
  const BodyState& state = seen.now.states[body];
  const Vector p = position_in(seen, seen.now.states, body);
  const Vector p0 = position_in(seen, seen.start.states, body);
  const Vector& v = state.velocity;
  const Vector& w = state.angular_velocity;
  const Vector& q = state.rotation.imaginary;
  // In the order of kBodyVariables.
  const double variables[kBodyVariableCount] = {
      p.x,          p.y, p.z, p0.x, p0.y, p0.z, v.x, v.y,
      v.z,          w.x, w.y, w.z,  q.x,  q.y,  q.z, state.rotation.w,
      seen.now.time};
  return formula::run(seen.spec.expression, seen.metrics.stack, [&](int variable) {
    return variable < kBodyVariableCount ? variables[variable]
                                         : at(seen.metrics.samples, variable - kBodyVariableCount);
  });
}

}  // namespace steel_sweep::measure
