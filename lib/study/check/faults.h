// Slips in a model, and settings that will not do what it asks.
#pragma once

#include "lib/study/check/findings.h"
#include "lib/study/check/mechanics.h"

namespace steel_sweep {

void find_body_faults(const SceneModel& model, Findings& findings);
void find_joint_faults(const Run& run, const Mechanics& mechanics, Findings& findings);
void find_contact_faults(const Run& run, const Mechanics& mechanics, Findings& findings);

// Of two masses that meet, the ratio from which an iterative solver visibly gives way.
constexpr double kLargeMassRatio = 30;

// An angle of over a turn that is a whole number was hardly meant in radians.
inline bool looks_like_degrees(double angle) {
  return std::abs(angle) > 2 * portable::kPi && std::abs(angle) <= 720 &&
         std::abs(2 * angle - std::round(2 * angle)) < 1e-9;
}

}  // namespace steel_sweep
