// The non-penetration row of a contact.
//
//   λ ← max(0, λ + ρ·[-w·(Jv + b)/D - (1 - w)·λ]),   D = J M⁻¹ Jᵀ + cfm
//
// ρ is the relaxation, b the bias, and w = 1/(1 + regularization) in overlap, else 1.
#pragma once

#include "kernels/constraints/sides.h"

namespace KERNEL_NAMESPACE {

constexpr float kClosedGap = 1e-6F;  // m

KERNEL_INLINE void set_weight(NormalRow& row, Mask active, Real relaxation, Real weight) {
  row.retention = 1.0F - relaxation * (1.0F - weight);
  row.effective_mass = select(active, effective_mass_for(relaxation * weight, row.diagonal), 0.0F);
}

KERNEL_INLINE Real depenetration_limit(const World& world, const Contact& contact) {
  const Real limit = world.bodies[contact.body_b].max_depenetration_velocity;
  if (contact.body_a == kStaticBody) return limit;
  return min(limit, world.bodies[contact.body_a].max_depenetration_velocity);
}

// b = βφ/h in overlap, but no faster than either body's depenetration limit; b = sφ/h when open.
KERNEL_INLINE Real position_bias(const World& world, const Contact& contact) {
  const Parameters& parameters = *world.parameters;
  const Real closing = contact.separation / world.options.dt;
  return select(contact.separation < 0.0F,
                max(parameters.baumgarte * closing, -depenetration_limit(world, contact)),
                parameters.speculative_scale * closing);
}

// An implicit spring and damper, λ = -h(kφ' + c·Jv) with φ' = φ + h·Jv, is a row with
// b = kφ/(hk + c) and w = A/(A + 1/(h(hk + c))), where A = J M⁻¹ Jᵀ. The row has no cfm, and no
// damper while the contact is open. A contact with k = 0 stays rigid.
KERNEL_APART void add_compliance(const World& world, const Contact& contact, NormalRow& row) {
  const float dt = world.options.dt;
  const Real stiffness = average_of(world, contact, &Shape::ke);
  const Real firmness = stiffness * dt + select(contact.separation > 0.0F, 0.0F,
                                                average_of(world, contact, &Shape::kd));
  const Real inverse_mass = response(world, contact, row.jacobian, row.jacobian);
  const Mask yields = contact.active && stiffness > 0.0F;
  row.diagonal = select(yields, inverse_mass, row.diagonal);
  row.bias = select(yields, stiffness * contact.separation / firmness, row.bias);
  set_weight(row, contact.active, world.parameters->relaxation,
             select(yields, inverse_mass / (inverse_mass + 1.0F / (firmness * dt)), 1.0F));
}

KERNEL_INLINE Real restitution_of(const World& world, const Contact& contact) {
  return combine(world.options.restitution_combine, world.shapes[contact.shape_a].restitution,
                 world.shapes[contact.shape_b].restitution);
}

// A contact that closes within the time h, faster than the threshold, gets the bias b = e·u₀. u₀ is
// its normal speed before gravity acts, from velocity_before(body).
template <class VelocityBefore>
KERNEL_INLINE void add_restitution(const World& world, const Contact& contact, NormalRow& row,
                                   Real gap, float h, VelocityBefore velocity_before) {
  const Real restitution = restitution_of(world, contact);
  row.rebounds = contact.active && restitution > 0.0F;
  if (!any(row.rebounds)) return;
  const Real approach =
      row_speed(row.jacobian, velocity_before(row.body_a), velocity_before(row.body_b));
  const Real predicted = row_speed(world, row.jacobian, row.body_a, row.body_b);
  row.rebounds = row.rebounds && approach < -world.parameters->restitution_threshold &&
                 min(gap, gap + h * predicted) <= kClosedGap;
  row.bias = select(row.rebounds, restitution * approach, row.bias);
}

KERNEL void build_normal_rows(World& world) {
  const Parameters& parameters = *world.parameters;
  const Real overlap_weight = 1.0F / (1.0F + parameters.regularization);
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    NormalRow& row = world.normal_rows[index];
    const bool shared = world.options.shared_anchor;
    row.body_a = contact.body_a;
    row.body_b = contact.body_b;
    fill_jacobian(world, index, 0, contact.normal, shared ? position_of(contact) : contact.point_a,
                  shared ? position_of(contact) : contact.point_b, row.jacobian);
    row.diagonal = response(world, contact, row.jacobian, row.jacobian) + parameters.cfm;
    row.impulse = 0.0F;
    row.bias = select(contact.active, position_bias(world, contact), 0.0F);
    add_restitution(world, contact, row, contact.separation, world.options.dt,
                    [&](int body) { return velocity_of(world, body); });
    set_weight(row, contact.active, parameters.relaxation,
               select(contact.separation <= 0.0F && !row.rebounds, overlap_weight, 1.0F));
    if (world.options.contacts.compliance) add_compliance(world, contact, row);
    row.is_idle = !any(contact.active);
    classify_sides(world, row);
  });
}

// The gap that a contact will have once the bodies have moved, to first order.
KERNEL_INLINE Real gap_after_move(const World& world, int index) {
  const NormalRow& row = world.normal_rows[index];
  return world.contacts[index].separation +
         world.options.dt * row_speed(row.jacobian, world.moving_velocities,
                                      world.moving_dof_speeds, row.body_a, row.body_b);
}

// Returns the bias without position correction: 0, except that a rebound keeps its target and a
// contact that stays open gets φ/h.
KERNEL_INLINE Real unpushed_bias(const NormalRow& row, Real gap_before, Real gap_after, float h) {
  return select(row.rebounds, row.bias,
                select(gap_before > 0.0F && gap_after > kClosedGap, gap_before / h, 0.0F));
}

// Prepares the normal rows for the velocity iterations, which also have w = 1.
KERNEL void remove_normal_bias(World& world) {
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    NormalRow& row = world.normal_rows[index];
    row.bias =
        unpushed_bias(row, contact.separation, gap_after_move(world, index), world.options.dt);
    set_weight(row, contact.active, world.parameters->relaxation, 1.0F);
  });
}

template <class Moved>
KERNEL_INLINE void solve_normal_row(World& world, NormalRow& row, Moved& sides) {
  const Real speed = sides.speed(row.jacobian);
  // With zero first, `max` passes a NaN on, to be caught at the end of the step.
  const Real impulse =
      max(0.0F, row.retention * row.impulse - row.effective_mass * (speed + row.bias));
  const Real change = impulse - row.impulse;
  if (!any(change != 0.0F)) return;
  row.impulse = impulse;
  add_to_energy_bound(world, row.body_b, change * (speed + speed + row.diagonal * change));
  sides.apply(row.jacobian, change);
}

}  // namespace KERNEL_NAMESPACE
