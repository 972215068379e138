// The part of a constraint row that lies in joint space: J, and its response Y = H⁻¹Jᵀ, over the
// dofs of one or two articulations.
#pragma once

#include "kernels/joints/dynamics.h"

namespace KERNEL_NAMESPACE {

// Calls visit(dof, entry) for each entry.
template <class Visit>
KERNEL_INLINE void for_each_entry(const JointRow& row, Visit visit) {
  RowEntry* entry = row.entries;
  for (const Range& span : row.spans) {
    for (int dof = span.begin; dof < span.end; ++dof) visit(dof, *entry++);
  }
}

KERNEL_INLINE Range dofs_of(const ArticulationInfo& articulation) {
  return {articulation.first_dof, articulation.first_dof + articulation.dof_count};
}

// Returns a row of zeros over two articulations, either of which may be kNoArticulation.
KERNEL_INLINE JointRow empty_row(const World& world, RowEntry* entries, int first, int second) {
  JointRow row = {entries, {{0, 0}, {0, 0}}};
  if (first != kNoArticulation) row.spans[0] = dofs_of(world.articulations[first]);
  if (second != kNoArticulation && second != first)
    row.spans[1] = dofs_of(world.articulations[second]);
  for_each_entry(row, [](int, RowEntry& entry) { entry = {0.0F, 0.0F}; });
  return row;
}

KERNEL_INLINE RowEntry& entry_at(const JointRow& row, int dof) {
  const Range& first = row.spans[0];
  if (dof >= first.begin && dof < first.end) return row.entries[dof - first.begin];
  return row.entries[first.end - first.begin + dof - row.spans[1].begin];
}

// Adds to J the rate at which a wrench on a body, about `point`, does work.
KERNEL_INLINE void add_wrench(const World& world, const JointRow& row, int body, const Vec3& force,
                              const Vec3& torque, const Vec3& point) {
  if (articulation_of(world, body) == kNoArticulation) return;
  for (int dof = world.body_infos[body].last_dof; dof != kNoDof; dof = world.dof_infos[dof].parent)
    entry_at(row, dof).weight += along_dof(world, dof, force, torque, point);
}

// Returns the rate at which that wrench does work through the motion of kinematic bodies.
KERNEL_INLINE Real carried_speed(const World& world, int body, const Velocity& wrench,
                                 const Vec3& point) {
  const Velocity carried = carried_velocity(world, body, point);
  return dot(carried.linear, wrench.linear) + dot(carried.angular, wrench.angular);
}

// J·q̇
KERNEL_INLINE Real joint_speed(const JointRow& row, const Real* speeds) {
  Real sum = 0.0F;
  for_each_entry(row, [&](int dof, const RowEntry& entry) { sum += entry.weight * speeds[dof]; });
  return sum;
}

// J₁·Y₂ for two rows over the same articulations.
KERNEL_INLINE Real joint_response(const JointRow& first, const JointRow& second) {
  Real sum = 0.0F;
  const RowEntry* other = second.entries;
  for_each_entry(first,
                 [&](int, const RowEntry& entry) { sum += entry.weight * (other++)->response; });
  return sum;
}

// q̇ += Y·Δλ
KERNEL_INLINE void apply_joint_impulse(World& world, const JointRow& row, Real impulse) {
  for_each_entry(row, [&](int dof, const RowEntry& entry) {
    world.dof_speeds[dof] += entry.response * impulse;
  });
}

// Projects x onto the articulation's eliminated bilateral rows B: x ← x - Y_B·S⁻¹(J_B·x + b), where
// S = L·Lᵀ is the regularized J_B·Y_B. `offset(row)` gives b.
template <class Entry, class Offset>
KERNEL_INLINE void eliminate(const World& world, int articulation, Entry x, Offset offset) {
  const ArticulationInfo& info = world.articulations[articulation];
  const BilateralRow* rows =
      world.bilateral_rows + info.first_row + info.row_count - info.eliminated_count;
  const Real(&factor)[kMaxEliminatedRows][kMaxEliminatedRows] =
      world.eliminations[articulation].factor;
  Real z[kMaxEliminatedRows];
  for (int i = 0; i < info.eliminated_count; ++i) {
    z[i] = offset(rows[i]);
    for_each_entry(rows[i].row,
                   [&](int dof, const RowEntry& entry) { z[i] += entry.weight * x(dof); });
    for (int j = 0; j < i; ++j) z[i] -= factor[i][j] * z[j];
    z[i] = z[i] / factor[i][i];
  }
  for (int i = info.eliminated_count - 1; i >= 0; --i) {
    for (int j = i + 1; j < info.eliminated_count; ++j) z[i] -= factor[j][i] * z[j];
    z[i] = z[i] / factor[i][i];
    for_each_entry(rows[i].row,
                   [&](int dof, const RowEntry& entry) { x(dof) -= entry.response * z[i]; });
  }
}

// Computes Y from J. `corrected` projects Y onto the eliminated rows, so it must be false for a row
// that is itself eliminated.
KERNEL void find_response(const World& world, const JointRow& row, bool corrected) {
  for_each_entry(row, [](int, RowEntry& entry) { entry.response = entry.weight; });
  RowEntry* entries = row.entries;
  for (const Range& span : row.spans) {
    if (span.begin == span.end) continue;
    const int articulation = world.dof_infos[span.begin].articulation;
    const auto response = [&](int dof) -> Real& { return entries[dof - span.begin].response; };
    solve_matrix(world, world.articulations[articulation], response);
    if (corrected && world.articulations[articulation].eliminated_count > 0)
      eliminate(world, articulation, response, [](const BilateralRow&) { return Real(0.0F); });
    entries += span.end - span.begin;
  }
}

// One Gauss-Seidel update of an implicit force: λ ← (1 - x)λ + x(demand - inertia·u), within its
// bounds.
KERNEL_INLINE Real next_impulse(const ImplicitForce& force, Real impulse, Real speed) {
  const Real wanted = force.demand - force.inertia * speed;
  return clamp((1.0F - force.share) * impulse + force.share * wanted, force.lower, force.upper);
}

// Returns the bias of a limit that is `distance` away: βφ/h past the bound, and φ/h short of it.
KERNEL_INLINE Real limit_bias_for(const World& world, Real distance) {
  return select(distance < 0.0F, world.parameters->baumgarte, 1.0F) * distance / world.options.dt;
}

// ρ/(J·Y + cfm), or zero for a row that nothing can move.
KERNEL_INLINE Real effective_mass_for(Real relaxation, Real diagonal) {
  return select(diagonal != 0.0F, relaxation / diagonal, 0.0F);
}

}  // namespace KERNEL_NAMESPACE
