// The records that the stages of a step hand to each other.
#pragma once

#include "kernels/math/sort.h"
#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

using Parameters = ParametersOf<Real>;
using Body = BodyOf<Real>;
using Shape = ShapeOf<Real>;
using BodyState = BodyStateOf<Real>;
using Tally = TallyOf<Real>;
using Touch = TouchOf<Real>;

constexpr int kMaxManifoldPoints = 5;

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

struct Bounds {
  Vec3 low, high;
};

// A contact that at least one lane has. Its sides are ordered by body, so only A can be static.
// In the other lanes its vectors are zero, which keeps every row built from it finite.
struct Contact {
  Vec3 normal;  // Unit, from A to B.
  Vec3 point_a, point_b;
  Real separation;  // m, negative in overlap
  Mask found;
  Mask active;  // Found, and neither gated out nor dropped.
  Key key;      // Of its shape pair; see pair_key.
  int body_a, body_b;
  int shape_a, shape_b;
  int slot;  // Its place among its shape pair's contacts.
};

// Where and how firmly a contact's friction pair acts.
struct Anchor {
  Vec3 point_a, point_b;
  Vec3 slip;     // m, of B over A, accumulated since the anchor took hold
  Vec3 impulse;  // N·s, in the previous step
  Real share;    // Of its region's normal impulse.
  Mask present;
  Mask inherited;  // It continues an anchor of the previous step.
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
  Key key;  // Of its body pair.
};

// A contact's impulses, kept for warm starting.
struct WarmContact {
  Vec3 position, normal, friction_impulse;
  Real normal_impulse;
  Mask unclaimed;
  Key key;  // Of its shape pair.
};

// One row J of the constraint Jacobian, and the angular parts of its response M⁻¹Jᵀ.
struct Jacobian {
  Vec3 direction;
  Vec3 lever_a, lever_b;  // r × direction
  Vec3 turn_a, turn_b;    // I⁻¹(r × direction)
};

// The update of a normal row is λ ← max(0, retention·λ - gain·(Jv + bias)).
struct NormalRow {
  Jacobian jacobian;
  Real impulse;  // N·s
  Real retention, gain;
  Real bias;      // m/s
  Real diagonal;  // 1/kg
  Real region;    // Contacts of one body pair with the same value pool their load.
  Mask rebounds;
  int body_a, body_b;
  Range pool;  // The contacts that may share its region.
  bool has_friction;
  bool friction_built;
};

struct FrictionRows {
  Jacobian jacobian[2];
  Vec2 impulse;  // N·s
  Vec2 bias;     // m/s
  Real coefficient;
  // K = [k00 k01; k01 k11] over its trace, and the inverses of that trace and of the determinant.
  Real k00, k01, k11, inverse_trace, inverse_determinant;
};

// Nesterov's record of one contact's normal and two friction impulses.
struct ImpulseTrend {
  Vec3 previous, extrapolation;
  Real agreement;
};

}  // namespace KERNEL_NAMESPACE
