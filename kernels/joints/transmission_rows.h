// The rows of tendons and actuators. Those of one transmission share its J and Y, and its speed is
// u = J·q̇.
//
// Its limits and dry friction are rows like a dof's (see dof_rows.h). Its spring, damper and
// armature together are one implicit force, and each actuator is another.
#pragma once

#include "kernels/joints/transmission_path.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Range transmissions_of(const ArticulationInfo& articulation) {
  return {articulation.first_transmission,
          articulation.first_transmission + articulation.transmission_count};
}
KERNEL_INLINE Range actuators_of(const ArticulationInfo& articulation) {
  return {articulation.first_actuator, articulation.first_actuator + articulation.actuator_count};
}

KERNEL_INLINE ImplicitForce implicit_force(const TransmissionRow& row, Real demand, Real inertia,
                                           Real lower, Real upper) {
  return {demand, inertia, 1.0F / (1.0F + inertia * row.response), lower, upper};
}

// λ = -h·k·x - h·d·u - m(u - u₀), where x is the stretch. An implicit spring loses energy, so the
// spring is explicit up to ω·h = 1/2, and only the stiffness beyond that is implicit.
KERNEL ImplicitForce passive_force(const World& world, int index) {
  const float dt = world.options.dt;
  const Transmission& tendon = world.transmissions[index];
  const TransmissionState& state = world.transmission_states[index];
  const TransmissionRow& row = world.transmission_rows[index];
  const Real stretch = row.length - clamp(row.length, tendon.rest_lower, tendon.rest_upper);
  const Mask is_slack = stretch == 0.0F && tendon.rest_lower < tendon.rest_upper;
  const Mask is_cable = tendon.is_cable > 0.0F;
  const Real stiff_part = max(tendon.stiffness * dt * dt - 0.25F / max(row.response, 1e-20F), 0.0F);
  const Real inertia = select(is_slack, 0.0F, stiff_part) +
                       select(is_slack && is_cable, 0.0F, tendon.damping * dt) + tendon.armature;
  const Real momentum =
      tendon.armature * select(state.has_stepped > 0.0F, state.speed, row.start_speed);
  return implicit_force(row, momentum - tendon.stiffness * stretch * dt, inertia, -kHuge,
                        select(is_cable && tendon.armature == 0.0F, 0.0F, kHuge));
}

// Returns the actuator's input u for this step, and moves its activation on. A filter closes
// 1 - exp(-h/τ) of the way to the control, with a series for exp(h/τ). An explicit one closes h/τ.
KERNEL Real advance_activation(World& world, int index) {
  const float dt = world.options.dt;
  const Actuator& actuator = world.actuators[index];
  const Real control =
      clamp(world.actuator_controls[index], actuator.control_lower, actuator.control_upper);
  const Real x = dt / max(actuator.time_constant, 1e-3F * dt);
  const Real growth = x * (1.0F + x * (0.5F + x * (1.0F / 6 + x * (1.0F / 24))));
  const Real now = world.activations[index];
  const Mask integrates = actuator.integrates > 0.0F;
  const Real share = select(actuator.explicit_filter > 0.0F, x, growth / (1.0F + growth));
  const Real next = now + select(integrates, control * dt, (control - now) * share);
  world.activations[index] = clamp(next, actuator.activation_lower, actuator.activation_upper);
  return select(integrates || actuator.time_constant > 0.0F,
                select(actuator.actearly > 0.0F, world.activations[index], now), control);
}

// The force is unloaded - kp·l - kv·l̇. The whole formula is in kernels/fields.h.
struct ActuatorLaw {
  Real unloaded, kp, kv;
};

// Call this once in a step, since it advances the activation.
KERNEL_INLINE ActuatorLaw actuator_law(World& world, int index) {
  const Actuator& actuator = world.actuators[index];
  const Real input = advance_activation(world, index);
  return {actuator.gain * input + actuator.bias, actuator.kp - actuator.gain_length * input,
          actuator.kv - actuator.gain_speed * input};
}

// Stiffness and damping are implicit, unless they are negative.
KERNEL ImplicitForce actuator_force(World& world, int index) {
  const float dt = world.options.dt;
  const Actuator& actuator = world.actuators[index];
  const TransmissionRow& row = world.transmission_rows[world.actuator_transmissions[index]];
  const auto [unloaded, kp, kv] = actuator_law(world, index);
  const Real gear = actuator.gear;
  const Real force = unloaded - gear * (kp * row.length + min(kv, 0.0F) * row.start_speed);
  const Real bounds[2] = {actuator.force_lower * gear * dt, actuator.force_upper * gear * dt};
  return implicit_force(row, force * gear * dt,
                        square(gear) * (max(kp, 0.0F) * dt + max(kv, 0.0F)) * dt,
                        min(bounds[0], bounds[1]), max(bounds[0], bounds[1]));
}

KERNEL_APART void build_transmission_row(World& world, int articulation, int index) {
  trace_transmission(world, articulation, index);
  const Transmission& tendon = world.transmissions[index];
  TransmissionRow& row = world.transmission_rows[index];
  find_response(world, row.row, true);
  row.response = joint_response(row.row, row.row);
  row.start_speed = row.carried_speed;
  for_each_entry(row.row, [&](int dof, const RowEntry& entry) {
    row.start_speed += entry.weight * world.dof_states[dof].speed;
  });
  row.limit_bias[0] = limit_bias_for(world, row.length - tendon.lower);
  row.limit_bias[1] = limit_bias_for(world, tendon.upper - row.length);
  row.passive = passive_force(world, index);
  for (int kind = 0; kind < kDofImpulseCount; ++kind)
    transmission_impulse(world, index, kind) = 0.0F;
}

KERNEL void build_transmission_rows(World& world, int articulation) {
  const Range transmissions = transmissions_of(world.articulations[articulation]);
  for (int index = transmissions.begin; index < transmissions.end; ++index)
    build_transmission_row(world, articulation, index);
  const Range actuators = actuators_of(world.articulations[articulation]);
  for (int index = actuators.begin; index < actuators.end; ++index) {
    world.actuator_forces[index] = actuator_force(world, index);
    actuator_impulse(world, index) = 0.0F;
  }
}

KERNEL_INLINE Real speed_of(const World& world, const TransmissionRow& row) {
  return joint_speed(row.row, world.dof_speeds) + row.carried_speed;
}

KERNEL_APART void solve_implicit_force(World& world, const TransmissionRow& row,
                                       const ImplicitForce& force, Real& impulse) {
  const Real next = next_impulse(force, impulse, speed_of(world, row));
  apply_joint_impulse(world, row.row, next - impulse);
  impulse = next;
}

KERNEL void solve_transmission_forces(World& world, const ArticulationInfo& articulation) {
  const Range transmissions = transmissions_of(articulation);
  for (int index = transmissions.begin; index < transmissions.end; ++index) {
    const TransmissionRow& row = world.transmission_rows[index];
    solve_implicit_force(world, row, row.passive,
                         transmission_impulse(world, index, kDriveImpulse));
  }
  const Range actuators = actuators_of(articulation);
  for (int index = actuators.begin; index < actuators.end; ++index)
    solve_implicit_force(world, world.transmission_rows[world.actuator_transmissions[index]],
                         world.actuator_forces[index], actuator_impulse(world, index));
}

// Solves the limits and the dry friction. Each impulse is along the row, so the upper limit's is
// negative.
KERNEL void solve_transmission_bounds(World& world, const ArticulationInfo& articulation) {
  const Range transmissions = transmissions_of(articulation);
  for (int index = transmissions.begin; index < transmissions.end; ++index) {
    const TransmissionRow& row = world.transmission_rows[index];
    const Real mass = select(
        row.response > 0.0F,
        effective_mass_for(world.parameters->relaxation, row.response + world.parameters->cfm),
        0.0F);
    const auto solve = [&](int kind, Real bias, Real lower, Real upper) {
      solve_implicit_force(
          world, row,
          {transmission_impulse(world, index, kind) - mass * bias, mass, 1.0F, lower, upper},
          transmission_impulse(world, index, kind));
    };
    const Real grip = world.transmissions[index].friction * world.options.dt;
    solve(kLowerImpulse, row.limit_bias[0], 0.0F, kHuge);
    solve(kUpperImpulse, -row.limit_bias[1], -kHuge, 0.0F);
    solve(kFrictionImpulse, 0.0F, -grip, grip);
  }
}

// Returns a bound in J on the energy that an impulse along the row has added in this step. What a
// kinematic body does through the row counts too.
KERNEL_INLINE Real work_along(const TransmissionRow& row, Real end_speed, Real impulse) {
  return max(max(impulse * (row.start_speed - row.carried_speed),
                 impulse * (end_speed - row.carried_speed)),
             0.0F);
}

// Returns the transmission's work. A limit may add energy only to undo an excess at the start.
KERNEL Real close_transmission_step(World& world, int index) {
  const Transmission& tendon = world.transmissions[index];
  const TransmissionRow& row = world.transmission_rows[index];
  TransmissionState& state = world.transmission_states[index];
  const Real excess = max(tendon.lower - row.length, row.length - tendon.upper);
  const Mask was_inside = state.has_been_inside > 0.0F;
  const Real speed = speed_of(world, row);
  const Real stop = transmission_impulse(world, index, kLowerImpulse) +
                    transmission_impulse(world, index, kUpperImpulse);
  const Mask is_allowed = !was_inside || row.carried_speed != 0.0F;
  state = {speed, 1.0F, one_if(was_inside || excess < 0.01F * tendon.tolerance),
           max(state.overrun, select(was_inside && excess > tendon.tolerance, excess, 0.0F)),
           select(!was_inside && excess > tendon.tolerance, excess, 0.0F)};
  return work_along(row, speed, transmission_impulse(world, index, kDriveImpulse)) +
         select(is_allowed, work_along(row, speed, stop), 0.0F);
}

// Call this after the iterations. The work is booked to the articulation's first dof.
KERNEL_APART void account_for_transmissions(World& world) {
  for_each(world.transmission_count > 0 ? world.articulation_count : 0, [&](int number) {
    const ArticulationInfo& articulation = world.articulations[number];
    Real work = 0.0F;
    const Range transmissions = transmissions_of(articulation);
    for (int index = transmissions.begin; index < transmissions.end; ++index)
      work += close_transmission_step(world, index);
    const Range actuators = actuators_of(articulation);
    for (int index = actuators.begin; index < actuators.end; ++index) {
      const int transmission = world.actuator_transmissions[index];
      work +=
          work_along(world.transmission_rows[transmission],
                     world.transmission_states[transmission].speed, actuator_impulse(world, index));
    }
    if (world.monitor_info.is_on != 0 && articulation.dof_count > 0)
      world.dof_monitors[articulation.first_dof].supplied += work;
  });
}

}  // namespace KERNEL_NAMESPACE
