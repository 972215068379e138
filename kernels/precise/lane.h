// Reads a frame from one lane of a pack, and writes its controls.
#pragma once

#include "kernels/precise/controls.h"
#include "kernels/precise/frame.h"

namespace steel_sweep {

SHARED_INLINE void write_controls(const Lane& lane, const ControlView& controls) {
  for (std::size_t dof = 0; dof < controls.dofs.size(); ++dof) {
    const auto& [target, velocity, force] = controls.dofs[dof];
    scatter(lane, kernels::kControls, dof,
            kernels::ControlOf<float>{narrow(target), narrow(velocity), narrow(force)});
  }
  for (std::size_t actuator = 0; actuator < controls.actuators.size(); ++actuator)
    scatter(lane, kernels::kActuatorControls, actuator, narrow(controls.actuators[actuator]));
  for (const auto& [body, state] : controls.bodies)
    scatter(lane, kernels::kStates, body, narrow(state));
  for (const auto& [body, force, torque] : controls.wrenches)
    scatter(lane, kernels::kAppliedWrenches, body,
            kernels::WrenchOf<float>{narrow(force), narrow(torque)});
}

// Free-body and joint rows each have four consecutive watermarks, which start at `first`.
SHARED void read_row_counters(const kernels::RowCountersOf<float>& counters, Watermark first,
                              Watermark steps, Watermarks& marks) {
  marks[first] = widen(counters.requested_high_water);
  marks[first + 1] = widen(counters.kept_high_water);
  marks[first + 2] = widen(counters.over_capacity_high_water);
  marks[first + 3] = widen(counters.dropped_high_water);
  marks[steps] = widen(counters.overflow_steps);
}

// Where read_frame writes. There must be room for PackHeader::touch_count touches, and `awake` is
// empty unless bodies can sleep.
struct FrameRoom {
  List<BodyState> states;
  List<DofState> dofs;
  List<Touch> touches;
  List<int> awake;
};

SHARED_INLINE List<Touch> read_touches(const Lane& lane, double dt, List<Touch> room) {
  std::size_t count = 0;
  for (int index = 0; index < header_of(lane).touch_count; ++index) {
    const auto touch =
        gather<kernels::TouchOf<float>>(lane, kernels::kTouches, static_cast<std::size_t>(index));
    if (touch.present == 0) continue;
    const kernels::ShapePair pair = array_in<kernels::ShapePair>(lane, kernels::kTouchPairs)[index];
    room[count++] = {static_cast<std::size_t>(pair.a),
                     static_cast<std::size_t>(pair.b),
                     widen(touch.separation),
                     widen(touch.impulse) * (1 / dt),
                     widen(touch.point),
                     widen(touch.normal)};
  }
  return room.slice(0, count);
}

SHARED_INLINE Overrun read_overrun(const Lane& lane) {
  using Kept = kernels::TransmissionStateOf<float>;
  Overrun found;
  for (std::size_t index = 0; has_item<Kept>(lane, kernels::kTransmissionStates, index); ++index) {
    const Kept kept = gather<Kept>(lane, kernels::kTransmissionStates, index);
    if (kept.overrun > 0) return {index, widen(kept.overrun)};
    if (kept.start_excess > 0) found = {index, widen(kept.start_excess), true};
  }
  return found;
}

SHARED_INLINE FrameView read_frame(const Lane& lane, double dt, const FrameRoom& room) {
  for (std::size_t body = 0; body < room.states.size(); ++body)
    room.states[body] = widen(gather<kernels::BodyStateOf<float>>(lane, kernels::kStates, body));
  for (std::size_t dof = 0; dof < room.dofs.size(); ++dof) {
    const auto state = gather<kernels::DofStateOf<float>>(lane, kernels::kDofStates, dof);
    room.dofs[dof] = {widen(state.position), widen(state.speed)};
  }
  for (std::size_t body = 0; body < room.awake.size(); ++body)
    room.awake[body] =
        gather<kernels::SleepOf<float>>(lane, kernels::kSleep, body).asleep > 0 ? 0 : 1;
  const int step = header_of(lane).step;
  FrameView frame = {{step, step * dt}, room.states, room.dofs, {}, room.awake, {}};
  const auto counters = gather<kernels::CountersOf<float>>(lane, kernels::kCounters, 0);
  frame.blown_up = counters.running == 0;
  frame.overrun = read_overrun(lane);
  read_row_counters(counters.free_body, kRowsRequested, kOverflowSteps, frame.watermarks);
  read_row_counters(counters.articulation, kJointRowsRequested, kJointOverflowSteps,
                    frame.watermarks);
  frame.watermarks[kContacts] = widen(counters.contact_high_water);
  if (!frame.blown_up) frame.touches = read_touches(lane, dt, room.touches);
  return frame;
}

}  // namespace steel_sweep
