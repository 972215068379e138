// The two friction rows of an anchor, solved together on the disk |λ| ≤ R.
//
// With K = J M⁻¹ Jᵀ + cfm·1 and the residual r = Jv + b:
//   stick:  y = λ - K⁻¹r, if |y| ≤ R
//   slide:  y = (K + αI)⁻¹(Kλ - r), with α > 0 such that |y| = R
//   then λ ← λ + ρ(y - λ), scaled back to R if longer.
#pragma once

#include "kernels/constraints/sides.h"

namespace KERNEL_NAMESPACE {

struct Tangents {
  Vec3 first, second;
};

// Both tangents are zero if the normal is zero.
KERNEL_INLINE Tangents tangents_of(const Vec3& normal) {
  constexpr float kVanishing = 1e-12F;
  const Vec3 across_x = {0.0F, -normal.z, normal.y};
  const Vec3 across_y = {normal.z, 0.0F, -normal.x};
  const Vec3 across = select(length_squared(across_x) > kVanishing, across_x, across_y);
  const Vec3 first = across * (1.0F / sqrt(max(length_squared(across), kVanishing)));
  return {first, cross(first, normal)};
}

KERNEL_INLINE Vec2 project(const Tangents& tangents, const Vec3& vector) {
  return {dot(tangents.first, vector), dot(tangents.second, vector)};
}

KERNEL_INLINE Mask is_point_anchor(const World& world, const Contact& contact) {
  return contact.active && contact.separation <= world.parameters->friction_gap_max;
}

// Point friction: each contact within friction_gap_max is an anchor that bears only its own load.
KERNEL void place_point_anchors(World& world) {
  const bool shared = world.options.shared_anchor || world.options.friction_shared_anchor;
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    const Mask grips = is_point_anchor(world, contact);
    world.anchors[index] = {shared ? position_of(contact) : contact.point_a,
                            shared ? position_of(contact) : contact.point_b,
                            zero3(),
                            zero3(),
                            1.0F,
                            grips,
                            false,
                            grips};
    world.normal_rows[index].region = 0.0F;
    world.normal_rows[index].pool = {index, index + 1};
  });
}

KERNEL_APART void build_friction_rows(World& world, int index) {
  const Contact& contact = world.contacts[index];
  const Anchor& anchor = world.anchors[index];
  FrictionRows& rows = world.friction_rows[index];
  const Parameters& parameters = *world.parameters;
  const Tangents tangents = tangents_of(contact.normal);
  fill_jacobian(world, index, 1, tangents.first, anchor.point_a, anchor.point_b, rows.jacobian[0]);
  fill_jacobian(world, index, 2, tangents.second, anchor.point_a, anchor.point_b, rows.jacobian[1]);

  // Dividing K by its trace keeps its determinant within float's range at any mass.
  Real k00 = response(world, contact, rows.jacobian[0], rows.jacobian[0]) + parameters.cfm;
  Real k11 = response(world, contact, rows.jacobian[1], rows.jacobian[1]) + parameters.cfm;
  if (is_jointed(world, contact)) {
    // A link may be unable to move along one tangent, or both. K must stay invertible in float.
    const Real least = max(1e-6F * (k00 + k11), 1e-12F);
    k00 += least;
    k11 += least;
  }
  rows.trace = k00 + k11;
  rows.inverse_trace = 1.0F / rows.trace;
  rows.k00 = k00 * rows.inverse_trace;
  rows.k11 = k11 * rows.inverse_trace;
  rows.k01 = response(world, contact, rows.jacobian[0], rows.jacobian[1]) * rows.inverse_trace;
  rows.inverse_determinant = 1.0F / (rows.k00 * rows.k11 - square(rows.k01));
  world.normal_rows[index].friction_built = true;
}

// Most anchors are on open contacts and never carry a load, so build_friction_rows waits until an
// anchor is first loaded. A GPU team builds the rows here instead, where all its threads can work.
KERNEL void start_friction_rows(World& world) {
  const Real scale = world.parameters->friction_scale;
  const Real stiffness = world.parameters->friction_anchor_beta / world.options.dt;
  for_each(world.contact_count, [&](int index) {
    const Contact& contact = world.contacts[index];
    const Anchor& anchor = world.anchors[index];
    const Real mu = sliding_friction_of(world, contact, scale);
    world.normal_rows[index].has_friction = any(anchor.has_rows);
    world.normal_rows[index].friction_built = false;
    world.friction_rows[index].coefficient = select(anchor.has_rows, mu * anchor.share, 0.0F);
    world.friction_rows[index].impulse = zero2();
    // b = β_f·(E·t)/h pulls the accumulated slip E back.
    Vec2 slip = zero2();
    if (any(anchor.inherited)) slip = project(tangents_of(contact.normal), anchor.slip);
    world.friction_rows[index].bias = select(anchor.inherited, slip * stiffness, zero2());
    if (kSharesWork && any(anchor.has_rows)) build_friction_rows(world, index);
  });
}

KERNEL void remove_friction_bias(World& world) {
  for_each(world.contact_count, [&](int index) { world.friction_rows[index].bias = zero2(); });
}

// The sum of the normal impulses in a contact's region.
KERNEL_INLINE Real region_load(const World& world, const NormalRow& row) {
  Real load = 0.0F;
  for (int other = row.pool.begin; other < row.pool.end; ++other) {
    const NormalRow& member = world.normal_rows[other];
    load += select(member.region == row.region, member.impulse, 0.0F);
  }
  return load;
}

// R = μ·(the region's load)/(its number of anchors)
KERNEL_INLINE Real friction_limit(const World& world, int index) {
  return world.friction_rows[index].coefficient * region_load(world, world.normal_rows[index]);
}

KERNEL_INLINE Vec2 clamp_to_disk(const Vec2& impulse, Real radius) {
  const Real size = length_squared(impulse);
  const Mask outside = size > square(radius);
  return any(outside) ? select(outside, impulse * (radius / sqrt(size)), impulse) : impulse;
}

// Returns adj(K + αI)·x, which is (K + αI)⁻¹x times det(K + αI).
KERNEL_INLINE Vec2 adjugate_times(const FrictionRows& rows, Real alpha, const Vec2& x) {
  return {(rows.k11 + alpha) * x.x - rows.k01 * x.y, (rows.k00 + alpha) * x.y - rows.k01 * x.x};
}

// Newton's method on 1/|y(α)| = 1/R. That function is concave and nearly linear, so the iterates
// rise to the root from α = 0, as a rule in two or three steps. y is scaled by 1/|y(0)|.
KERNEL_APART Vec2 sliding_impulse(const FrictionRows& rows, const Vec2& sticking, Real radius,
                                  Mask lanes) {
  constexpr int kMaxSteps = 12;
  constexpr float kTolerance = 1e-4F;
  constexpr float kSmallestRatio = 1e-6F;  // Below this ratio the direction no longer changes.
  const Real inverse_size = 1.0F / sqrt(length_squared(sticking));
  const Real target = max(radius * inverse_size, kSmallestRatio);
  Vec2 y = sticking * inverse_size;
  const Vec2 pull = {rows.k00 * y.x + rows.k01 * y.y, rows.k01 * y.x + rows.k11 * y.y};
  Real alpha = 0.0F;
  Real size = 1.0F;
  Real inverse_determinant = rows.inverse_determinant;
  for (int step = 0; step < kMaxSteps && any(lanes); ++step) {
    const Real curvature = dot(y, adjugate_times(rows, alpha, y)) * inverse_determinant;
    alpha += (size - target) * square(size) / (target * curvature);
    inverse_determinant = 1.0F / ((rows.k00 + alpha) * (rows.k11 + alpha) - square(rows.k01));
    y = select(lanes, adjugate_times(rows, alpha, pull) * inverse_determinant, y);
    size = select(lanes, sqrt(length_squared(y)), size);
    lanes = lanes && size > target * (1.0F + kTolerance);
  }
  return y * (radius / size);
}

// Returns the sticking impulse if it lies within the disk, and otherwise the sliding impulse.
KERNEL_INLINE Vec2 within_disk(const FrictionRows& rows, const Vec2& sticking, Real radius,
                               Mask lanes) {
  const Mask slides = lanes && length_squared(sticking) > square(radius);
  return any(slides) ? select(slides, sliding_impulse(rows, sticking, radius, slides), sticking)
                     : sticking;
}

// K⁻¹x
KERNEL_INLINE Vec2 impulse_for(const FrictionRows& rows, const Vec2& speed) {
  return adjugate_times(rows, 0.0F, speed * rows.inverse_trace) * rows.inverse_determinant;
}

KERNEL_INLINE Vec2 sliding_speed(const World& world, int index) {
  const NormalRow& row = world.normal_rows[index];
  const FrictionRows& rows = world.friction_rows[index];
  return {row_speed(world, rows.jacobian[0], row.body_a, row.body_b),
          row_speed(world, rows.jacobian[1], row.body_a, row.body_b)};
}

KERNEL_INLINE void set_friction_impulse(World& world, int index, const Vec2& impulse) {
  const NormalRow& row = world.normal_rows[index];
  FrictionRows& rows = world.friction_rows[index];
  const Vec2 change = impulse - rows.impulse;
  rows.impulse = impulse;
  apply_impulse(world, rows.jacobian[0], row.body_a, row.body_b, change.x);
  apply_impulse(world, rows.jacobian[1], row.body_a, row.body_b, change.y);
}

template <class Moved>
KERNEL_INLINE void solve_friction_rows(World& world, int index, Moved& sides) {
  FrictionRows& rows = world.friction_rows[index];
  const Real radius = friction_limit(world, index);
  const Mask loaded = radius > 0.0F;
  if (!any(loaded || rows.impulse.x != 0.0F || rows.impulse.y != 0.0F)) return;
  if (!kSharesWork && !world.normal_rows[index].friction_built) build_friction_rows(world, index);

  const Vec2 speed = sides.speeds(rows.jacobian);
  const Vec2 sticking = rows.impulse - impulse_for(rows, speed + rows.bias);
  const Vec2 target = within_disk(rows, sticking, radius, loaded);
  const Vec2 relaxed = rows.impulse + (target - rows.impulse) * world.parameters->relaxation;
  const Vec2 impulse = select(loaded, clamp_to_disk(relaxed, radius), zero2());
  const Vec2 change = impulse - rows.impulse;
  add_to_energy_bound(world, world.normal_rows[index].body_b,
                      dot(change, speed + speed + change * rows.trace));
  rows.impulse = impulse;
  sides.apply(rows.jacobian, change);
}

// Returns the friction impulse on body B, in world axes.
KERNEL_INLINE Vec3 friction_impulse_of(const World& world, int index) {
  if (!world.normal_rows[index].friction_built) return zero3();
  const FrictionRows& rows = world.friction_rows[index];
  // Adding zero gives an unloaded lane the same +0 as when no lane built the rows.
  return rows.jacobian[0].direction * rows.impulse.x + rows.jacobian[1].direction * rows.impulse.y +
         zero3();
}

}  // namespace KERNEL_NAMESPACE
