// What a scene or a run can ask of a solver. Not every solver has all of it.
#pragma once

#include <algorithm>
#include <vector>

namespace steel_sweep {

// lib/plan/features.cpp says what each one means, and how to tell that a run uses it.
enum class Feature {
  kBodies,
  kCloth,
  kClothDamping,
  kAveragedFriction,
  kRestitution,
  kAveragedRestitution,
  kGap,
  kMargin,
  kContactStiffness,
  kContactDamping,
  kFrictionDamping,
  kTorsionalFriction,
  kRollingFriction,
  kLinearDamping,
  kAngularDamping,
  kOwnAngularDamping,
  kDepenetrationLimit,
  kKinematic,
  kMasslessLink,
  kLoops,
  kMimics,
  kArmature,
  kJointSpring,
  kJointDamping,
  kJointFriction,
  kEffortLimit,
  kVelocityLimit,
  kCollideEvery,
  kForceMetric,
  kRowsMetric
};

using Features = std::vector<Feature>;

inline bool contains(const Features& features, Feature feature) {
  return std::ranges::find(features, feature) != features.end();
}

}  // namespace steel_sweep
