// Reads a frame from one lane of a pack, and writes its controls.
#pragma once

#include <cstring>

#include "kernels/precise/controls.h"
#include "kernels/precise/frame.h"

namespace steel_sweep {

// One world's place in a pack's state.
struct Lane {
  std::byte* state;
  const kernels::Layout* layout;
  std::size_t width;
  std::size_t index;
};

template <class Record>
SHARED_INLINE Record* array_in(const Lane& lane, kernels::StateArray array) {
  return reinterpret_cast<Record*>(lane.state + lane.layout->state[array].offset);
}

SHARED_INLINE const kernels::PackHeader& header_of(const Lane& lane) {
  return *array_in<kernels::PackHeader>(lane, kernels::kHeader);
}

template <class Record>
SHARED_INLINE void scatter(const Lane& lane, kernels::StateArray array, std::size_t item,
                           const Record& record) {
  constexpr std::size_t kWords = sizeof(Record) / sizeof(float);
  float words[kWords];
  std::memcpy(words, &record, sizeof record);
  for (std::size_t word = 0; word < kWords; ++word)
    array_in<float>(lane, array)[(item * kWords + word) * lane.width + lane.index] = words[word];
}

template <class Record>
SHARED_INLINE Record gather(const Lane& lane, kernels::StateArray array, std::size_t item) {
  constexpr std::size_t kWords = sizeof(Record) / sizeof(float);
  float words[kWords];
  for (std::size_t word = 0; word < kWords; ++word)
    words[word] = array_in<float>(lane, array)[(item * kWords + word) * lane.width + lane.index];
  Record record;
  std::memcpy(&record, words, sizeof record);
  return record;
}

SHARED float narrow(double value) { return static_cast<float>(value); }
SHARED kernels::VectorOf<float> narrow(const Vector& v) {
  return {narrow(v.x), narrow(v.y), narrow(v.z)};
}
SHARED kernels::QuaternionOf<float> narrow(const Rotation& q) {
  return {narrow(q.imaginary.x), narrow(q.imaginary.y), narrow(q.imaginary.z), narrow(q.w)};
}
SHARED kernels::BodyStateOf<float> narrow(const BodyState& state) {
  return {narrow(state.centre), narrow(state.rotation), narrow(state.velocity),
          narrow(state.angular_velocity)};
}

SHARED double widen(float value) { return static_cast<double>(value); }
SHARED Vector widen(const kernels::VectorOf<float>& v) {
  return {widen(v.x), widen(v.y), widen(v.z)};
}
SHARED BodyState widen(const kernels::BodyStateOf<float>& state) {
  const auto [x, y, z, w] = state.orientation;
  return {widen(state.position),
          {{widen(x), widen(y), widen(z)}, widen(w)},
          widen(state.velocity),
          widen(state.angular_velocity)};
}

SHARED_INLINE void write_controls(const Lane& lane, const Controls& controls) {
  for (std::size_t axis = 0; axis < controls.axes.size(); ++axis) {
    const auto& [target, velocity, force] = controls.axes[axis];
    scatter(lane, kernels::kControls, axis,
            kernels::ControlOf<float>{narrow(target), narrow(velocity), narrow(force)});
  }
  for (const auto& [body, state] : controls.bodies)
    scatter(lane, kernels::kStates, body, narrow(state));
}

// The first four of each kind of row come in the same order.
SHARED void read_row_tally(const kernels::RowTallyOf<float>& tally, Watermark first,
                           Watermark steps, Watermarks& marks) {
  marks[first] = widen(tally.requested_high_water);
  marks[first + 1] = widen(tally.kept_high_water);
  marks[first + 2] = widen(tally.over_capacity_high_water);
  marks[first + 3] = widen(tally.dropped_high_water);
  marks[steps] = widen(tally.overflow_steps);
}

// Where read_frame writes. There must be room for PackHeader::touch_count touches, and `awake` is
// empty unless bodies can sleep.
struct FrameRoom {
  List<BodyState> states;
  List<AxisState> axes;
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
    room[count++] = {static_cast<std::size_t>(pair.a), static_cast<std::size_t>(pair.b),
                     widen(touch.separation), widen(touch.impulse) * (1 / dt)};
  }
  return room.slice(0, count);
}

SHARED_INLINE FrameView read_frame(const Lane& lane, double dt, bool counts_rows,
                                   const FrameRoom& room) {
  for (std::size_t body = 0; body < room.states.size(); ++body)
    room.states[body] = widen(gather<kernels::BodyStateOf<float>>(lane, kernels::kStates, body));
  for (std::size_t axis = 0; axis < room.axes.size(); ++axis) {
    const auto state = gather<kernels::AxisStateOf<float>>(lane, kernels::kAxisStates, axis);
    room.axes[axis] = {widen(state.position), widen(state.speed)};
  }
  for (std::size_t body = 0; body < room.awake.size(); ++body)
    room.awake[body] =
        gather<kernels::SleepOf<float>>(lane, kernels::kSleep, body).asleep > 0 ? 0 : 1;
  FrameView frame = {{header_of(lane).step * dt}, room.states, room.axes, {}, room.awake, {}};
  const auto tally = gather<kernels::TallyOf<float>>(lane, kernels::kTally, 0);
  frame.blown_up = tally.running == 0;
  read_row_tally(tally.free_body, kRowsRequested, kOverflowSteps, frame.watermarks);
  read_row_tally(tally.articulation, kJointRowsRequested, kJointOverflowSteps, frame.watermarks);
  frame.watermarks[kContacts] = widen(tally.contact_high_water);
  // They may then lack far pairs, by a choice that depends on the neighbours.
  if (!has_overflowed(frame.watermarks) && !counts_rows) frame.watermarks = {};
  if (!frame.blown_up) frame.touches = read_touches(lane, dt, room.touches);
  return frame;
}

}  // namespace steel_sweep
