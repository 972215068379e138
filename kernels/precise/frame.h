// One world at one instant, as a view of arrays on the host or on a GPU.
#pragma once

#include <array>

#include "kernels/precise/lane_access.h"

namespace steel_sweep {

// High-water marks over all steps so far; the two ...OverflowSteps are counts instead. Unless the
// run counts rows or has overflowed, the marks may omit far pairs, and which pairs are omitted
// depends on the pack's other lanes.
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

using Watermarks = std::array<double, kWatermarkCount>;

SHARED bool has_overflowed(const Watermarks& marks) {
  return marks[kOverflowSteps] > 0 || marks[kJointOverflowSteps] > 0;
}

// All the contacts between two shapes.
struct Touch {
  std::size_t shape_a = 0, shape_b = 0;
  double separation = 0;           // m, the least; negative in overlap
  Vector force;                    // N, on shape b during the latest step
  Vector point = {}, normal = {};  // Of the deepest contact.
};

struct Particle {
  Vector position, velocity;
};

// A transmission that has passed a limit by more than its tolerance.
struct Overrun {
  std::size_t transmission = 0;
  double amount = 0;           // 0 if none has
  bool is_from_start = false;  // It started outside, and has until the end to come back.
};

struct FrameInfo {
  int step = 0;
  double time = 0;  // s
  Watermarks watermarks{};
  bool blown_up = false;    // A step gave non-finite numbers; the states are the last finite ones.
  bool has_forces = true;   // Not every engine reports contact forces.
  bool knows_sleep = true;  // An external engine does not report which bodies sleep.
  Overrun overrun = {};
  // J. The work that an external engine reports so far, by forces other than the joints' drives.
  double other_work = 0;
};

// The lists are those of lib/'s Frame.
struct FrameView : FrameInfo {
  List<const BodyState> states;
  List<const DofState> dofs;
  List<const Touch> touches;
  List<const int> awake;
  List<const Particle> particles;
  Lane lane = {};  // The lane that holds the world's monitor, if there is one.

  SHARED bool is_monitored() const { return lane.state != nullptr; }
};

}  // namespace steel_sweep
