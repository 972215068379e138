// The plain records of tendons and actuators. See kernels/interface.h.
//
// A transmission is a length l(q) along which forces act: a tendon, the joint or site of an
// actuator, or the angle of a ball joint. It is a list of elements, whose lengths add up.
#pragma once

#include "kernels/fields.h"
#include "kernels/shape_data.h"

namespace steel_sweep::kernels {

constexpr int kRowsPerTransmission = 4;  // Its spring and damper, two limits, and dry friction.

enum class ElementKind : int {
  kJoint,      // scale·q of one dof.
  kSite,       // A point. Its length is scale times the distance from the site before it.
  kBranch,     // A site that starts a path, and so has no length.
  kSphere,     // An obstacle between two sites.
  kCylinder,   // Likewise, and of endless height.
  kWrench,     // A force and a torque at a point. It has a direction, but no length.
  kBallAngle,  // The angle through which a ball joint has turned.
};

struct ElementInfo {
  ElementKind kind;
  int index;      // A dof for kJoint, and otherwise a body or kStaticBody.
  int has_side;   // 1 if the tendon must pass the obstacle on the side of ElementOf::side.
  int side_body;  // The body that carries that point.
};

struct TransmissionInfo {
  int first_element, element_count;
};

// Points are relative to their body's centre of mass, and all vectors are in its axes.
template <class T>
struct ElementOf {
  T scale;
  T radius;               // m
  VectorOf<T> point;      // m
  VectorOf<T> direction;  // A cylinder's axis, or a wrench's force.
  VectorOf<T> torque;     // m
  VectorOf<T> side;       // m
};

template <class T>
struct TransmissionOf {
  T lower, upper;
  T rest_lower, rest_upper;  // The spring is slack between these lengths.
  T is_cable;                // 1 if the spring and damper only pull, and only when stretched.
  T tolerance;               // By how much a limit may be passed in a valid run.
  STEEL_SWEEP_TENDON_FIELDS(STEEL_SWEEP_KERNEL_MEMBER)
};

template <class T>
struct TransmissionStateOf {
  T speed;            // l̇ at the end of the latest step
  T has_stepped;      // 1 or 0
  T has_been_inside;  // 1 once the length has been within its limits, else 0
  T overrun;          // The most by which a limit was passed since, if that is over the tolerance.
  T start_excess;     // The same now, while it has yet to come within its limits.
};

template <class T>
struct ActuatorOf {
  T control_lower, control_upper;
  T force_lower, force_upper;
  T activation_lower, activation_upper;
  T integrates;                 // 1 if the control is the activation's rate, else 0
  T explicit_filter, actearly;  // 1 or 0; see ActuatorParameters
  STEEL_SWEEP_ACTUATOR_FIELDS(STEEL_SWEEP_KERNEL_MEMBER)
};

}  // namespace steel_sweep::kernels
