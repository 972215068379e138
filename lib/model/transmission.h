// Tendons and actuators. kernels/transmission_data.h explains transmissions.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/precise/bodies.h"

namespace steel_sweep {

using kernels::ElementKind;

struct Bounds {
  double lower = -kNoBound, upper = kNoBound;

  bool operator==(const Bounds&) const = default;
};

// Points and directions are in their body's frame, or in the world if there is no body.
struct ModelElement {
  ElementKind kind = ElementKind::kSite;
  int body = kNoBody;
  int dof = kernels::kNoDof;  // Of a kJoint.
  double scale = 1;
  double radius = 0;  // m
  Vector point, direction, torque;
  std::optional<Vector> side;
  int side_body = kNoBody;

  bool is_obstacle() const {
    return kind == ElementKind::kSphere || kind == ElementKind::kCylinder;
  }
  bool operator==(const ModelElement&) const = default;
};

struct TendonParameters {
  Bounds limits;
  Bounds rest_length = {0, 0};
  STEEL_SWEEP_TENDON_FIELDS(STEEL_SWEEP_MODEL_MEMBER)
  BoundSoftness softness = {};

  bool operator==(const TendonParameters&) const = default;
};

struct ModelTransmission : TendonParameters {
  enum class Use { kTendon, kActuator, kBallJoint };

  std::string name;  // Of the tendon, the actuator or the joint.
  Use use = Use::kTendon;
  std::vector<ModelElement> elements;
  int articulation = kernels::kNoArticulation;  // None if it touches nothing that can be pushed.

  bool is_spatial() const { return elements[0].kind == ElementKind::kBranch; }
};

struct ActuatorParameters {
  Bounds control_range, force_range, activation_range;
  bool integrates = false;       // The control is the rate of the activation.
  bool explicit_filter = false;  // The lag is stepped by Euler's method, and not exactly.
  bool actearly = false;         // The force follows the activation at the step's end.
  STEEL_SWEEP_ACTUATOR_FIELDS(STEEL_SWEEP_MODEL_MEMBER)

  bool has_activation() const { return integrates || time_constant > 0; }
  bool operator==(const ActuatorParameters&) const = default;
};

struct ModelActuator : ActuatorParameters {
  std::string name;
  int transmission = 0;
  std::size_t owner = 0;  // Its index among the actuators as they were added.
};

}  // namespace steel_sweep
