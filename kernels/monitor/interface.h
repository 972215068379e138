// The monitor watches every step of a pack on its lanes, so that the judge in kernels/measure,
// which takes one world at a time in double precision, need look at only a few steps. It keeps the
// metrics' running extremes, and asks for the judge when a step may have been a fault.
//
// Like kernels/interface.h, this holds only plain data.
#pragma once

#include "kernels/shape_data.h"

namespace steel_sweep::kernels {

// What a metric samples; see kernels/measure/meter.h.
// clang-format off
enum class Quantity : int {
  kSag, kClothSag, kRise, kSlip, kDrift, kDeviation, kHeight, kRows, kAwakeBodies, kCreepRate,
  kGraspSlip, kPenetration, kSpeed, kSpin, kEnergyGain, kContactForce, kExpression, kJointPosition,
  kJointVelocity, kJointSpeed, kOvershoot, kUnsettled, kTrackingError, kJointTorque, kSaturation,
  kLimitExcess, kLoopGap, kJointGap, kJointBend, kTilt, kGraspRotation, kContactSlip, kAirTime,
  kLogError
};
// clang-format on

enum class Reduce : int { kFinal, kMax, kMin, kMean, kRms, kP95, kApex, kSettling };

constexpr int kAnyShape = -1;

// A tracker reduces one metric of one body, dof or loop. This part is the same in every lane.
struct TrackerInfo {
  Quantity quantity;
  Reduce reduce;
  int subject;
  int relative_to;           // A body, or kStaticBody.
  int against;               // Its row of MonitorInfo::shape_flags, or kAnyShape.
  int origin_step;           // When TrackerOf::origin is taken.
  int first_step, end_step;  // The judge samples `end_step` itself.
  int has_level;             // If 0, heights are from the origin, and errors from the target.
  int is_share;              // 1 if the value is a fraction of the joint's move.
};

struct MonitorInfo {
  int is_on;
  int screens;               // 1 if the monitor may ask for the judge between frames.
  int needs_touches;         // 1 if the solver must report touches in every step.
  int accounts_for_touches;  // 1 to follow pushes by kinematic bodies and by links.
  int tracker_count;
  const TrackerInfo* trackers;
  const int* shape_flags;  // 1 for each shape that a tracker's contacts may be with, else 0.
};

// Follows one body through its impacts. The flags are 1 or 0.
template <class T>
struct BounceOf {
  T vertical_speed;  // m/s: the latest, or the fastest of the present fall
  T apex;
  T impacts;
  T falling, has_risen, past_apex;
};

// All in SI units.
template <class T>
struct TrackerOf {
  T value;     // The running value. For a settling time, the steps up to the last unsettled one.
  T rounding;  // The rounding error of a compensated sum.
  VectorOf<T> origin;
  T level;  // A rest height, or a joint's goal.
  T band;   // Negative for the default.
  T impact;
  BounceOf<T> bounce;
};

template <class T>
struct BodyMonitorOf {
  VectorOf<T> previous_position;  // m, of the centre of mass, before the latest step
  QuaternionOf<T> previous_orientation;
  T reach;  // m: how far a rotation of one radian can move a point that matters to a collision
  T safe_travel;  // m. In a step that moves it less, the body cannot jump through another.
  T seen_travel;  // m. In a step that moves it less, the body has contacts with all it can reach.

  T supplied;                  // J, by kinematic bodies and applied wrenches so far
  T has_met_link;              // 1 once a link has pushed it, else 0
  VectorOf<T> centre;          // m, of mass, in the body's frame
  VectorOf<T> start_position;  // m
};

// A dof's extremes over the steps so far, in the dof's units.
template <class T>
struct DofPeaksOf {
  T lowest, highest, speed, effort;
};

// What a dof's drive and applied force did in the latest step.
template <class T>
struct EffortOf {
  T force;      // N or N·m
  T saturated;  // 1 if it was at the effort limit, else 0
};

template <class T>
struct DofMonitorOf {
  T previous_position, previous_target;
  T supplied;  // J, by the drive and the applied force so far
  DofPeaksOf<T> peaks;
  EffortOf<T> effort;
};

template <class T>
struct WorldMonitorOf {
  T wants_judge;       // 1 if the latest step may have been a fault, else 0
  T may_fall_through;  // 1 if the latest step may have been a fall-through, else 0
  T doubts_meshes;     // 1 if the latest step may have taken a mesh deep into a shape, else 0
  // Two shapes, counted from 1, that have sunk so far into each other that either may come out on
  // the
  // far side. They are 0 if there are none, and -1 until there has been a step with none.
  T buried_a, buried_b;
  T is_muted;       // 1 once the judge has found a fault
  T speed_mark;     // m²/s². A body that gets past this speed, squared, is shown to the judge.
  T speed_limit;    // m/s
  T drive_swing;    // See kernels/measure/supplied_energy.h.
  T limits_effort;  // 1 or 0
};

}  // namespace steel_sweep::kernels
