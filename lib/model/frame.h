// One world at one instant, as any engine reports it.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "lib/model/model.h"

namespace steel_sweep {

// Maxima over all steps so far, but for the counts of steps. The names are Steel's.
enum Watermark : std::size_t {
  kRowsRequested,
  kRowsKept,
  kRowsOverCapacity,
  kRowsDropped,
  kContacts,
  kOverflowSteps,
  kJointRowsRequested,
  kJointRowsKept,
  kJointRowsOverCapacity,
  kJointRowsDropped,
  kJointOverflowSteps,
  kWatermarkCount
};

constexpr std::array<const char*, kWatermarkCount> kWatermarkNames = {
    "free_body_raw_high_water",
    "free_body_high_water",
    "free_body_overflow_excess_high_water",
    "free_body_dropped_contact_rows_high_water",
    "contact_high_water",
    "free_body_overflow_world_steps",
    "articulation_raw_high_water",
    "articulation_high_water",
    "articulation_overflow_excess_high_water",
    "articulation_dropped_contact_rows_high_water",
    "articulation_overflow_world_steps"};

using Watermarks = std::array<double, kWatermarkCount>;

inline bool has_overflowed(const Watermarks& marks) {
  return marks[kOverflowSteps] > 0 || marks[kJointOverflowSteps] > 0;
}

// All the contacts between two shapes.
struct Touch {
  std::size_t shape_a = 0, shape_b = 0;
  double separation = 0;  // m, the least; negative in overlap
  Vector force;           // N, on shape b during the latest step
};

struct Particle {
  Vector position, velocity;
};

struct Frame {
  double time = 0;  // s
  States states;
  std::vector<Touch> touches;
  Watermarks watermarks{};
  bool blown_up = false;  // A step gave non-finite numbers; `states` are the last finite ones.
  AxisStates axes;        // An external engine gives only those that are scalar.
  std::vector<Particle> particles;  // Of the cloth, row by row along its x axis.
  bool has_forces = true;           // Not every engine reports them.
  std::string full_capacity;        // If an external engine has overflowed, the option to raise.
  bool knows_sleep = true;          // An external engine does not say.
  std::vector<int> awake;           // 1 or 0 for each body; empty unless they can sleep.
};

}  // namespace steel_sweep
