// Everything that is done with a frame. Engines do not report their own failures: a world's status
// follows from its frames, as its figures do.
#pragma once

#include "kernels/measure/fall_through.h"
#include "kernels/measure/meter.h"
#include "kernels/measure/runaway.h"

namespace steel_sweep::measure {

SHARED bool is_finite(const BodyState& state) {
  return std::isfinite(length(state.centre) + length(state.rotation.imaginary) + state.rotation.w +
                       length(state.velocity) + length(state.angular_velocity));
}

SHARED Fault find_fault(const Watch& watch, const FrameView& frame) {
  if (has_overflowed(frame.watermarks)) return {FaultKind::kOverflow};
  bool is_sound = !frame.blown_up;
  for (const BodyState& state : frame.states) is_sound = is_sound && is_finite(state);
  if (!is_sound) return {FaultKind::kBlowUp};
  Fault fault = find_runaway_cloth(watch, frame);
  if (fault.kind == FaultKind::kNone) fault = find_runaway_bodies(watch, frame);
  if (fault.kind == FaultKind::kNone) fault = find_fall_through(watch, frame);
  watch.balance->time_before = frame.time;
  return fault;
}

SHARED void store_vector(const Vector& vector, List<float> target) {
  for (std::size_t i = 0; i < 3; ++i) target[i] = static_cast<float>(vector.components()[i]);
}

SHARED void record(const Watch& watch, const FrameView& frame) {
  const Tape& tape = watch.tape;
  const auto row_of = [&](auto list) {
    return list.row(static_cast<std::size_t>(watch.standing->frames),
                    list.size() / static_cast<std::size_t>(watch.brief->clock.frames));
  };
  copy_list<double>(watch.samples, row_of(tape.samples));
  copy_list(frame.awake, row_of(tape.awake));
  const List<float> poses = row_of(tape.poses);
  for (std::size_t body = 0; body < poses.size() / kPoseWidth; ++body) {
    const Transform pose = pose_of(watch.brief->model.bodies[body], frame.states[body]);
    const List<float> numbers = poses.row(body, kPoseWidth);
    store_vector(pose.position, numbers);
    store_vector(pose.rotation.imaginary, numbers.slice(3, 3));
    numbers[6] = static_cast<float>(pose.rotation.w);
  }
  const List<float> particles = row_of(tape.particles);
  for (std::size_t particle = 0; particle < particles.size() / 3; ++particle)
    store_vector(frame.particles[particle].position, particles.row(particle, 3));
}

// Takes the frames in order, the start first.
SHARED_APART void observe(const Watch& watch, const FrameView& frame) {
  Standing& standing = *watch.standing;
  if (is_at_start(watch)) {
    remember(watch, kStartRow, frame);
    copy_list(frame.particles, watch.start_particles);
  }
  standing.watermarks = frame.watermarks;
  if (standing.fault.kind == FaultKind::kNone) {
    standing.fault = find_fault(watch, frame);
    standing.fault_time = frame.time;
  }
  for (std::size_t gauge = 0; gauge < watch.samples.size(); ++gauge)
    read_gauge(watch, gauge, frame);
  record(watch, frame);
  standing.has_failed_for_good = standing.fault.kind != FaultKind::kNone;
  for (const Bound& bound : watch.brief->bounds)
    standing.has_failed_for_good = standing.has_failed_for_good || is_past(watch, bound);
  ++standing.frames;
}

}  // namespace steel_sweep::measure
