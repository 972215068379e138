// Solves a contact's normal and friction impulses together, so that they satisfy Coulomb's law.
//
// Let uₙ and uₜ be the contact's speeds without its own impulses so far, and c the coupling of the
// normal row to the tangents. A normal impulse λ gives the friction y(λ), which is the sticking
// impulse -K⁻¹(uₜ + c·λ) limited to the disk of radius μλ. If uₙ < 0, λ is the root of
//
//   f(λ) = uₙ + D·λ + c·y(λ)
#pragma once

#include "kernels/constraints/friction_rows.h"
#include "kernels/constraints/normal_rows.h"

namespace KERNEL_NAMESPACE {

struct ConeTrial {
  Real normal;
  Vec2 friction;
  Real residual;
};

KERNEL_INLINE ConeTrial select(Mask mask, const ConeTrial& yes, const ConeTrial& no) {
  return {select(mask, yes.normal, no.normal), select(mask, yes.friction, no.friction),
          select(mask, yes.residual, no.residual)};
}

// Doubles λ until the root is bracketed, and then uses false position. An end of the bracket that
// does not move has its residual halved, or a curved f would make the other end converge slowly.
template <class Trial>
KERNEL_INLINE ConeTrial find_cone_root(Real free_speed, Real diagonal, Mask lanes, Trial trial_at) {
  constexpr int kMaxTrials = 24;
  ConeTrial low = {0.0F, zero2(), free_speed};
  ConeTrial high = low;
  ConeTrial best = low;
  Mask bracketed = false;
  Real next = -free_speed / diagonal;
  for (int count = 0; count < kMaxTrials && any(lanes); ++count) {
    best = select(lanes, trial_at(next, lanes), best);
    const Mask is_past = best.residual > 0.0F;
    low = select(is_past, {low.normal, low.friction, 0.5F * low.residual}, best);
    high = select(is_past, best, {high.normal, high.friction, 0.5F * high.residual});
    bracketed = bracketed || is_past;
    const Real share = low.residual / (low.residual - high.residual);
    next = select(bracketed, low.normal + (high.normal - low.normal) * share, 2.0F * next);
    lanes = lanes && abs(best.residual) > -1e-5F * free_speed;
  }
  return best;
}

KERNEL_APART void solve_coupled_rows(World& world, int index) {
  const Contact& contact = world.contacts[index];
  NormalRow& row = world.normal_rows[index];
  const FrictionRows& rows = world.friction_rows[index];
  const Real speed = row_speed(world, row.jacobian, row.body_a, row.body_b) + row.bias;
  const Mask acts = contact.active && (speed < 0.0F || row.impulse != 0.0F);
  if (!any(acts)) return;
  if (!row.friction_built) build_friction_rows(world, index);

  const Vec2 coupling = {response(world, contact, row.jacobian, rows.jacobian[0]),
                         response(world, contact, row.jacobian, rows.jacobian[1])};
  const Real free_speed = speed - row.diagonal * row.impulse - dot(coupling, rows.impulse);
  const Vec2 per_normal = impulse_for(rows, coupling);
  const Vec2 unloaded =
      rows.impulse - impulse_for(rows, sliding_speed(world, index)) + per_normal * row.impulse;
  const ConeTrial root = find_cone_root(
      free_speed, row.diagonal, acts && free_speed < 0.0F, [&](Real normal, Mask lanes) {
        const Vec2 friction =
            within_disk(rows, unloaded - per_normal * normal, rows.coefficient * normal, lanes);
        return ConeTrial{normal, friction,
                         free_speed + row.diagonal * normal + dot(coupling, friction)};
      });
  apply_impulse(world, row.jacobian, row.body_a, row.body_b, root.normal - row.impulse);
  row.impulse = root.normal;
  set_friction_impulse(world, index, select(acts, root.friction, rows.impulse));
}

}  // namespace KERNEL_NAMESPACE
