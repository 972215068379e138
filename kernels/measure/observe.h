// The judge: everything that is done with one world at one step. Engines do not report their own
// failures: a world's status follows from its states, as its figures do.
#pragma once

#include "kernels/measure/declared_limits.h"
#include "kernels/measure/fall_through.h"
#include "kernels/measure/meter.h"
#include "kernels/measure/runaway.h"

namespace steel_sweep::measure {

SHARED bool is_finite(const BodyState& state) {
  return std::isfinite(dot(state.centre, state.centre) +
                       dot(state.rotation.imaginary, state.rotation.imaginary) + state.rotation.w +
                       dot(state.velocity, state.velocity) +
                       dot(state.angular_velocity, state.angular_velocity));
}

using WorldMonitor = kernels::WorldMonitorOf<float>;

// The monitor's screen rests on the solver's own contacts, so now and then, and at both ends, the
// search is made without its word.
SHARED bool needs_fall_through_search(const Watch& watch, const FrameView& frame) {
  constexpr int kFramesBetweenSearches = 8;
  if (!is_screened(watch, frame) || is_at_start(watch) || watch.balance->entry_count > 0)
    return true;
  return frame.step == watch.brief->clock.steps ||
         watch.standing->frames % kFramesBetweenSearches == 0 ||
         number_in<WorldMonitor>(frame.lane, kernels::kWorldMonitor, 0,
                                 offsetof(WorldMonitor, may_fall_through)) > 0;
}

SHARED Fault find_fault(const Watch& watch, const FrameView& frame) {
  if (has_overflowed(frame.watermarks)) return {FaultKind::kOverflow};
  bool is_sound = !frame.blown_up;
  for (const BodyState& state : frame.states) is_sound = is_sound && is_finite(state);
  if (!is_sound) return {FaultKind::kBlowUp};
  Fault fault = find_runaway_cloth(watch, frame);
  if (fault.kind == FaultKind::kNone) fault = find_runaway_bodies(watch, frame);
  if (fault.kind == FaultKind::kNone && needs_fall_through_search(watch, frame))
    fault = find_fall_through(watch, frame);
  follow_declared_limits(watch, frame);
  remember(watch, kPreviousRow, frame);
  watch.balance->step_before = frame.step;
  return fault;
}

SHARED bool monitor_wants_judge(const Lane& lane) {
  return number_in<WorldMonitor>(lane, kernels::kWorldMonitor, 0,
                                 offsetof(WorldMonitor, wants_judge)) > 0;
}

// A screened world is also searched once a frame, and at every step while a shape is in another.
SHARED void look_for_faults(const Watch& watch, const FrameView& frame) {
  Standing& standing = *watch.standing;
  const bool is_due = !is_screened(watch, frame) || watch.balance->entry_count > 0 ||
                      watch.brief->clock.frames.ticks_at(frame.step) ||
                      monitor_wants_judge(frame.lane);
  if (is_due && standing.fault.kind == FaultKind::kNone) {
    standing.fault = find_fault(watch, frame);
    standing.fault_time =
        frame.time - (standing.fault.kind == FaultKind::kFallThrough ? standing.fault.amount : 0);
  }
  if (standing.fault.kind != FaultKind::kNone && frame.is_monitored())
    number_in<WorldMonitor>(frame.lane, kernels::kWorldMonitor, 0,
                            offsetof(WorldMonitor, is_muted)) = 1;
}

SHARED void store_vector(const Vector& vector, List<float> target) {
  for (std::size_t i = 0; i < 3; ++i) target[i] = static_cast<float>(vector.components()[i]);
}

SHARED void record(const Watch& watch, const FrameView& frame) {
  const Tape& tape = watch.tape;
  const auto row_of = [&](auto list) {
    return list.row(static_cast<std::size_t>(watch.standing->frames),
                    list.size() / static_cast<std::size_t>(watch.brief->clock.frames.ticks));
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

// The next step at which a metric must be sampled, if no tracker is to miss it.
SHARED int next_sample_step(const Watch& watch, const FrameView& frame) {
  const Brief& brief = *watch.brief;
  if (!is_screened(watch, frame) || brief.samples_untracked)
    return brief.clock.samples.next_step_after(frame.step);
  int next = brief.clock.steps;
  for (const Gauge& gauge : brief.gauges) {
    if (gauge.window.first_step > frame.step) next = std::min(next, gauge.window.first_step);
    if (gauge.window.last_step > frame.step) next = std::min(next, gauge.window.last_step);
  }
  return next;
}

// It must be shown the start, each Standing::next_step, and each step that the monitor asks for.
// Being shown others changes nothing.
SHARED_APART void observe(const Watch& watch, const FrameView& frame) {
  const Clock& clock = watch.brief->clock;
  Standing& standing = *watch.standing;
  if (is_at_start(watch)) {
    remember(watch, kStartRow, frame);
    copy_list(frame.particles, watch.start_particles);
  }
  standing.watermarks = frame.watermarks;
  if (clock.samples.ticks_at(frame.step)) {
    look_for_faults(watch, frame);
    if (frame.step == standing.next_sample_step ||
        (watch.samples_each_frame && clock.frames.ticks_at(frame.step))) {
      for (std::size_t gauge = 0; gauge < watch.samples.size(); ++gauge)
        read_gauge(watch, gauge, frame);
      standing.next_sample_step = next_sample_step(watch, frame);
    }
  }
  for (;
       standing.frames < clock.frames.ticks && clock.frames.step_at(standing.frames) == frame.step;
       ++standing.frames) {
    if (!watch.tape.poses.empty() || !watch.tape.particles.empty()) record(watch, frame);
  }
  standing.has_failed_for_good =
      standing.fault.kind != FaultKind::kNone || standing.breach.kind != BreachKind::kNone;
  for (const Bound& bound : watch.brief->bounds)
    standing.has_failed_for_good = standing.has_failed_for_good || is_past(watch, bound);
  standing.has_started = true;
  standing.has_ended = frame.step == clock.steps;
  const bool follows_entry = is_screened(watch, frame) && watch.balance->entry_count > 0 &&
                             standing.fault.kind == FaultKind::kNone;
  standing.next_step =
      follows_entry ? frame.step + 1
                    : std::min(standing.next_sample_step, clock.frames.step_at(standing.frames));
}

// For a lane of a monitored pack that has come to this step.
SHARED bool must_observe(const Watch& watch, const Lane& lane) {
  return wants_frames(watch) &&
         (header_of(lane).step == watch.standing->next_step || monitor_wants_judge(lane));
}

}  // namespace steel_sweep::measure
