// The records that the stages of a step hand to each other.
#pragma once

#include "kernels/math/bounds.h"
#include "kernels/math/sort.h"
#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

using Parameters = ParametersOf<Real>;
using Body = BodyOf<Real>;
using Shape = ShapeOf<Real>;
using BodyState = BodyStateOf<Real>;
using Counters = CountersOf<Real>;
using Touch = TouchOf<Real>;

using RowCounters = RowCountersOf<Real>;
using StartContact = StartContactOf<Real>;
using Joint = JointOf<Real>;
using Dof = DofOf<Real>;
using DofState = DofStateOf<Real>;
using Control = ControlOf<Real>;
using Wrench = WrenchOf<Real>;
using Mimic = MimicOf<Real>;
using Loop = LoopOf<Real>;
using Pair = PairOf<Real>;
using Transmission = TransmissionOf<Real>;
using TransmissionState = TransmissionStateOf<Real>;
using Element = ElementOf<Real>;
using Actuator = ActuatorOf<Real>;
using Sleep = SleepOf<Real>;
using WorldMonitor = WorldMonitorOf<Real>;
using BodyMonitor = BodyMonitorOf<Real>;
using DofMonitor = DofMonitorOf<Real>;
using Tracker = TrackerOf<Real>;

KERNEL_INLINE BodyState select(Mask mask, const BodyState& yes, const BodyState& no) {
  return {select(mask, yes.position, no.position), select(mask, yes.orientation, no.orientation),
          select(mask, yes.velocity, no.velocity),
          select(mask, yes.angular_velocity, no.angular_velocity)};
}

struct Velocity {
  Vec3 linear, angular;
};

// A body as placed at the start of the step.
struct BodyFrame {
  Pose pose;
  Matrix inverse_inertia;  // World axes.
};

// How a body moved over the previous step: m(x) = translation + rotation × (x - pivot).
struct Motion {
  Vec3 translation, rotation, pivot;
};

// A contact that at least one lane has. Its sides are ordered by body, so only A can be static. In
// the lanes that lack the contact its vectors are zero, which keeps every row built from it finite.
struct Contact {
  Vec3 normal;  // Unit, from A to B.
  Vec3 point_a, point_b;
  Real separation;  // m, negative in overlap
  Mask found;
  Mask active;  // Found, and neither gated out nor dropped.
  Key key;      // The key of the shape pair; see pair_key.
  int body_a, body_b;
  int shape_a, shape_b;
  int slot;  // The index among the shape pair's contacts.
};

// A contact's gap and impulse at the end of a step.
struct ContactOutcome {
  Real separation;  // m
  Vec3 impulse;     // N·s, on B
};

// The bounds that prove that skipped pairs or rows stayed idle. See far_pairs.h and open_rows.h.
struct FarPairs {
  Real energy_bound, headroom;  // Values of vᵀMv, twice the kinetic energy, in J.
  Real needed;                  // The headroom that is needed to be skipped.
  Real rows;                    // The most rows that the step would have requested.
  Mask lanes;                   // The lanes that were running when the step began.
};

// The greatest speed of a dof during a step's iterations. See far_links.h.
struct SpeedPeak {
  Real reached, allowed;
};

// An entry of World::schedule. See solve_order.h, which also explains Levels.
struct ScheduledContact {
  int index;
  int lag;  // ⌊level/period⌋
};

struct Levels {
  int contact_count;
  Range range;
  int period;
};

// The point at which a contact's two friction rows act, and its slip history.
struct Anchor {
  Vec3 point_a, point_b;
  Vec3 slip;     // m, of B over A, accumulated since the anchor took hold
  Vec3 impulse;  // N·s, in the previous step
  Real share;    // The anchor's fraction of its region's normal impulse.
  Mask present;
  Mask inherited;  // The anchor continues one from the previous step.
  Mask has_rows;
};

// An anchor kept for the next step, in the frames of its bodies. Directions are in the frame of
// the pair's first moving body.
struct PastAnchor {
  Vec3 point_a, point_b;
  Vec3 witness_a, witness_b;
  Vec3 normal, slip, impulse;
  Real region;
  Mask unreleased;
  Mask claimed;
  Key key;  // The key of the body pair.
};

// A contact's impulses, kept for warm starting.
struct WarmContact {
  Vec3 position, normal, friction_impulse;
  Real normal_impulse;
  Mask unclaimed;
  Key key;  // The key of the shape pair.
};

// A dof's axis in world coordinates.
struct DofFrame {
  Vec3 direction, point;
};

// A link and its descendants as one rigid body, and the wrench that keeps their joints from
// accelerating.
struct Subtree {
  Real mass;
  Vec3 centre;
  Matrix inertia;  // World axes, about the centre, as is the torque.
  Vec3 force, torque;
};

// One entry of J, and one of H⁻¹Jᵀ.
struct RowEntry {
  Real &weight, &response;
};

struct JointRow {
  Real* weights;  // The first span's, then the second's. Null if the row touches no link.
  Real* responses;
  Range spans[2];  // The dofs of up to two articulations.
};

struct BilateralRow {
  JointRow row;
  Real effective_mass, bias;
  Real carried_speed;  // The part of the row's speed that kinematic bodies give. It is in `bias`.
};

// An implicit force, whose impulse is λ = demand - inertia·u at the row's new speed u.
struct ImplicitForce {
  Real demand, inertia;
  Real share;         // 1/(1 + inertia·J·Y)
  Real lower, upper;  // Of λ.
};

struct TransmissionRow {
  JointRow row;
  Real length, start_speed;
  Real carried_speed;
  Real response;       // J·Y
  Real limit_bias[2];  // Lower, then upper.
  ImplicitForce passive;
};

struct DofRows {
  Real inverse_diagonal;
  Real effective_mass;
  ImplicitForce drive;
  Real friction_bound;  // N·s or N·m·s
  Real friction_speed;  // What dry friction tries to slow the dof to.
  Real limit_bias[2];   // Lower, then upper.
  Mask has_limit[2];
  Mask has_speed_limit;
  Mask is_folded;  // The drive is in the mass matrix for this step, and so has no row.
  bool has_drive, has_friction, has_limits;  // In some lane.
};

enum DofImpulse : int {
  kDriveImpulse,
  kLowerImpulse,
  kUpperImpulse,
  kFrictionImpulse,
  kDofImpulseCount
};

struct Elimination {
  Real factor[kMaxEliminatedRows][kMaxEliminatedRows];
};

// One row J of the constraint Jacobian, and the angular parts of its response M⁻¹Jᵀ. A link's part
// of the row is in `joints`.
struct Jacobian {
  Vec3 direction;
  Vec3 r_cross_n_a, r_cross_n_b;                          // r × direction
  Vec3 inv_inertia_r_cross_n_a, inv_inertia_r_cross_n_b;  // I⁻¹(r × direction)
  JointRow joints;
};

// What a contact's rows move. See sides.h.
enum class Sides : unsigned char { kAny, kOneFree, kTwoFree, kLinks };

// The update of a normal row is λ ← max(0, retention·λ - effective_mass·(Jv + bias)).
struct NormalRow {
  Jacobian jacobian;
  Real impulse;  // N·s
  Real retention, effective_mass;
  Real bias;      // m/s
  Real diagonal;  // 1/kg
  Real region;    // Contacts of one body pair with the same value pool their load.
  Mask rebounds;
  Key support;  // For Sides::kLinks, a bit for each entry of J that may not be zero.
  int body_a, body_b;
  Range pool;  // The contacts that may share this contact's region.
  Sides sides;
  bool has_friction;
  bool friction_built;
  bool is_idle;  // No lane has the contact active.
};

struct FrictionRows {
  Jacobian jacobian[2];
  Vec2 impulse;  // N·s
  Vec2 bias;     // m/s
  Real coefficient;
  // [k00 k01; k01 k11] is K divided by its trace, and inverse_determinant is of this scaled matrix.
  Real k00, k01, k11, trace, inverse_trace, inverse_determinant;
};

// The impulses against rolling about a contact's two tangents, and against twisting about its
// normal.
struct SpinRows {
  Vec3 impulse, previous_impulse;  // N·m·s
  Real rolling, torsional;         // m, times the anchor's share of the load
  JointRow joints[3];
};

// One of the six degrees of freedom of a joint's child relative to its parent.
struct Coordinate {
  Jacobian jacobian;
  Real value, speed;
  int parent, child;
  int dof;  // kNoDof if the joint holds the coordinate at zero.
  bool is_angular;
};

// The sleep state that a group of touching bodies shares. See sleep.h.
struct Island {
  Real quiet_time;  // s
  Mask supported;
};

// The Nesterov momentum of one contact's normal and two friction impulses. See momentum.h.
struct ImpulseTrend {
  Vec3 previous, extrapolation;
  Real agreement;
};

// The Nesterov momentum of one joint row's impulse.
struct JointTrend {
  Real previous, extrapolation;
};

}  // namespace KERNEL_NAMESPACE
