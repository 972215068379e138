// The `xpbd` solver, as Newton's SolverXPBD: every body is free, is integrated without constraints,
// and is then corrected by Jacobi passes over the contacts and over the joints. Each position
// correction also changes the velocity. As in Newton, λ is not accumulated across passes, so each
// pass acts as a further spring.
#pragma once

#include "kernels/constraints/iterations.h"
#include "kernels/constraints/touches.h"
#include "kernels/forces/coordinates.h"
#include "kernels/solvers/cost.h"
#include "kernels/world/arrays.h"

namespace KERNEL_NAMESPACE {

struct Xpbd {
  enum Option : int {
    kIterations,
    kContactRelaxation,
    kWeighting,
    kLinearRelaxation,
    kAngularRelaxation,
    kLinearCompliance,
    kAngularCompliance,
    kRestitution,
    kRestitutionIterations
  };

  struct Arrays {
    BodyState* start_states;  // The states as the step began, restored if a world blows up.
  };

  static double step_cost(const StepOptions& options, const Workload& load) {
    const double pass = 0.012 * load.bodies + 0.007 * load.contacts + 0.05 * load.dofs;
    return collision_cost(options, load) + dynamics_cost(load) + pass * options.iterations;
  }

  static constexpr SolverInfo kInfo = {
      "xpbd",
      "Extended position-based dynamics, like Newton's SolverXPBD.",
      0,
      true,
      ContactModel::kRigid,
      {{"iterations", OptionKind::kCount, 2, 0, 1e6, "",
        "Passes a step, over the contacts and then the joints."},
       {"rigid_contact_relaxation", OptionKind::kNumber, 0.8, 0, kUnbounded, "",
        "The share of a contact's error that a pass removes."},
       {"rigid_contact_con_weighting", OptionKind::kSwitch, 1, 0, 1, "",
        "A body takes the mean of its contacts' corrections, not their sum."},
       {"joint_linear_relaxation", OptionKind::kNumber, 0.7, 0, kUnbounded, "",
        "Scales how far joints shift their bodies."},
       {"joint_angular_relaxation", OptionKind::kNumber, 0.4, 0, kUnbounded, "",
        "Scales how far they rotate them."},
       {"joint_linear_compliance", OptionKind::kNumber, 0, 0, kUnbounded, "m/N",
        "Of what a joint holds together, and of a slide's limits."},
       {"joint_angular_compliance", OptionKind::kNumber, 0, 0, kUnbounded, "rad/(N·m)",
        "Of what it holds in line, and of a hinge's limits."},
       {"enable_restitution", OptionKind::kSwitch, 0, 0, 1, "",
        "Sets the speed of each contact that pushed, after the passes."},
       {"rigid_contact_restitution_iterations", OptionKind::kCount, 2, 1, 1e6, "",
        "Rounds of eight iterations for that."}},
      {Feature::kBodies, Feature::kAveragedFriction, Feature::kRestitution,
       Feature::kAveragedRestitution, Feature::kGap, Feature::kMargin, Feature::kTorsionalFriction,
       Feature::kRollingFriction, Feature::kAngularDamping, Feature::kKinematic, Feature::kLoops,
       Feature::kMimics, Feature::kGravityCompensation, Feature::kFrictionRule, Feature::kPairs,
       Feature::kCollideEvery, Feature::kForceMetric},
      find_contacts_as_newton,
      step_cost};

  template <class Scratch>
  static KERNEL_INLINE void visit_arrays(World& world, Scratch scratch) {
    visit_wrench_arrays(world, scratch);
    scratch(world.anchors, contact_capacity(world));
    scratch(world.normal_rows, contact_capacity(world));
    scratch(own_arrays<Arrays>(world).start_states, world.body_count);
  }

  static KERNEL Real reach(const World& /*world*/) { return kHuge; }

  // Each contact's anchor holds the two points that met as the step began, in their bodies' frames.
  static KERNEL void start_contacts(World& world) {
    hold_contacts_for_this_step(world);
    clear_outcomes(world);
    order_contacts_as_found(world);
    for_each(world.contact_count, [&](int index) {
      const Contact& contact = world.contacts[index];
      Anchor& anchor = world.anchors[index];
      anchor.point_a = point_to_body(world, contact.body_a, contact.point_a);
      anchor.point_b = point_to_body(world, contact.body_b, contact.point_b);
      anchor.present = false;  // Set once the contact has pushed.
    });
  }

  // λ = min(ρ·error/(h·J M⁻¹ Jᵀ), bound), along the row. Returns λ.
  static KERNEL Real correct(World& world, const Contact& contact, const Jacobian& row, Real error,
                             Real bound) {
    const Real effective_mass =
        effective_mass_for(own_number(world, kContactRelaxation),
                           response(world, contact, row, row) * world.options.dt);
    const Real impulse = select(contact.active, min(effective_mass * error, bound), 0.0F);
    push_along(world, row, contact.body_a, contact.body_b, impulse, impulse);
    return impulse;
  }

  struct Opposite {
    Vec3 direction;  // Unit, or zero.
    Real size;
  };

  static KERNEL_INLINE Opposite opposite_of(const Vec3& error, Mask lanes) {
    const Real size = sqrt(length_squared(error));
    return {select(lanes && size > 0.0F, error * (-1.0F / size), zero3()), size};
  }

  static KERNEL void correct_spin(World& world, const Contact& contact, Real load) {
    const Vec3 rotation =
        (velocity_of(world, contact.body_b).angular - velocity_of(world, contact.body_a).angular) *
        world.options.dt;
    const Vec3 roll = tangential(rotation, contact.normal);
    const auto resist = [&](const Vec3& part, FrictionKind kind) {
      const Opposite back = opposite_of(part, contact.active);
      correct(world, contact,
              turning_jacobian(world, contact.body_a, contact.body_b, back.direction), back.size,
              friction_of(world, contact, kind, Combine::kAverage) * load);
    };
    resist(rotation - roll, twisting());
    resist(roll, rolling());
  }

  static KERNEL void correct_contact(World& world, int index) {
    Contact contact = carried_contact(world, index);
    Anchor& anchor = world.anchors[index];
    contact.active = contact.active && contact.separation < 0.0F;
    anchor.present = anchor.present || contact.active;
    anchor.impulse = zero3();
    if (!any(contact.active)) return;
    const int a = contact.body_a;
    const int b = contact.body_b;
    const Real load =
        correct(world, contact,
                sliding_jacobian(world, a, b, contact.normal, contact.point_a, contact.point_b),
                -contact.separation, kHuge);
    const Vec3 on_a = point_to_world(world, a, anchor.point_a);
    const Vec3 on_b = point_to_world(world, b, anchor.point_b);
    const Opposite back = opposite_of(tangential(on_b - on_a, contact.normal), contact.active);
    const Real grip =
        correct(world, contact, sliding_jacobian(world, a, b, back.direction, on_a, on_b),
                back.size, sliding_friction_of(world, contact) * load);
    if (world.options.contacts.spin_friction) correct_spin(world, contact, load);
    anchor.impulse = contact.normal * load + back.direction * grip;
    const Real counted = one_if(contact.active && own_count(world, kWeighting) != 0);
    world.push_counts[b] += counted;
    if (a != kStaticBody) world.push_counts[a] += counted;
  }

  // A contact's two bodies may divide its impulse by different contact counts. The reported impulse
  // is divided by the mean of the two counts.
  static KERNEL void add_up_impulses(World& world) {
    for_each(world.contact_count, [&](int index) {
      const Contact& contact = world.contacts[index];
      const Real of_a = contact.body_a == kStaticBody ? 0.0F : world.push_counts[contact.body_a];
      const Real of_b = world.push_counts[contact.body_b];
      const bool a_moves = world.shape_infos[contact.shape_a].part != kStaticBody;
      const bool b_moves = world.shape_infos[contact.shape_b].part != kStaticBody;
      const Real count = 0.5F * ((a_moves ? of_a : of_b) + (b_moves ? of_b : of_a));
      world.outcomes[index].impulse += world.anchors[index].impulse * (1.0F / max(count, 1.0F));
    });
  }

  // λ = -(C + γ·Ċ)/((h + γ)·J M⁻¹ Jᵀ + α/h). A drive has α = 1/ke and γ = kd/ke, or without ke, α =
  // 1/kd and γ = 1. Past a limit, the limit replaces the drive.
  static KERNEL void correct_coordinate(World& world, const Coordinate& coordinate) {
    const float dt = world.options.dt;
    Real error = coordinate.value;
    Real compliance =
        own_number(world, coordinate.is_angular ? kAngularCompliance : kLinearCompliance);
    Real gamma = 0.0F;
    if (coordinate.dof != kNoDof) {
      const Dof& dof = world.dofs[coordinate.dof];
      const Control& control = world.controls[coordinate.dof];
      error -= clamp(coordinate.value, dof.lower, dof.upper);
      const Mask drives = error == 0.0F && dof.ke + dof.kd > 0.0F;
      compliance = select(drives, 1.0F / select(dof.ke > 0.0F, dof.ke, dof.kd), compliance);
      gamma = select(drives, compliance * dof.kd, 0.0F);
      error = select(drives && dof.ke > 0.0F,
                     coordinate.value - clamp(control.target, dof.lower, dof.upper), error) +
              gamma * (coordinate.speed - control.target_velocity);
    }
    const Real impulse = effective_mass_for(
        -error, (dt + gamma) * coupling_of(world, coordinate, coordinate) + compliance / dt);
    push_along(world, coordinate.jacobian, coordinate.parent, coordinate.child,
               impulse * own_number(world, kLinearRelaxation),
               impulse * own_number(world, kAngularRelaxation));
  }

  static KERNEL void correct_mimic(World& world, const Coordinate& follower,
                                   const Coordinate& leader, const Mimic& mimic) {
    const Real response = coupling_of(world, follower, follower) -
                          2.0F * mimic.ratio * coupling_of(world, follower, leader) +
                          square(mimic.ratio) * coupling_of(world, leader, leader);
    const Real relaxation =
        own_number(world, follower.is_angular ? kAngularRelaxation : kLinearRelaxation);
    push_mimic(world, follower, leader, mimic,
               effective_mass_for(-relaxation * mimic_error(follower, leader, mimic),
                                  response * world.options.dt));
  }

  // The wrenches hold impulses here. Δω is corrected for the change it makes to the gyroscopic
  // torque.
  static KERNEL void apply_corrections(World& world) {
    const float dt = world.options.dt;
    for_each(world.body_count, [&](int body) {
      BodyState& state = world.states[body];
      const Matrix& inverse_inertia = world.frames[body].inverse_inertia;
      const Real weight = 1.0F / max(world.push_counts[body], 1.0F);
      const Vec3& spin = state.angular_velocity;
      Velocity change = {world.wrenches[body].force * (world.bodies[body].inverse_mass * weight),
                         inverse_inertia * world.wrenches[body].torque * weight};
      change.angular -= inverse_inertia *
                        (cross(change.angular, momentum_of(world, body, spin + change.angular)) +
                         cross(spin, momentum_of(world, body, change.angular))) *
                        dt;
      state = moved(state, change, dt);
      state.velocity += change.linear;
      state.angular_velocity += change.angular;
    });
    place_bodies(world);
    clear_wrenches(world);
  }

  // A contact that pushed targets e times its closing speed before the passes, or zero if that
  // speed was under 2gh. The row may pull back as much as the passes overshot, so it starts with
  // that impulse.
  static KERNEL void start_restitution_row(World& world, int index, Mask lanes) {
    const Contact contact = carried_contact(world, index);
    NormalRow& row = world.normal_rows[index];
    row.body_a = contact.body_a;
    row.body_b = contact.body_b;
    fill_jacobian(world, index, 0, contact.normal, contact.point_a, contact.point_b, row.jacobian);
    row.diagonal = response(world, contact, row.jacobian, row.jacobian);
    const Real threshold =
        2.0F * sqrt(length_squared(world.parameters->gravity)) * world.options.dt;
    const Real before =
        row_speed(row.jacobian, world.moving_velocities, nullptr, row.body_a, row.body_b);
    const Real now = row_speed(world, row.jacobian, row.body_a, row.body_b);
    const Real target = select(before < -threshold, -restitution_of(world, contact) * before,
                               select(before > threshold, before, 0.0F));
    const Mask acts =
        lanes && world.anchors[index].present && (target != 0.0F || abs(now) > threshold);
    set_weight(row, acts, 1.0F, 1.0F);
    row.bias = select(acts, -target, 0.0F);
    row.impulse = max((now - target) * row.effective_mass, 0.0F);
    row.is_idle = !any(acts);
  }

  static KERNEL void apply_restitution(World& world) {
    constexpr int kIterationsInARound = 8;
    const Mask lanes = total_of(world.shape_count, [&](int shape) {
                         return one_if(world.shapes[shape].restitution > 0.0F);
                       }) > 0.0F;
    for_each(world.contact_count, [&](int index) { start_restitution_row(world, index, lanes); });
    for (int iteration = 0;
         iteration < kIterationsInARound * own_count(world, kRestitutionIterations); ++iteration)
      solve_without_friction(world);
  }

  // A world that has blown up goes back to its state at the start of the step.
  static KERNEL void settle_velocities(World& world) {
    for_each(world.body_count, [&](int body) {
      const Velocity now = velocity_of(world, body);
      world.velocities[body] = {now.linear + zero3(), now.angular + zero3()};
    });
    if (own_count(world, kRestitution) != 0) apply_restitution(world);
    freeze_blown_worlds(world, world.velocities, nullptr);
    for_each(world.body_count, [&](int body) {
      BodyState& state = world.states[body];
      state.velocity = world.velocities[body].linear;
      state.angular_velocity = world.velocities[body].angular;
      state = select(running(world), state, own_arrays<Arrays>(world).start_states[body]);
    });
  }

  static KERNEL void step(World& world, bool report) {
    for_each(world.body_count,
             [&](int body) { own_arrays<Arrays>(world).start_states[body] = world.states[body]; });
    start_contacts(world);
    start_from_applied_wrenches(world);
    for_each_coordinate(
        world,
        [&](const Coordinate& coordinate) {
          if (coordinate.dof != kNoDof)
            push_along(world, coordinate, world.controls[coordinate.dof].force);
        },
        [](const Coordinate&, const Coordinate&, const Mimic&) {});
    predict_from_wrenches(world);
    move_with_present_velocities(world);
    move_world(world);
    place_bodies(world);
    clear_wrenches(world);
    for (int pass = 0; pass < own_count(world, kIterations); ++pass) {
      in_solve_order(world, [&](int index) { correct_contact(world, index); });
      if (report) add_up_impulses(world);
      apply_corrections(world);
      if (world.articulation_count == 0) continue;
      for_each_coordinate(
          world, [&](const Coordinate& coordinate) { correct_coordinate(world, coordinate); },
          [&](const Coordinate& follower, const Coordinate& leader, const Mimic& mimic) {
            correct_mimic(world, follower, leader, mimic);
          });
      apply_corrections(world);
    }
    settle_velocities(world);
    if (!report) return;
    report_held_contacts(world);
    measure_dofs(world);
  }
};

}  // namespace KERNEL_NAMESPACE
