// What a solver tells the library of itself. Like interface.h, this holds only plain data.
#pragma once

namespace steel_sweep::kernels {

struct StepOptions;

// lib/study/sweep/features.cpp says what each one means, and how to tell that a run uses it.
enum class Feature {
  kNone,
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
  kRowsMetric,
  kAwakeMetric
};

// A number may differ between the lanes of a pack. A count or a switch may not.
enum class OptionKind { kNumber, kCount, kSwitch };

constexpr int kMaxOwnOptions = 12;
constexpr double kUnbounded = 1e12;  // As an option's upper bound.

// One that is named like an option of `steel` also steers the shared stages as that does.
struct OptionInfo {
  const char* name;
  OptionKind kind;
  double default_value, low, high;
  const char* unit;
  const char* help;
};

// The unused entries of both lists are left empty.
struct SolverInfo {
  const char* name;
  const char* summary;
  double angular_damping;    // 1/s, its default
  bool maximal_coordinates;  // Each link is a free body.
  bool is_explicit;          // In its contacts, drives and springs.
  OptionInfo options[kMaxOwnOptions];
  Feature features[static_cast<int>(Feature::kAwakeMetric)];
  void (*adjust)(StepOptions& options);  // If not null, changes the defaults of the shared stages.
};

// In the order of solvers/registry.h, and then null.
extern const SolverInfo* const* const kSolverInfos;

}  // namespace steel_sweep::kernels
