// Friction against rolling and twisting, at each anchor between bodies that are not links.
//
// With N the anchor's share of its region's normal impulse, the two rolling impulses lie on a disk
// of radius μ_rolling·N, and the twisting impulse within ±μ_torsional·N. Either shape can switch
// these rows on, and the larger coefficient is used.
#pragma once

#include "kernels/constraints/friction_rows.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE bool has_spin_rows(const World& world, const Contact& contact) {
  return world.options.contacts.spin_friction && !is_jointed(world, contact);
}

KERNEL_INLINE Real spin_row_count(const World& world, const Contact& contact) {
  return larger_of(world, contact, &Shape::resists_twist) +
         2.0F * larger_of(world, contact, &Shape::resists_roll);
}

KERNEL void start_spin_rows(World& world) {
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    const Anchor& anchor = world.anchors[index];
    const Real share = select(anchor.has_rows && has_spin_rows(world, contact),
                              anchor.share * world.parameters->friction_scale, 0.0F);
    const auto coefficient = [&](Real Shape::*resists, Real Shape::*mu) {
      return larger_of(world, contact, resists) * larger_of(world, contact, mu) * share;
    };
    world.spin_rows[index] = {zero3(), zero3(),
                              coefficient(&Shape::resists_roll, &Shape::mu_rolling),
                              coefficient(&Shape::resists_twist, &Shape::mu_torsional)};
  });
}

// The two rolling rows share one effective mass, so that an impulse at its bound directly opposes
// the roll.
KERNEL_APART void solve_spin_rows(World& world, int index) {
  const Contact& contact = world.contacts[index];
  if (!has_spin_rows(world, contact)) return;
  SpinRows& rows = world.spin_rows[index];
  const Real load = max(region_load(world, world.normal_rows[index]), 0.0F);
  const Tangents tangents = tangents_of(contact.normal);
  const Vec3 axes[3] = {tangents.first, tangents.second, contact.normal};
  Jacobian jacobians[3];
  Real diagonals[3];
  for (int i = 0; i < 3; ++i) {
    jacobians[i] = turning_jacobian(world, contact.body_a, contact.body_b, axes[i]);
    diagonals[i] = response(world, contact, jacobians[i], jacobians[i]) + world.parameters->cfm;
  }
  const auto wanted = [&](int i, Real diagonal) {
    return component(rows.impulse, i) -
           effective_mass_for(world.parameters->relaxation, diagonal) *
               row_speed(world, jacobians[i], contact.body_a, contact.body_b);
  };
  const auto apply = [&](int i, Real impulse) {
    apply_impulse(world, jacobians[i], contact.body_a, contact.body_b,
                  impulse - component(rows.impulse, i));
  };
  const Real common = max(diagonals[0], diagonals[1]);
  const Vec2 roll =
      select(rows.rolling * load > 0.0F,
             clamp_to_disk({wanted(0, common), wanted(1, common)}, rows.rolling * load), zero2());
  apply(0, roll.x);
  apply(1, roll.y);
  const Real twist = clamp(wanted(2, diagonals[2]), -rows.torsional * load, rows.torsional * load);
  apply(2, twist);
  rows.impulse = {roll.x, roll.y, twist};
}

}  // namespace KERNEL_NAMESPACE
