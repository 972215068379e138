// The two sides of a contact, as its rows read and change their velocities. Each kind has
//
//   speed(row)            J·v
//   speeds(rows)          The same for the two friction rows.
//   apply(row, Δλ)        v += M⁻¹ Jᵀ Δλ
//   apply(rows, Δλ)       The same for the two friction rows, in their order.
//   finish()              Ends the contact's turn.
//
// AnySides serves every contact. The others give the same bits, and leave out what is zero.
#pragma once

#include "kernels/constraints/jacobian.h"

namespace KERNEL_NAMESPACE {

class AnySides {
 public:
  KERNEL_INLINE AnySides(World& world, const NormalRow& row)
      : world_(world), a_(row.body_a), b_(row.body_b) {}

  KERNEL_INLINE Real speed(const Jacobian& row) const { return row_speed(world_, row, a_, b_); }
  KERNEL_INLINE Vec2 speeds(const Jacobian* rows) const { return {speed(rows[0]), speed(rows[1])}; }
  KERNEL_INLINE void apply(const Jacobian& row, Real impulse) {
    apply_impulse(world_, row, a_, b_, impulse);
  }
  KERNEL_INLINE void apply(const Jacobian* rows, const Vec2& impulse) {
    apply(rows[0], impulse.x);
    apply(rows[1], impulse.y);
  }
  KERNEL_INLINE void finish() {}

 private:
  World& world_;
  int a_, b_;
};

// Neither side is a link. Without `MovesA`, side A is static.
template <bool MovesA>
class FreeSides {
 public:
  KERNEL_INLINE FreeSides(const World& world, const NormalRow& row)
      : a_(world.velocities[MovesA ? row.body_a : row.body_b]),
        b_(world.velocities[row.body_b]),
        inverse_mass_a_(world.bodies[MovesA ? row.body_a : row.body_b].inverse_mass),
        inverse_mass_b_(world.bodies[row.body_b].inverse_mass) {}

  KERNEL_INLINE Real speed(const Jacobian& row) const {
    if (MovesA) return row_speed(row, a_, b_);
    return dot(row.direction, b_.linear) + dot(row.r_cross_n_b, b_.angular);
  }
  KERNEL_INLINE Vec2 speeds(const Jacobian* rows) const { return {speed(rows[0]), speed(rows[1])}; }
  KERNEL_INLINE void apply(const Jacobian& row, Real impulse) {
    b_.linear += row.direction * (inverse_mass_b_ * impulse);
    b_.angular += row.inv_inertia_r_cross_n_b * impulse;
    if (!MovesA) return;
    a_.linear -= row.direction * (inverse_mass_a_ * impulse);
    a_.angular -= row.inv_inertia_r_cross_n_a * impulse;
  }
  KERNEL_INLINE void apply(const Jacobian* rows, const Vec2& impulse) {
    b_.linear = b_.linear + rows[0].direction * (inverse_mass_b_ * impulse.x) +
                rows[1].direction * (inverse_mass_b_ * impulse.y);
    b_.angular = b_.angular + rows[0].inv_inertia_r_cross_n_b * impulse.x +
                 rows[1].inv_inertia_r_cross_n_b * impulse.y;
    if (!MovesA) return;
    a_.linear = a_.linear - rows[0].direction * (inverse_mass_a_ * impulse.x) -
                rows[1].direction * (inverse_mass_a_ * impulse.y);
    a_.angular = a_.angular - rows[0].inv_inertia_r_cross_n_a * impulse.x -
                 rows[1].inv_inertia_r_cross_n_a * impulse.y;
  }
  KERNEL_INLINE void finish() {}

 private:
  Velocity &a_, &b_;
  const Real &inverse_mass_a_, &inverse_mass_b_;
};

// The rows move one articulation, and nothing else.
class LinkSides {
 public:
  KERNEL_INLINE LinkSides(World& world, const NormalRow& row)
      : world_(world),
        dofs_(row.jacobian.joints.spans[0]),

        speeds_(world.dof_speeds + dofs_.begin),
        support_(row.support) {}

  KERNEL_INLINE Real speed(const Jacobian& row) const {
    Real sum = 0.0F;
    for (Key left = support_; left != 0; left &= left - 1) {
      const int entry = lowest_bit(left);
      sum += row.joints.weights[entry] * speeds_[entry];
    }
    return sum;
  }
  KERNEL_INLINE Vec2 speeds(const Jacobian* rows) const {
    Vec2 sum = zero2();
    for (Key left = support_; left != 0; left &= left - 1) {
      const int entry = lowest_bit(left);
      sum =
          sum + Vec2{rows[0].joints.weights[entry], rows[1].joints.weights[entry]} * speeds_[entry];
    }
    return sum;
  }
  KERNEL_INLINE void apply(const Jacobian& row, Real impulse) {
    add_rows<1>(speeds_, size_of(dofs_), &row.joints.responses, &impulse);
    has_moved_ = true;
  }
  KERNEL_INLINE void apply(const Jacobian* rows, const Vec2& impulse) {
    const Real* responses[2] = {rows[0].joints.responses, rows[1].joints.responses};
    const Real impulses[2] = {impulse.x, impulse.y};
    add_rows<2>(speeds_, size_of(dofs_), responses, impulses);
    has_moved_ = true;
  }
  KERNEL_INLINE void finish() {
    if (has_moved_) raise_speed_peaks(world_, dofs_);
  }

 private:
  World& world_;
  Range dofs_;

  Real* speeds_;
  Key support_;
  bool has_moved_ = false;
};

// Sets NormalRow::sides and NormalRow::support, once the row's Jacobian is filled.
KERNEL_INLINE void classify_sides(const World& world, NormalRow& row) {
  constexpr int kMostDofs = 64;  // The bits of NormalRow::support.
  const JointRow& joints = row.jacobian.joints;
  if (joints.weights == nullptr) {
    row.sides = row.body_a == kStaticBody ? Sides::kOneFree : Sides::kTwoFree;
    return;
  }
  const Range dofs = joints.spans[0];
  row.sides = Sides::kAny;
  if (!is_link_or_static(world, row.body_a) || !is_link_or_static(world, row.body_b) ||
      size_of(joints.spans[1]) > 0 || size_of(dofs) > kMostDofs)
    return;
  row.sides = Sides::kLinks;
  row.support = 0;
  const int bodies[2] = {row.body_a, row.body_b};
  for (const int body : bodies) {
    if (body == kStaticBody) continue;
    for (int dof = world.body_infos[body].last_dof; dof != kNoDof;
         dof = world.dof_infos[dof].parent)
      row.support |= Key{1} << static_cast<unsigned>(dof - dofs.begin);
  }
}

}  // namespace KERNEL_NAMESPACE
