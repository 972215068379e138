// The non-penetration row of a contact.
//
//   λ ← max(0, λ + ρ·[-w·(Jv + b)/D - (1 - w)·λ]),   D = J M⁻¹ Jᵀ + cfm
//
// ρ is the relaxation, b the bias, and w = 1/(1 + regularization) in overlap, else 1.
#pragma once

#include "kernels/constraints/jacobian.h"

namespace KERNEL_NAMESPACE {

constexpr float kClosedGap = 1e-6F;  // m

KERNEL_INLINE void set_weight(NormalRow& row, Mask active, Real relaxation, Real weight) {
  row.retention = 1.0F - relaxation * (1.0F - weight);
  row.gain = select(active, gain_for(relaxation * weight, row.diagonal), 0.0F);
}

// b = βφ/h in overlap, but no faster than either body's depenetration limit; b = sφ/h when open.
KERNEL_INLINE Real position_bias(const World& world, const Contact& contact) {
  const Parameters& parameters = *world.parameters;
  Real limit = world.bodies[contact.body_b].max_depenetration_velocity;
  if (contact.body_a != kStaticBody) {
    limit = min(limit, world.bodies[contact.body_a].max_depenetration_velocity);
  }
  const Real closing = contact.separation / world.schedule.dt;
  return select(contact.separation < 0.0F, max(parameters.baumgarte * closing, -limit),
                parameters.speculative_scale * closing);
}

// A contact that closes within this step, faster than the threshold, aims at b = e·u₀ instead.
// u₀ is its speed before gravity acts.
KERNEL_INLINE void add_restitution(const World& world, const Contact& contact, NormalRow& row) {
  const Real restitution =
      combine(world.schedule.restitution_combine, world.shapes[contact.shape_a].restitution,
              world.shapes[contact.shape_b].restitution);
  row.rebounds = contact.active && restitution > 0.0F;
  if (!any(row.rebounds)) return;
  const auto start_velocity = [&](int body) {
    if (body == kStaticBody) return Velocity{zero3(), zero3()};
    return Velocity{world.states[body].velocity, world.states[body].angular_velocity};
  };
  const Real approach =
      row_speed(row.jacobian, start_velocity(row.body_a), start_velocity(row.body_b));
  const Real predicted = row_speed(world, row.jacobian, row.body_a, row.body_b);
  const Real least_gap =
      min(contact.separation, contact.separation + world.schedule.dt * predicted);
  row.rebounds = row.rebounds && approach < -world.parameters->restitution_threshold &&
                 least_gap <= kClosedGap;
  row.bias = select(row.rebounds, restitution * approach, row.bias);
}

KERNEL void build_normal_rows(World& world) {
  const Parameters& parameters = *world.parameters;
  const Real overlap_weight = 1.0F / (1.0F + parameters.regularization);
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    NormalRow& row = world.normal_rows[index];
    const bool shared = world.schedule.shared_anchor;
    row.body_a = contact.body_a;
    row.body_b = contact.body_b;
    row.jacobian = make_jacobian(world, index, 0, contact.normal,
                                 shared ? position_of(contact) : contact.point_a,
                                 shared ? position_of(contact) : contact.point_b);
    row.diagonal = response(world, contact, row.jacobian, row.jacobian) + parameters.cfm;
    row.impulse = 0.0F;
    row.bias = select(contact.active, position_bias(world, contact), 0.0F);
    add_restitution(world, contact, row);
    set_weight(row, contact.active, parameters.relaxation,
               select(contact.separation <= 0.0F && !row.rebounds, overlap_weight, 1.0F));
  });
}

// The gap that a contact will have once the bodies have moved, to first order.
KERNEL_INLINE Real gap_after_move(const World& world, int index) {
  const NormalRow& row = world.normal_rows[index];
  return world.contacts[index].separation +
         world.schedule.dt * row_speed(row.jacobian, world.moving_velocities,
                                       world.moving_axis_speeds, row.body_a, row.body_b);
}

// For the velocity sweeps: w = 1 and b = 0, except that a rebound keeps its target and a contact
// that stays open keeps φ/h.
KERNEL void remove_normal_bias(World& world) {
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    NormalRow& row = world.normal_rows[index];
    const Mask stays_open = contact.separation > 0.0F && gap_after_move(world, index) > kClosedGap;
    row.bias = select(row.rebounds, row.bias,
                      select(stays_open, contact.separation / world.schedule.dt, 0.0F));
    set_weight(row, contact.active, world.parameters->relaxation, 1.0F);
  });
}

KERNEL_INLINE void solve_normal_row(World& world, NormalRow& row) {
  const Real speed = row_speed(world, row.jacobian, row.body_a, row.body_b);
  // With zero first, `max` passes a NaN on, to be caught at the end of the step.
  const Real impulse = max(0.0F, row.retention * row.impulse - row.gain * (speed + row.bias));
  const Real change = impulse - row.impulse;
  if (!any(change != 0.0F)) return;
  row.impulse = impulse;
  apply_impulse(world, row.jacobian, row.body_a, row.body_b, change);
}

}  // namespace KERNEL_NAMESPACE
