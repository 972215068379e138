// The `featherstone` solver, as Newton's SolverFeatherstone: exact joints, and explicit drives,
// limits and contacts.
#pragma once

#include "kernels/forces/penalty.h"
#include "kernels/joints/internal_rows.h"
#include "kernels/solvers/cost.h"
#include "kernels/world/arrays.h"

namespace KERNEL_NAMESPACE {

struct Featherstone {
  enum Option : int { kLimitKe, kLimitKd };

  static constexpr SolverInfo kInfo = {
      "featherstone",
      "Reduced coordinates with penalty contacts and explicit drives, like Newton's "
      "SolverFeatherstone.",
      0,
      false,
      ContactModel::kPenalty,
      {kLimitKeOption,
       kLimitKdOption,
       {"update_mass_matrix_interval", OptionKind::kCount, 1, 1, 1e6, "",
        "Steps between mass matrices."}},
      {Feature::kBodies,
       Feature::kAveragedFriction,
       Feature::kGap,
       Feature::kMargin,
       Feature::kContactStiffness,
       Feature::kContactDamping,
       Feature::kFrictionDamping,
       Feature::kKinematic,
       Feature::kMasslessLink,
       Feature::kMimics,
       Feature::kArmature,
       Feature::kJointSpring,
       Feature::kJointDamping,
       Feature::kQuadraticDamping,
       Feature::kGravityCompensation,
       Feature::kFrictionRule,
       Feature::kPairs,
       Feature::kKinematicParent,
       Feature::kTendons,
       Feature::kActuators,
       Feature::kBallLimits,
       Feature::kCollideEvery,
       Feature::kForceMetric},
      find_contacts_as_newton,
      explicit_step_cost};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    visit_wrench_arrays(world, scratch);
  }

  static KERNEL Real reach(const World& world) { return penalty_reach(world); }

  static KERNEL void step(World& world, bool report) {
    constexpr int kRowIterations = 16;
    sum_penalty_forces(world);
    predict_joint_speeds(world, world.wrenches, [&](int dof) {
      return DofLoad{
          explicit_force(world, dof, own_number(world, kLimitKe), own_number(world, kLimitKd)),
          0.0F};
    });
    predict_from_wrenches(world);
    if (world.mimic_count + world.transmission_count > 0) {
      build_internal_rows(world);
      for (int iteration = 0; iteration < kRowIterations; ++iteration)
        solve_internal_rows(world, true);
      account_for_transmissions(world);
    }
    move_explicitly(world, report);
  }
};

}  // namespace KERNEL_NAMESPACE
