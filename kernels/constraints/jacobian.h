// A constraint row between two bodies, of which A may be static.
//
//   J·v = d·(v_B + ω_B × r_B - v_A - ω_A × r_A) = d·(v_B - v_A) + (r_B × d)·ω_B - (r_A × d)·ω_A
//
// A link adds nothing to these terms. Its part of the row is in joint space, in Jacobian::joints.
#pragma once

#include "kernels/constraints/surface.h"
#include "kernels/joints/joint_row.h"

namespace KERNEL_NAMESPACE {

// `slot` is 0 for the contact's normal row, 1 or 2 for its sliding rows, and 3 to 5 for its spin
// rows.
KERNEL_APART JointRow make_joint_row(const World& world, int index, int slot,
                                     const Velocity& wrench, const Vec3& point_a,
                                     const Vec3& point_b) {
  const Contact& contact = world.contacts[index];
  Real* entries = world.contact_entries +
                  place_of_row(rows_per_contact(world) * index + slot, contact_row_width(world));
  const JointRow row = empty_row(world, entries, articulation_of(world, contact.body_a),
                                 articulation_of(world, contact.body_b));
  add_wrench(world, row, contact.body_b, wrench.linear, wrench.angular, point_b);
  add_wrench(world, row, contact.body_a, -wrench.linear, -wrench.angular, point_a);
  has_dof_rows(world.options.joints) ? sum_response(world, row) : find_response(world, row, true);
  return row;
}

KERNEL_INLINE Jacobian sliding_jacobian(const World& world, int body_a, int body_b,
                                        const Vec3& direction, const Vec3& point_a,
                                        const Vec3& point_b) {
  const BodyFrame& b = world.frames[body_b];
  const Vec3 r_cross_n_b = cross(point_b - b.pose.origin, direction);
  Jacobian row = {direction, zero3(), r_cross_n_b, zero3(), b.inverse_inertia * r_cross_n_b, {}};
  if (body_a != kStaticBody) {
    const BodyFrame& a = world.frames[body_a];
    row.r_cross_n_a = cross(point_a - a.pose.origin, direction);
    row.inv_inertia_r_cross_n_a = a.inverse_inertia * row.r_cross_n_a;
  }
  return row;
}

// J·v = axis·(ω_B - ω_A)
KERNEL Jacobian turning_jacobian(const World& world, int body_a, int body_b, const Vec3& axis) {
  const Vec3 inv_inertia_r_cross_n_a =
      body_a == kStaticBody ? zero3() : world.frames[body_a].inverse_inertia * axis;
  return {zero3(), axis, axis, inv_inertia_r_cross_n_a, world.frames[body_b].inverse_inertia * axis,
          {}};
}

// Writes the row in place. A copy would load wider pieces than were just stored, and stall the CPU.
KERNEL_INLINE void fill_jacobian(const World& world, int index, int slot, const Vec3& direction,
                                 const Vec3& point_a, const Vec3& point_b, Jacobian& row) {
  const Contact& contact = world.contacts[index];
  row = sliding_jacobian(world, contact.body_a, contact.body_b, direction, point_a, point_b);
  if (is_jointed(world, contact))
    row.joints = make_joint_row(world, index, slot, {direction, zero3()}, point_a, point_b);
}

// J₁ M⁻¹ J₂ᵀ for two rows of one contact.
KERNEL_INLINE Real response(const World& world, const Contact& contact, const Jacobian& first,
                            const Jacobian& second) {
  Real inverse_mass = world.bodies[contact.body_b].inverse_mass;
  if (contact.body_a != kStaticBody) inverse_mass += world.bodies[contact.body_a].inverse_mass;
  const Real sum = inverse_mass * dot(first.direction, second.direction) +
                   dot(first.r_cross_n_a, second.inv_inertia_r_cross_n_a) +
                   dot(first.r_cross_n_b, second.inv_inertia_r_cross_n_b);
  return first.joints.weights == nullptr ? sum : sum + joint_response(first.joints, second.joints);
}

KERNEL_INLINE Real row_speed(const Jacobian& row, const Velocity& a, const Velocity& b) {
  return dot(row.direction, b.linear - a.linear) +
         (dot(row.r_cross_n_b, b.angular) - dot(row.r_cross_n_a, a.angular));
}

KERNEL_INLINE Real row_speed(const Jacobian& row, const Velocity* velocities,
                             const Real* dof_speeds, int body_a, int body_b) {
  const Real speed = body_a == kStaticBody ? row_speed(row, {zero3(), zero3()}, velocities[body_b])
                                           : row_speed(row, velocities[body_a], velocities[body_b]);
  return row.joints.weights == nullptr ? speed : speed + joint_speed(row.joints, dof_speeds);
}

// Returns J·v for the solver's current velocities.
KERNEL_INLINE Real row_speed(const World& world, const Jacobian& row, int body_a, int body_b) {
  return row_speed(row, world.velocities, world.dof_speeds, body_a, body_b);
}

// v += M⁻¹ Jᵀ Δλ
KERNEL_INLINE void apply_impulse(World& world, const Jacobian& row, int body_a, int body_b,
                                 Real impulse) {
  if (row.joints.weights != nullptr) {
    apply_joint_impulse(world, row.joints, impulse);
    for (const Range& dofs : row.joints.spans) raise_speed_peaks(world, dofs);
  }
  Velocity& b = world.velocities[body_b];
  b.linear += row.direction * (world.bodies[body_b].inverse_mass * impulse);
  b.angular += row.inv_inertia_r_cross_n_b * impulse;
  if (body_a == kStaticBody) return;
  Velocity& a = world.velocities[body_a];
  a.linear -= row.direction * (world.bodies[body_a].inverse_mass * impulse);
  a.angular -= row.inv_inertia_r_cross_n_a * impulse;
}

KERNEL_INLINE Real average_of(const World& world, const Contact& contact, Real Shape::*key) {
  return combine(Combine::kAverage, world.shapes[contact.shape_a].*key,
                 world.shapes[contact.shape_b].*key);
}

KERNEL_INLINE Real larger_of(const World& world, const Contact& contact, Real Shape::*key) {
  return max(world.shapes[contact.shape_a].*key, world.shapes[contact.shape_b].*key);
}

KERNEL_INLINE Vec3 position_of(const Contact& contact) {
  return midpoint(contact.point_a, contact.point_b);
}

}  // namespace KERNEL_NAMESPACE
