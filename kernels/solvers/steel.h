// The `steel` solver: projected Gauss-Seidel on velocities, as in Newton's SolverSteel.
#pragma once

#include "kernels/constraints/iterations.h"
#include "kernels/constraints/touches.h"
#include "kernels/constraints/warm_start.h"
#include "kernels/solvers/cost.h"
#include "kernels/world/arrays.h"

namespace KERNEL_NAMESPACE {

struct Steel {
  static double step_cost(const StepOptions& options, const Workload& load) {
    const double iterations = equivalent_iterations(options.iterations, options.friction_iterations,
                                                    options.velocity_iterations);
    const double surcharge =
        (options.momentum ? 0.25 : 0) + (options.contacts.coupled_friction ? 2 : 0);
    return collision_cost(options, load) +
           (dynamics_cost(load) +
            row_building_cost(options, load, options.warm_start ? 0.042 : 0.03)) +
           iteration_cost(options, load, 0.004) * (1 + surcharge) * iterations;
  }

  // Its options are those of the shared stages, in lib/sim/steel_options.cpp.
  static constexpr SolverInfo kInfo = {
      "steel",
      "Projected Gauss-Seidel that behaves like Steel, the solver in NVIDIA's Newton.",
      0.05,
      false,
      ContactModel::kRigid,
      {},
      {Feature::kBodies,
       Feature::kAveragedFriction,
       Feature::kRestitution,
       Feature::kAveragedRestitution,
       Feature::kGap,
       Feature::kMargin,
       Feature::kContactStiffness,
       Feature::kContactDamping,
       Feature::kTorsionalFriction,
       Feature::kRollingFriction,
       Feature::kLinearDamping,
       Feature::kAngularDamping,
       Feature::kOwnAngularDamping,
       Feature::kDepenetrationLimit,
       Feature::kKinematic,
       Feature::kMasslessLink,
       Feature::kLoops,
       Feature::kMimics,
       Feature::kArmature,
       Feature::kJointSpring,
       Feature::kJointDamping,
       Feature::kQuadraticDamping,
       Feature::kFrictionLead,
       Feature::kJointFriction,
       Feature::kEffortLimit,
       Feature::kVelocityLimit,
       Feature::kGravityCompensation,
       Feature::kFrictionRule,
       Feature::kPairs,
       Feature::kKinematicParent,
       Feature::kTendons,
       Feature::kActuators,
       Feature::kBallLimits,
       Feature::kCollideEvery,
       Feature::kForceMetric,
       Feature::kRowsMetric,
       Feature::kAwakeMetric},
      nullptr,
      step_cost};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    visit_row_arrays(world, scratch);
  }

  static KERNEL Real reach(const World& /*world*/) { return kHuge; }

  // The position iterations give the velocities that move the bodies. The velocity iterations then
  // remove the part that only corrected overlap, and the bodies keep the result.
  static KERNEL void solve_velocities(World& world) {
    const StepOptions& options = world.options;
    const int late = options.friction_iterations;
    if (options.warm_start) warm_start(world, 0.0F);
    project_eliminated_rows(world);
    run_iterations(world, options.iterations, late < 0 ? 0 : options.iterations - late, true);
    if (options.contacts.sleeping) hold_sleepers_still(world);
    move_with_present_velocities(world);
    if (options.velocity_iterations == 0) return;
    remove_normal_bias(world);
    remove_friction_bias(world);
    remove_internal_bias(world);
    run_iterations(world, options.velocity_iterations, 0,
                   options.joints.drives_in_velocity_iterations);
  }

  static KERNEL void step(World& world, bool report) {
    predict_and_build_rows(world);
    while (true) {
      solve_velocities(world);
      if (!skips_open_rows(world) || open_rows_stayed_idle(world)) break;
      restart_with_every_row(world, overlaps_iterations(world));
    }
    if (world.options.patch_friction) remember_anchors(world);
    if (world.options.warm_start) remember_impulses(world);
    if (report) report_rows(world);
    account_for_transmissions(world);
    move_world(world);
  }
};

}  // namespace KERNEL_NAMESPACE
