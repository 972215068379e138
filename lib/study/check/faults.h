// Finds mistakes in a model, and settings that will not do what it asks.
#pragma once

#include "lib/study/check/findings.h"
#include "lib/study/check/mechanics.h"

namespace steel_sweep {

void find_body_faults(const SceneModel& model, const Solver& solver, Findings& findings);
void find_joint_faults(const Run& run, const Mechanics& mechanics, Findings& findings);
void find_contact_faults(const Run& run, const Mechanics& mechanics, Findings& findings);

// Whether `randomize` draws a `mu`, and in every contact the other shape's prevails.
bool is_drawn_friction_overruled(const Run& run);

// The mass ratio of two touching or jointed bodies above which an iterative solver visibly yields.
constexpr double kLargeMassRatio = 30;

// An angle between 2π and 720 that is a multiple of 0.5 was probably meant in degrees.
inline bool looks_like_degrees(double angle) {
  return std::abs(angle) > 2 * portable::kPi && std::abs(angle) <= 720 &&
         std::abs(2 * angle - std::round(2 * angle)) < 1e-9;
}

// The stability limit changes with the pose, so this share of it at the start gets a warning.
constexpr double kNearInstability = 0.7;

void find_actuator_faults(const Run& run, const Mechanics& mechanics, const PdLoad& load,
                          Findings& findings);

}  // namespace steel_sweep
