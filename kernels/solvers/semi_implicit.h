// The `semi_implicit` solver, as Newton's SolverSemiImplicit: every body is free, and springs model
// both contacts and joints.
#pragma once

#include "kernels/forces/coordinates.h"
#include "kernels/forces/penalty.h"
#include "kernels/joints/predict.h"
#include "kernels/solvers/cost.h"
#include "kernels/world/arrays.h"

namespace KERNEL_NAMESPACE {

struct SemiImplicit {
  enum Option : int { kAttachKe, kAttachKd, kMimicKe, kMimicKd, kLimitKe, kLimitKd };

  static constexpr SolverInfo kInfo = {
      "semi_implicit",
      "Symplectic Euler with penalty contacts and joints, like Newton's SolverSemiImplicit.",
      0.05,
      true,
      ContactModel::kPenalty,
      {{"joint_attach_ke", OptionKind::kNumber, 1e4, 0, kUnbounded, "N/m or N·m/rad",
        "The spring that holds a joint together."},
       {"joint_attach_kd", OptionKind::kNumber, 100, 0, kUnbounded, "N·s/m",
        "The damper of that spring. Rotation gets a hundredth of it."},
       {"joint_mimic_ke", OptionKind::kNumber, 100, 0, kUnbounded, "N/m or N·m/rad",
        "The spring of a mimic joint."},
       {"joint_mimic_kd", OptionKind::kNumber, 1, 0, kUnbounded, "N·s/m or N·m·s/rad",
        "The damper of a mimic joint."},
       kLimitKeOption,
       kLimitKdOption},
      {Feature::kBodies, Feature::kAveragedFriction, Feature::kGap, Feature::kMargin,
       Feature::kContactStiffness, Feature::kContactDamping, Feature::kFrictionDamping,
       Feature::kAngularDamping, Feature::kKinematic, Feature::kLoops, Feature::kMimics,
       Feature::kJointSpring, Feature::kJointDamping, Feature::kQuadraticDamping,
       Feature::kGravityCompensation, Feature::kFrictionRule, Feature::kPairs,
       Feature::kCollideEvery, Feature::kForceMetric},
      find_contacts_as_newton,
      explicit_step_cost};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    visit_wrench_arrays(world, scratch);
  }

  static KERNEL Real reach(const World& world) { return penalty_reach(world); }

  static KERNEL Real force_along(const World& world, const Coordinate& coordinate) {
    if (coordinate.dof != kNoDof)
      return explicit_force(world, coordinate.dof, own_number(world, kLimitKe),
                            own_number(world, kLimitKd));
    const Real damping = own_number(world, kAttachKd) * (coordinate.is_angular ? 0.01F : 1.0F);
    return -own_number(world, kAttachKe) * coordinate.value - damping * coordinate.speed;
  }

  static KERNEL void step(World& world, bool report) {
    sum_penalty_forces(world);
    for_each_coordinate(
        world,
        [&](const Coordinate& coordinate) {
          push_along(world, coordinate, force_along(world, coordinate));
        },
        [&](const Coordinate& follower, const Coordinate& leader, const Mimic& mimic) {
          push_mimic(
              world, follower, leader, mimic,
              -own_number(world, kMimicKe) * mimic_error(follower, leader, mimic) -
                  own_number(world, kMimicKd) * (follower.speed - mimic.ratio * leader.speed));
        });
    predict_from_wrenches(world);
    move_explicitly(world, report);
    if (report) measure_dofs(world);
  }
};

}  // namespace KERNEL_NAMESPACE
