// Friction against rolling and twisting, at each anchor.
//
// With N the anchor's share of its region's normal impulse, the two rolling impulses lie on a disk
// of radius μ_rolling·N, and the twisting impulse within ±μ_torsional·N. Either shape can switch
// these rows on, and the larger coefficient is used.
#pragma once

#include "kernels/constraints/friction_rows.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE Real spin_row_count(const World& world, const Contact& contact) {
  return larger_of(world, contact, &Shape::resists_twist) +
         2.0F * larger_of(world, contact, &Shape::resists_roll);
}

KERNEL_INLINE Vec3 spin_axis(const Contact& contact, int row) {
  const Tangents tangents = tangents_of(contact.normal);
  return row == 2 ? contact.normal : row == 0 ? tangents.first : tangents.second;
}

KERNEL_INLINE bool resists_spin(const SpinRows& rows) {
  return any(rows.rolling > 0.0F || rows.torsional > 0.0F);
}

KERNEL void start_spin_rows(World& world) {
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    const Anchor& anchor = world.anchors[index];
    const Real share =
        select(anchor.has_rows, anchor.share * world.parameters->friction_scale, 0.0F);
    SpinRows& rows =
        world.spin_rows[index] = {zero3(),
                                  zero3(),
                                  friction_of(world, contact, rolling(), Combine::kMax) * share,
                                  friction_of(world, contact, twisting(), Combine::kMax) * share,
                                  {}};
    for (int i = 0; i < 3 && is_jointed(world, contact) && resists_spin(rows); ++i)
      rows.joints[i] =
          make_joint_row(world, index, 3 + i, {zero3(), spin_axis(contact, i)}, zero3(), zero3());
  });
}

// The two rolling rows share one effective mass, so that an impulse at its bound directly opposes
// the roll.
KERNEL_APART void solve_spin_rows(World& world, int index) {
  const Contact& contact = world.contacts[index];
  SpinRows& rows = world.spin_rows[index];
  if (!resists_spin(rows)) return;
  const Real load = max(region_load(world, world.normal_rows[index]), 0.0F);
  Jacobian jacobians[3];
  Real diagonals[3];
  for (int i = 0; i < 3; ++i) {
    jacobians[i] = turning_jacobian(world, contact.body_a, contact.body_b, spin_axis(contact, i));
    jacobians[i].joints = rows.joints[i];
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
