// Reads and writes the records of one lane of a pack.
#pragma once

#include <cstring>

#include "kernels/precise/bodies.h"

namespace steel_sweep {

// Locates one world in a pack's state.
struct Lane {
  std::byte* state = nullptr;
  const kernels::Layout* layout = nullptr;
  std::size_t width = 1;
  std::size_t index = 0;
};

template <class Record>
SHARED_INLINE Record* array_in(const Lane& lane, kernels::StateArray array) {
  return reinterpret_cast<Record*>(lane.state + lane.layout->state[array].offset);
}

SHARED_INLINE const kernels::PackHeader& header_of(const Lane& lane) {
  return *array_in<kernels::PackHeader>(lane, kernels::kHeader);
}

// A record is floats throughout, and each of them is interleaved with the other lanes'.
constexpr std::size_t kWordBytes = sizeof(float);

// Whether the lane and the item are in range.
template <class Record>
SHARED_INLINE bool has_item(const Lane& lane, kernels::StateArray array, std::size_t item) {
  return lane.index < lane.width &&
         (item + 1) * sizeof(Record) * lane.width <= lane.layout->state[array].bytes;
}

template <class Record>
SHARED_INLINE void scatter(const Lane& lane, kernels::StateArray array, std::size_t item,
                           const Record& record) {
  KERNEL_ASSERT(has_item<Record>(lane, array, item));
  constexpr std::size_t kWords = sizeof(Record) / kWordBytes;
  float words[kWords];
  std::memcpy(words, &record, sizeof record);
  for (std::size_t word = 0; word < kWords; ++word)
    array_in<float>(lane, array)[(item * kWords + word) * lane.width + lane.index] = words[word];
}

template <class Record>
SHARED_INLINE Record gather(const Lane& lane, kernels::StateArray array, std::size_t item) {
  KERNEL_ASSERT(has_item<Record>(lane, array, item));
  constexpr std::size_t kWords = sizeof(Record) / kWordBytes;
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

// Returns one float of a record, given the member's `offsetof`.
template <class Record>
SHARED_INLINE float& number_in(const Lane& lane, kernels::StateArray array, std::size_t item,
                               std::size_t offset) {
  KERNEL_ASSERT(has_item<Record>(lane, array, item));
  return array_in<float>(
      lane, array)[(item * sizeof(Record) + offset) / sizeof(float) * lane.width + lane.index];
}

}  // namespace steel_sweep
