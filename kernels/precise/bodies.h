// Bodies and joints in double precision, for start states, metrics and checks. The solvers use the
// float records of kernels/interface.h instead.
//
// An AnyModel has lists of `bodies` and `dofs`: it is lib/'s Model, or a measure::Model.
#pragma once

#include "kernels/interface.h"
#include "kernels/precise/geometry.h"
#include "kernels/precise/list.h"

namespace steel_sweep {

constexpr int kNoBody = kernels::kStaticBody;

using kernels::Role;

struct MassProperties {
  double mass = 0;  // kg
  Vector centre;    // m, in the body's frame
  Tensor inertia;   // kg·m², about the centre in body axes
  Tensor inverse_inertia;
};

struct BodyParameters {
  STEEL_SWEEP_BODY_FIELDS(STEEL_SWEEP_MODEL_MEMBER)
};

// A body that moves. Static ones are only shapes.
struct ModelBody : MassProperties, BodyParameters {
  int owner = 0;  // Its index among all the bodies that the model was built from, static ones too.
  double radius = 0;  // m, bounds every shape from the centre of mass
  kernels::BodyInfo info{};
  int part = 0;  // The first body of those fixed to each other, or kNoBody if nothing can push it.
  // The joint's frame in the parent's frame, or in the world, and in the body's own.
  Transform parent_anchor = {}, child_anchor = {};
};

struct SoftParameters {
  STEEL_SWEEP_SOFTNESS_FIELDS(STEEL_SWEEP_MODEL_MEMBER)

#ifndef __CUDACC__  // The device's code is C++17, and compares none.
  bool operator==(const SoftParameters&) const = default;
#endif
};

// Of a joint or a tendon.
struct BoundSoftness {
  SoftParameters of_limits, of_friction;

#ifndef __CUDACC__
  bool operator==(const BoundSoftness&) const = default;
#endif
};

// Newton's values for "no limit".
constexpr double kNoBound = 1e10;
constexpr double kNoLimit = 1e6;

struct DofParameters {
  bool is_angular = true;
  Vector direction = {0, 0, 1};                // Unit, in the joint's frame.
  double q = 0, qd = 0;                        // m or rad, and per second, at the start
  double lower = -kNoBound, upper = kNoBound;  // m or rad
  STEEL_SWEEP_DOF_FIELDS(STEEL_SWEEP_MODEL_MEMBER)

  BoundSoftness softness = {};
  double delay = 0;  // s, of its commands
  // The drive's force is worked out at a rate of its own, and reaches the solver as a joint force.
  bool has_explicit_pd = false;

  SHARED DofParameters as_solved() const {
    DofParameters solved = *this;
    if (has_explicit_pd) solved.ke = solved.kd = 0;
    return solved;
  }
  SHARED bool is_driven() const { return ke > 0 || kd > 0; }
  SHARED bool is_bounded() const { return lower > -kNoBound || upper < kNoBound; }
};

// A degree of freedom. A ball has three, and a floating root six.
struct ModelDof : DofParameters {
  std::size_t body = 0;
  int parent = kernels::kNoDof;
  bool is_scalar = true;  // It has a coordinate, unlike a ball's or a floating root's.
};

// The errors that a mimic, a loop or a tendon's limit may have in a valid run. They give way in
// every impact, so these are large enough that only a visible error counts.
constexpr double kCouplingAngle = 0.2;  // rad
constexpr double kCouplingGap = 0.02;   // m

// q_follower = ratio·q_leader + offset
struct ModelMimic {
  int follower, leader;  // Dof indices.
  double ratio, offset;
  SoftParameters softness = {};
};

enum class JointType { kRevolute, kPrismatic, kBall, kFixed, kD6 };

// A joint that closes a kinematic loop. The anchors are in the bodies' frames, or in the world.
struct ModelLoop {
  JointType type;
  int articulation, parent, child;
  Transform parent_anchor, child_anchor;
  Vector axis;
  SoftParameters softness = {};
  bool collide_parent = false;
};

struct BodyState {
  Vector centre;  // m, of mass
  Rotation rotation;
  Vector velocity;          // m/s, of the centre of mass
  Vector angular_velocity;  // rad/s, world axes
};

SHARED bool operator==(const BodyState& a, const BodyState& b) {
  return a.centre == b.centre && a.rotation == b.rotation && a.velocity == b.velocity &&
         a.angular_velocity == b.angular_velocity;
}

struct DofState {
  double position = 0, speed = 0;
};

SHARED bool operator==(const DofState& a, const DofState& b) {
  return a.position == b.position && a.speed == b.speed;
}

// A dof's axis in the world.
struct DofLine {
  Vector direction, point;
};

// Returns the frame in which the body's shapes are given, and which replays and metrics report.
SHARED Transform pose_of(const ModelBody& body, const BodyState& state) {
  return {state.centre - state.rotation * body.centre, state.rotation};
}

// Returns the kinetic energy in J.
SHARED double kinetic_energy(const ModelBody& body, const BodyState& state) {
  const Vector spin = inverse(state.rotation) * state.angular_velocity;
  return (body.mass * dot(state.velocity, state.velocity) + dot(spin, body.inertia * spin)) / 2;
}

SHARED Vector gravity_on(const ModelBody& body, const Vector& gravity) {
  return gravity * (1 - body.gravity_compensation);
}

SHARED double potential_energy(const ModelBody& body, const BodyState& state,
                               const Vector& gravity) {
  return -body.mass * dot(gravity_on(body, gravity), state.centre);
}

SHARED double energy_of(const ModelBody& body, const BodyState& state, const Vector& gravity) {
  return kinetic_energy(body, state) + potential_energy(body, state, gravity);
}

// Returns a body's pose, or the identity for kNoBody.
template <class AnyModel>
SHARED Transform pose_in(const AnyModel& model, List<const BodyState> states, int body) {
  return body == kNoBody ? Transform{} : pose_of(at(model.bodies, body), at(states, body));
}

// Returns the rotation of a link's joint frame relative to the joint frame on its parent.
template <class AnyModel>
SHARED Rotation joint_rotation_of(const AnyModel& model, List<const BodyState> states,
                                  std::size_t body) {
  const ModelBody& link = model.bodies[body];
  return inverse(pose_in(model, states, link.info.parent).rotation * link.parent_anchor.rotation) *
         states[body].rotation * link.child_anchor.rotation;
}

SHARED Vector world_axis(int index) {
  return {index == 0 ? 1.0 : 0.0, index == 1 ? 1.0 : 0.0, index == 2 ? 1.0 : 0.0};
}

// Returns a link's pose from its joint and its parent's state. Calls visit(dof, line) for each dof.
template <class AnyModel, class Visit>
SHARED Transform pose_by_joint(const AnyModel& model, List<const BodyState> states,
                               List<const DofState> dofs, std::size_t body,
                               const Rotation& ball_rotation, Visit visit) {
  const ModelBody& link = model.bodies[body];
  const kernels::BodyInfo& info = link.info;
  if (info.role == Role::kFloatingRoot) {
    for (int i = 0; i < 6; ++i)
      visit(info.first_dof + i, DofLine{world_axis(i % 3), states[body].centre});
    return pose_of(link, states[body]);
  }
  Transform frame = pose_in(model, states, info.parent) * link.parent_anchor;
  for (int index = info.first_dof; index < info.first_dof + info.dof_count; ++index) {
    const auto& dof = at(model.dofs, index);
    visit(index, DofLine{frame.rotation * dof.direction, frame.position});
    if (!dof.is_scalar) continue;
    const double q = at(dofs, index).position;
    frame = frame * (dof.is_angular ? Transform{{}, rotation_about(dof.direction, q)}
                                    : Transform{dof.direction * q, {}});
  }
  if (info.role == Role::kBall) frame.rotation = frame.rotation * ball_rotation;
  return frame * inverse(link.child_anchor);
}

// Returns the distance in m between a loop's two anchors.
template <class AnyModel>
SHARED double gap_of(const AnyModel& model, List<const BodyState> states, const ModelLoop& loop) {
  return length(pose_in(model, states, loop.parent) * loop.parent_anchor.position -
                pose_in(model, states, loop.child) * loop.child_anchor.position);
}

}  // namespace steel_sweep
