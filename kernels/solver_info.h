// What a solver tells lib/ about itself. Like interface.h, this holds only plain data.
#pragma once

namespace steel_sweep::kernels {

struct StepOptions;

// lib/study/sweep/features.cpp says what each feature means, and how to tell that a run uses it.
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
  kSoftness,
  kFrictionDamping,
  kHydroelastic,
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
  kQuadraticDamping,
  kFrictionLead,
  kJointFriction,
  kEffortLimit,
  kVelocityLimit,
  kGravityCompensation,
  kFrictionRule,
  kPairs,
  kKinematicParent,
  kTendons,
  kActuators,
  kBallLimits,
  kCollideEvery,
  kForceMetric,
  kRowsMetric,
  kAwakeMetric
};

// Only a number may differ between the lanes of a pack. A choice lists its words in place of a
// unit, and the kernels get the index of one.
enum class OptionKind { kNumber, kCount, kSwitch, kChoice };

constexpr int kMaxOwnOptions = 24;   // A solver that lists more does not compile.
constexpr double kUnbounded = 1e12;  // As an option's upper bound.

// An option that has the name of an option of `steel` also has its effect on the shared stages.
struct OptionInfo {
  const char* name;
  OptionKind kind;
  double default_value, low, high;
  const char* unit;
  const char* help;
};

enum class ContactModel {
  kRigid,    // Overlap is an error, which is put right within a few steps.
  kSoft,     // An implicit spring.
  kPenalty,  // An explicit spring. Such a solver's drives and springs are explicit too.
};

// What a step has to work on, counted at the start of a run.
struct Workload {
  double bodies, contacts, dofs;
  double matrix_entries;   // The sum over the articulations of their dofs squared.
  double link_entries;     // Over contacts and bilateral rows, the dofs of the articulations moved.
  double bilateral_rows;   // The rows of mimics and loops.
  double eliminated_rows;  // The bilateral rows that are solved directly.
  double mesh_work;        // µs, of searching the meshes that are not hulls
};

// An iteration without friction costs about half of one with it. `late` is the number of trailing
// iterations that solve friction, or -1 for all.
__attribute__((always_inline)) inline double equivalent_iterations(int iterations, int late,
                                                                   int velocity_iterations) {
  return (iterations + (late < 0 || late > iterations ? iterations : late)) / 2.0 +
         velocity_iterations;
}

// The unused entries of `options` and `features` are left empty.
struct SolverInfo {
  const char* name;
  const char* summary;
  double angular_damping;    // 1/s, its default
  bool maximal_coordinates;  // Each link is a free body.
  ContactModel contacts;
  OptionInfo options[kMaxOwnOptions];
  Feature features[static_cast<int>(Feature::kAwakeMetric)];
  void (*adjust)(StepOptions& options);  // If not null, changes the defaults of the shared stages.
  // Returns the µs that one step of one world takes in a full pack. See solvers/cost.h.
  double (*step_cost)(const StepOptions& options, const Workload& load);
};

// In the order of solvers/registry.h, and then null.
extern const SolverInfo* const* const kSolverInfos;

}  // namespace steel_sweep::kernels
