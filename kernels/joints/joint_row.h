// The part of a constraint row that lies in joint space: J, and its response Y = H⁻¹Jᵀ, over the
// dofs of one or two articulations.
#pragma once

#include "kernels/joints/inverse_mass.h"

namespace KERNEL_NAMESPACE {

// Calls visit(dof, entry) for each entry.
template <class Visit>
KERNEL_INLINE void for_each_entry(const JointRow& row, Visit visit) {
  int entry = 0;
  for (const Range& span : row.spans) {
    for (int dof = span.begin; dof < span.end; ++dof, ++entry)
      visit(dof, RowEntry{row.weights[entry], row.responses[entry]});
  }
}

KERNEL_INLINE Range dofs_of(const ArticulationInfo& articulation) {
  return {articulation.first_dof, articulation.first_dof + articulation.dof_count};
}

// Returns a row of zeros over two articulations, either of which may be kNoArticulation.
KERNEL_INLINE JointRow empty_row(const World& world, Real* entries, int first, int second) {
  JointRow row = {entries, entries, {{0, 0}, {0, 0}}};
  if (first == kNoArticulation) first = second;
  if (first != kNoArticulation) row.spans[0] = dofs_of(world.articulations[first]);
  if (second != kNoArticulation && second != first)
    row.spans[1] = dofs_of(world.articulations[second]);
  const int width = size_of(row.spans[0]) + size_of(row.spans[1]);
  row.responses += width;
  for (int entry = 0; entry < 2 * width; ++entry) entries[entry] = 0.0F;
  return row;
}

KERNEL_INLINE RowEntry entry_at(const JointRow& row, int dof) {
  const Range& first = row.spans[0];
  const int entry = dof >= first.begin && dof < first.end
                        ? dof - first.begin
                        : size_of(first) + dof - row.spans[1].begin;
  return {row.weights[entry], row.responses[entry]};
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
  const Real* responses = second.responses;
  for_each_entry(first, [&](int, const RowEntry& entry) { sum += entry.weight * *responses++; });
  return sum;
}

// q̇ += Y·Δλ
KERNEL_INLINE void apply_joint_impulse(World& world, const JointRow& row, Real impulse) {
  const Real* responses = row.responses;
  for (const Range& span : row.spans) {
    add_rows<1>(world.dof_speeds + span.begin, size_of(span), &responses, &impulse);
    responses += size_of(span);
  }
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
  for_each_entry(row, [](int, const RowEntry& entry) { entry.response = entry.weight; });
  Real* responses = row.responses;
  for (const Range& span : row.spans) {
    if (span.begin == span.end) continue;
    const int articulation = world.dof_infos[span.begin].articulation;
    const auto response = [&](int dof) -> Real& { return responses[dof - span.begin]; };
    solve_matrix(world, world.articulations[articulation], response);
    if (corrected && world.articulations[articulation].eliminated_count > 0)
      eliminate(world, articulation, response, [](const BilateralRow&) { return Real(0.0F); });
    responses += size_of(span);
  }
}

// The same, corrected, as a sum of the dofs' own responses. Y must be zero before.
KERNEL void sum_response(const World& world, const JointRow& row) {
  const Real* weight = row.weights;
  Real* responses = row.responses;
  for (const Range& span : row.spans) {
    RowSum sum(responses, size_of(span));
    for (int dof = span.begin; dof < span.end; ++dof, ++weight) {
      if (any(*weight != 0.0F)) sum.add(response_of(world, dof), *weight);
    }
    sum.finish();
    responses += size_of(span);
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
