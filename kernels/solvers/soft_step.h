// The `soft_step` solver: small steps over soft, warm-started rows (Macklin et al., "Small Steps in
// Physics Simulation"; Catto, "Solver2D").
//
// Contacts and rows are built once a step. Each inner step iterates over the rows with a bias that
// pushes overlap out, advances, and iterates again without the bias, so that removing overlap
// leaves no velocity. The bodies move only at the end, by the mean of the inner velocities. Until
// then, each contact's gap is estimated from that mean.
#pragma once

#include "kernels/constraints/iterations.h"
#include "kernels/constraints/touches.h"
#include "kernels/constraints/warm_start.h"
#include "kernels/solvers/cost.h"
#include "kernels/world/arrays.h"

namespace KERNEL_NAMESPACE {

struct SoftStep {
  enum Option : int {
    kInnerSteps,
    kIterations,
    kRelaxIterations,
    kJointIterations,
    kImpactIterations,
    kHertz,
    kDampingRatio,
    kPushSpeed,
    kSpeculativeDistance
  };

  static void adjust(StepOptions& options) {
    options.warm_start = true;
    options.holds_contacts = true;
    options.joints = {true, true, true, true, true, true, false, true, true, true};
    options.contacts.follows_newton = false;
  }

  // With joints, each inner step builds its rows anew.
  static double step_cost(const StepOptions& options, const Workload& whole_load) {
    const Workload load = with_near_contacts_only(whole_load);
    const bool has_joints = load.dofs > 0;
    const double inner_steps = options.own[kInnerSteps];
    const double iterations = (options.own[kIterations] + options.own[kRelaxIterations]) *
                              inner_steps * (has_joints ? options.own[kJointIterations] : 1);
    return collision_cost(options, load) +
           (dynamics_cost(load) + row_building_cost(options, load, 0.03)) *
               (has_joints ? inner_steps : 1) +
           iteration_cost(options, load, 0.01) * iterations;
  }

  static constexpr SolverInfo kInfo = {
      "soft_step",
      "Small steps over soft, warm-started constraints. It imitates nothing, and is the most "
      "accurate for its cost.",
      0.05,
      false,
      ContactModel::kSoft,
      {{"inner_steps", OptionKind::kCount, 6, 1, 1e4, "", "Small steps for each collision pass."},
       {"iterations", OptionKind::kCount, 1, 1, 1e6, "",
        "Iterations in each that push overlap out."},
       {"relax_iterations", OptionKind::kCount, 1, 0, 1e6, "",
        "Iterations in each that take the push out of the velocities."},
       {"joint_iterations", OptionKind::kCount, 3, 1, 1e6, "",
        "In a scene with joints, both counts are multiplied by this."},
       {"impact_iterations", OptionKind::kCount, 16, 0, 1e6, "",
        "Further iterations, without friction, in an inner step that has an impact."},
       {"contact_hertz", OptionKind::kNumber, 1000, 1e-3, kUnbounded, "Hz",
        "A contact's own frequency, held to a quarter of the inner steps' rate."},
       {"contact_damping_ratio", OptionKind::kNumber, 10, 0, 1e6, "", "Its damping ratio."},
       {"max_push_speed", OptionKind::kNumber, 0.3, 0, 1e6, "m/s",
        "The fastest that overlap is pushed out."},
       {"speculative_distance", OptionKind::kNumber, 0.01, 0, 1e6, "m",
        "Shapes get contacts within this, plus what the fastest body could close, and within their "
        "gaps."},
       {"friction_anchor_beta", OptionKind::kNumber, 0.05, 0, 1, "",
        "The share of a patch's slip pulled back each step. 0 gives point friction."},
       {"restitution_velocity_threshold", OptionKind::kNumber, 0.5, 0, 1e6, "m/s",
        "Slower impacts do not bounce."}},
      {Feature::kBodies,
       Feature::kAveragedFriction,
       Feature::kRestitution,
       Feature::kAveragedRestitution,
       Feature::kGap,
       Feature::kMargin,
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
       Feature::kRowsMetric},
      adjust,
      step_cost};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    visit_row_arrays(world, scratch);
  }

  // An impact can double a speed, and two bodies can meet head on.
  static KERNEL Real reach(const World& world) {
    const Real time = to_real(world.options.collide_every) * world.options.dt;
    Real fastest = 0.0F;
    for (int body = 0; body < world.body_count; ++body) {
      const Velocity velocity = velocity_of(world, body);
      fastest =
          max(fastest, sqrt(length_squared(velocity.linear)) +
                           sqrt(length_squared(velocity.angular)) * world.bodies[body].radius);
    }
    const Real falling = sqrt(length_squared(world.parameters->gravity)) * time;
    return own_number(world, kSpeculativeDistance) + (2.0F * fastest + falling) * time;
  }

  // Sets each row's bias so that an open contact may just close within the inner step. A contact
  // that closes fast enough targets its rebound speed instead, computed from its speed before
  // gravity.
  static KERNEL void aim_to_stop(World& world, float h) {
    for_each(world.contact_count, [&](int index) {
      NormalRow& row = world.normal_rows[index];
      const Real gap = world.outcomes[index].separation;
      row.bias = max(gap, 0.0F) * (1.0F / h);
      add_restitution(world, world.contacts[index], row, gap, h, [&](int body) {
        return body == kStaticBody ? Velocity{zero3(), zero3()} : world.previous_velocities[body];
      });
    });
  }

  // In overlap, an implicit spring of frequency ω and damping ratio ζ is a row with
  // b = ω·φ/(2ζ + hω) and w = s/(1 + s), where s = hω(2ζ + hω).
  struct Spring {
    Real rate, stiffness;  // b/φ and s
  };

  static KERNEL_INLINE Spring spring_for(const World& world, float h) {
    const Real omega = 6.2831853F * min(own_number(world, kHertz), 0.25F / h);
    const Real lag = 2.0F * own_number(world, kDampingRatio) + omega * h;
    return {omega / lag, omega * h * lag};
  }

  // A spring that follows from a link's mass could not bear what a drive presses it with. Returns
  // the s at which a link's contact bears its last impulse within a tenth of a millimetre.
  static KERNEL_INLINE Real stiffness_for_load(const World& world, int index,
                                               const Spring& spring) {
    constexpr float kLinkOverlap = 1e-4F;  // m
    if (!is_jointed(world, world.contacts[index])) return 0.0F;
    const NormalRow& row = world.normal_rows[index];
    return row.impulse * row.diagonal / (spring.rate * kLinkOverlap);
  }

  static KERNEL void aim_to_push(World& world, const Spring& spring) {
    for_each(world.contact_count, [&](int index) {
      const Contact& contact = world.contacts[index];
      NormalRow& row = world.normal_rows[index];
      const Real gap = world.outcomes[index].separation;
      const Real limit = min(own_number(world, kPushSpeed), depenetration_limit(world, contact));
      const Mask is_soft = gap <= 0.0F && !row.rebounds;
      const Real stiffness = max(spring.stiffness, stiffness_for_load(world, index, spring));
      row.bias = select(is_soft, max(spring.rate * gap, -limit), row.bias);
      set_weight(row, contact.active, 1.0F, select(is_soft, stiffness / (1.0F + stiffness), 1.0F));
    });
  }

  // Returns the lanes in which a contact closes or separates fast or is crushed, and which
  // get more iterations. One iteration holds a steady load, but would spin a box that lands flat,
  // and would not fully cancel an impact's impulse when the warm start repeats it.
  static KERNEL Mask find_impacts(const World& world, const Spring& spring) {
    constexpr float kImpactSpeed = 0.1F;  // m/s
    constexpr float kCrushing = 4;
    const auto count_in = [&](int index) {
      const NormalRow& row = world.normal_rows[index];
      const Real speed = row_speed(world, row.jacobian, row.body_a, row.body_b);
      const Mask closes = speed < -max(row.bias, kImpactSpeed);
      return one_if(world.contacts[index].active &&
                    (closes ||
                     stiffness_for_load(world, index, spring) > kCrushing * spring.stiffness ||
                     (row.impulse > 0.0F && speed > kImpactSpeed)));
    };
    return total_of(world.contact_count, count_in) > 0.0F;
  }

  // These iterations change nothing in the lanes outside `struck`.
  static KERNEL void resolve_impacts(World& world, Mask struck) {
    if (!any(struck)) return;
    make_rigid(world, struck);
    for (int iteration = 0; iteration < own_count(world, kImpactIterations); ++iteration)
      solve_without_friction(world);
  }

  static KERNEL void make_rigid(World& world, Mask lanes) {
    for_each(world.contact_count, [&](int index) {
      set_weight(world.normal_rows[index], lanes && world.contacts[index].active, 1.0F, 1.0F);
    });
  }

  static KERNEL void aim_to_relax(World& world, float h) {
    for_each(world.contact_count, [&](int index) {
      NormalRow& row = world.normal_rows[index];
      Real& gap = world.outcomes[index].separation;
      const Real gap_before = gap;
      gap = gap_after_move(world, index);
      row.bias = unpushed_bias(row, gap_before, gap, h);
    });
  }

  // The first inner step gets its share of gravity. That step gets the whole gyroscopic change,
  // which conserves angular momentum only if the body then rotates at the new angular velocity.
  static KERNEL void start_inner_steps(World& world, float share) {
    for_each(world.body_count, [&](int body) {
      Velocity& start = world.previous_velocities[body] = velocity_of(world, body);
      world.moving_velocities[body] = {zero3(), zero3()};
      if (share == 1) return;
      Velocity& velocity = world.velocities[body];
      start.angular = velocity.angular;
      velocity.linear = start.linear + (velocity.linear - start.linear) * share + zero3();
    });
    for_each(world.contact_count, [&](int index) {
      world.outcomes[index].separation = world.contacts[index].separation;
    });
  }

  static KERNEL void add_inner_move(World& world, float share) {
    for_each(world.body_count, [&](int body) {
      world.moving_velocities[body].linear += world.velocities[body].linear * share;
      world.moving_velocities[body].angular += world.velocities[body].angular * share;
    });
    for_each(world.dof_count,
             [&](int dof) { world.moving_dof_speeds[dof] = world.dof_speeds[dof]; });
  }

  // An impact may come in any inner step, so a step's contact force is the mean over its inner
  // steps.
  static KERNEL void add_inner_impulses(World& world) {
    for_each(world.contact_count,
             [&](int index) { world.outcomes[index].impulse += impulse_of_rows(world, index); });
  }

  // Gravity and the last inner step's impulses are just what changed the velocities in it, so
  // repeating that change is a warm start that touches no contact.
  static KERNEL void solve_and_move(World& world, int count, bool report) {
    constexpr float kMatchLeeway = 0.25F;
    const float share = 1.0F / static_cast<float>(count);
    const float h = world.options.dt * share;
    const Spring spring = spring_for(world, h);
    const int repeats = world.articulation_count > 0 ? own_count(world, kJointIterations) : 1;
    predict_and_build_rows(world);
    start_inner_steps(world, share);
    warm_start(world, kMatchLeeway);
    project_eliminated_rows(world);
    // The warm start bears the drives' load, so their rows must act before impacts are sought.
    if (world.articulation_count > 0) solve_internal_rows(world, true);
    for (int inner = 0; inner < count; ++inner) {
      if (inner > 0) extrapolate_velocities(world, 1.0F);
      aim_to_stop(world, h);
      const Mask struck = find_impacts(world, spring);
      resolve_impacts(world, struck);
      aim_to_push(world, spring);
      run_iterations(world, repeats * own_count(world, kIterations), 0, true);
      add_inner_move(world, share);
      aim_to_relax(world, h);
      resolve_impacts(world, struck);
      make_rigid(world, true);
      remove_internal_bias(world);
      run_iterations(world, repeats * own_count(world, kRelaxIterations), 0, true);
      if (report) add_inner_impulses(world);
    }
    if (world.options.patch_friction) remember_anchors(world);
    remember_impulses(world);
    if (report) report_touches(world);
    account_for_transmissions(world);
    move_world(world);
  }

  // An articulation's forces change as it moves, and holding them constant would add energy. So
  // with joints, each inner step moves the bodies and rebuilds the rows.
  static KERNEL void step(World& world, bool report) {
    const int count = own_count(world, kInnerSteps);
    clear_outcomes(world);
    if (world.articulation_count == 0) return solve_and_move(world, count, report);
    const float dt = world.options.dt;
    hold_contacts_for_this_step(world);
    publish(world.options.dt, dt / static_cast<float>(count));
    for (int inner = 0; inner < count; ++inner) {
      if (inner > 0) {
        place_bodies(world);
        place_shapes(world);
        reuse_held_contacts(world);
      }
      solve_and_move(world, 1, report);
    }
    publish(world.options.dt, dt);
  }
};

}  // namespace KERNEL_NAMESPACE
