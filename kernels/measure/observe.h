// The judge, which samples metrics, looks for faults and records frames, for one world at one step.
// Engines do not report their own failures: a world's status, like its metrics, follows from its
// states.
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

// The monitor's screening relies on the solver's contacts, which may be wrong. So the search also
// runs unprompted, every few frames and at the run's start and end.
SHARED bool needs_fall_through_search(const MetricsState& metrics, const FrameView& frame) {
  constexpr int kFramesBetweenSearches = 8;
  if (!monitors_every_step(metrics, frame) || is_at_start(metrics) ||
      metrics.search->entry_count > 0)
    return true;
  return frame.step == metrics.config->clock.steps ||
         metrics.status->frames % kFramesBetweenSearches == 0 ||
         number_in<WorldMonitor>(frame.lane, kernels::kWorldMonitor, 0,
                                 offsetof(WorldMonitor, may_fall_through)) > 0;
}

SHARED Fault find_buried(const MetricsState& metrics, const FrameView& frame) {
  if (!monitors_every_step(metrics, frame)) return {};
  const auto monitor = gather<WorldMonitor>(frame.lane, kernels::kWorldMonitor, 0);
  if (!(monitor.buried_a > 0)) return {};
  return fall_of(metrics.config->model, static_cast<std::size_t>(monitor.buried_b) - 1,
                 static_cast<std::size_t>(monitor.buried_a) - 1);
}

SHARED Fault find_fault(const MetricsState& metrics, const FrameView& frame) {
  if (has_overflowed(frame.watermarks)) return {FaultKind::kOverflow};
  bool is_sound = !frame.blown_up;
  for (const BodyState& state : frame.states) is_sound = is_sound && is_finite(state);
  if (!is_sound) return {FaultKind::kBlowUp};
  Fault fault = find_runaway_cloth(metrics, frame);
  if (fault.kind == FaultKind::kNone) fault = find_runaway_bodies(metrics, frame);
  if (fault.kind == FaultKind::kNone && needs_fall_through_search(metrics, frame))
    fault = find_fall_through(metrics, frame);
  if (fault.kind == FaultKind::kNone) fault = find_buried(metrics, frame);
  follow_declared_limits(metrics, frame);
  remember(metrics, kPreviousRow, frame);
  metrics.search->step_before = frame.step;
  return fault;
}

SHARED bool monitor_wants_judge(const Lane& lane) {
  return number_in<WorldMonitor>(lane, kernels::kWorldMonitor, 0,
                                 offsetof(WorldMonitor, wants_judge)) > 0;
}

// A screened world is also searched once a frame, and at every step while a shape is in another.
SHARED void look_for_faults(const MetricsState& metrics, const FrameView& frame) {
  WorldStatus& status = *metrics.status;
  const bool is_due = !monitors_every_step(metrics, frame) || metrics.search->entry_count > 0 ||
                      metrics.config->clock.frames.ticks_at(frame.step) ||
                      monitor_wants_judge(frame.lane);
  if (is_due && status.fault.kind == FaultKind::kNone) {
    status.fault = find_fault(metrics, frame);
    status.fault_time =
        frame.time - (status.fault.kind == FaultKind::kFallThrough ? status.fault.amount : 0);
  }
  if (status.fault.kind != FaultKind::kNone && frame.is_monitored())
    number_in<WorldMonitor>(frame.lane, kernels::kWorldMonitor, 0,
                            offsetof(WorldMonitor, is_muted)) = 1;
}

SHARED void store_vector(const Vector& vector, List<float> target) {
  for (std::size_t i = 0; i < 3; ++i) target[i] = static_cast<float>(vector.components()[i]);
}

SHARED void sum_body_contacts(const Model& model, const FrameView& frame, List<BodyContact> sums) {
  if (sums.empty()) return;
  for (BodyContact& sum : sums) sum = {{}, {}, -1};
  for (const Touch& touch : frame.touches) {
    const double speed = sliding_speed_of(model, frame, touch);
    for (const double side : {-1.0, 1.0}) {
      const int body = model.shapes[side < 0 ? touch.shape_a : touch.shape_b].info.body;
      if (speed < 0 || body == kNoBody) continue;
      BodyContact& sum = at(sums, body);
      const double weight = length(sum.force) + length(touch.force);
      const double share = weight > 0 ? length(touch.force) / weight : 1;
      sum = {sum.force + touch.force * side, sum.point + (touch.point - sum.point) * share,
             std::max(sum.sliding_speed, speed)};
    }
  }
  for (BodyContact& sum : sums) sum.force = sum.force * (frame.has_forces ? 1 : kMissing);
}

SHARED void record(const MetricsState& metrics, const FrameView& frame) {
  const RecordingBuffers& buffers = metrics.buffers;
  const auto row_of = [&](auto list) {
    return list.row(static_cast<std::size_t>(metrics.status->frames),
                    list.size() / static_cast<std::size_t>(metrics.config->clock.frames.ticks));
  };
  copy_list<double>(metrics.samples, row_of(buffers.samples));
  copy_list(frame.awake, row_of(buffers.awake));
  copy_list(frame.dofs, row_of(buffers.dofs));
  const List<double> efforts = row_of(buffers.efforts);
  for (std::size_t dof = 0; dof < efforts.size(); ++dof)
    efforts[dof] = effort_of(metrics, frame, dof).force;
  sum_body_contacts(metrics.config->model, frame, row_of(buffers.body_contacts));
  const List<float> poses = row_of(buffers.poses);
  for (std::size_t body = 0; body < poses.size() / kPoseWidth; ++body) {
    const Transform pose = pose_of(metrics.config->model.bodies[body], frame.states[body]);
    const List<float> pose_row = poses.row(body, kPoseWidth);
    store_vector(pose.position, pose_row);
    store_vector(pose.rotation.imaginary, pose_row.slice(3, 3));
    pose_row[6] = static_cast<float>(pose.rotation.w);
  }
  const List<float> particles = row_of(buffers.particles);
  for (std::size_t particle = 0; particle < particles.size() / 3; ++particle)
    store_vector(frame.particles[particle].position, particles.row(particle, 3));
}

// The next step at which a metric must be sampled, besides what the monitor's trackers cover.
SHARED int next_sample_step(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  if (!monitors_every_step(metrics, frame) || config.samples_untracked)
    return config.clock.samples.next_step_after(frame.step);
  int next = config.clock.steps;
  for (const MetricSpec& spec : config.specs) {
    if (spec.window.first_step > frame.step) next = std::min(next, spec.window.first_step);
    if (spec.window.last_step > frame.step) next = std::min(next, spec.window.last_step);
  }
  return next;
}

// Call this at the start, at each WorldStatus::next_step, and at each step that the monitor asks
// for. Calls at other steps change nothing.
SHARED_APART void observe(const MetricsState& metrics, const FrameView& frame) {
  const Clock& clock = metrics.config->clock;
  WorldStatus& status = *metrics.status;
  if (is_at_start(metrics)) {
    remember(metrics, kStartRow, frame);
    copy_list(frame.particles, metrics.start_particles);
  }
  KERNEL_ASSERT(!status.has_ended && frame.step <= status.next_step);
  status.watermarks = frame.watermarks;
  if (is_at_start(metrics) || clock.samples.ticks_at(frame.step)) {
    look_for_faults(metrics, frame);
    if (frame.step == status.next_sample_step ||
        (metrics.samples_each_frame && clock.frames.ticks_at(frame.step))) {
      for (std::size_t spec = 0; spec < metrics.samples.size(); ++spec)
        sample_metric(metrics, spec, frame);
      status.next_sample_step = next_sample_step(metrics, frame);
    }
  }
  for (; status.frames < clock.frames.ticks && clock.frames.step_at(status.frames) == frame.step;
       ++status.frames) {
    if (!metrics.buffers.poses.empty() || !metrics.buffers.particles.empty())
      record(metrics, frame);
  }
  status.has_failed_for_good =
      status.fault.kind != FaultKind::kNone || status.breach.kind != BreachKind::kNone;
  for (const MetricLimit& limit : metrics.config->limits)
    status.has_failed_for_good = status.has_failed_for_good || is_past(metrics, limit);
  status.has_started = true;
  status.has_ended = frame.step == clock.steps;
  const bool follows_entry = monitors_every_step(metrics, frame) &&
                             metrics.search->entry_count > 0 &&
                             status.fault.kind == FaultKind::kNone;
  status.next_step = follows_entry
                         ? frame.step + 1
                         : std::min(status.next_sample_step, clock.frames.step_at(status.frames));
}

// Whether to call `observe` for this lane of a monitored pack, at the pack's current step.
SHARED bool must_observe(const MetricsState& metrics, const Lane& lane) {
  return wants_frames(metrics) &&
         (header_of(lane).step == metrics.status->next_step || monitor_wants_judge(lane));
}

}  // namespace steel_sweep::measure
