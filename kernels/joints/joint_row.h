// The part of a constraint row that lies in joint space: J, and its response Y = H⁻¹Jᵀ, over the
// axes of one or two trees.
#pragma once

#include "kernels/joints/dynamics.h"

namespace KERNEL_NAMESPACE {

// Calls visit(axis, entry) for each entry.
template <class Visit>
KERNEL_INLINE void for_each_entry(const JointRow& row, Visit visit) {
  RowEntry* entry = row.entries;
  for (const Range& span : row.spans) {
    for (int axis = span.begin; axis < span.end; ++axis) visit(axis, *entry++);
  }
}

KERNEL_INLINE Range axes_of(const TreeLink& tree) {
  return {tree.first_axis, tree.first_axis + tree.axis_count};
}

KERNEL_INLINE int tree_of(const World& world, int body) {
  return body == kStaticBody ? kNoTree : world.body_links[body].tree;
}

// A row of zeros over the given trees, either of which may be none.
KERNEL_INLINE JointRow empty_row(const World& world, RowEntry* entries, int first, int second) {
  JointRow row = {entries, {{0, 0}, {0, 0}}};
  if (first != kNoTree) row.spans[0] = axes_of(world.trees[first]);
  if (second != kNoTree && second != first) row.spans[1] = axes_of(world.trees[second]);
  for_each_entry(row, [](int, RowEntry& entry) { entry = {0.0F, 0.0F}; });
  return row;
}

KERNEL_INLINE RowEntry& entry_at(const JointRow& row, int axis) {
  const Range& first = row.spans[0];
  if (axis >= first.begin && axis < first.end) return row.entries[axis - first.begin];
  return row.entries[first.end - first.begin + axis - row.spans[1].begin];
}

// Adds to J the rate at which a wrench on a body, about `point`, does work.
KERNEL_INLINE void add_wrench(const World& world, const JointRow& row, int body, const Vec3& force,
                              const Vec3& torque, const Vec3& point) {
  if (tree_of(world, body) == kNoTree) return;
  for (int axis = world.body_links[body].last_axis; axis != kNoAxis;
       axis = world.axis_links[axis].parent)
    entry_at(row, axis).weight += along_axis(world, axis, force, torque, point);
}

// J·q̇
KERNEL_INLINE Real joint_speed(const JointRow& row, const Real* speeds) {
  Real sum = 0.0F;
  for_each_entry(row, [&](int axis, const RowEntry& entry) { sum += entry.weight * speeds[axis]; });
  return sum;
}

// J₁·Y₂ for two rows over the same trees.
KERNEL_INLINE Real joint_response(const JointRow& first, const JointRow& second) {
  Real sum = 0.0F;
  const RowEntry* other = second.entries;
  for_each_entry(first,
                 [&](int, const RowEntry& entry) { sum += entry.weight * (other++)->response; });
  return sum;
}

// q̇ += Y·Δλ
KERNEL_INLINE void apply_joint_impulse(World& world, const JointRow& row, Real impulse) {
  for_each_entry(row, [&](int axis, const RowEntry& entry) {
    world.axis_speeds[axis] += entry.response * impulse;
  });
}

// With the tree's bilateral rows B eliminated first, x ← x - Y_B·S⁻¹(J_B·x + b), where S = L·Lᵀ is
// their regularized block. `offset(row)` gives b.
template <class Entry, class Offset>
KERNEL_INLINE void eliminate(const World& world, int tree, Entry x, Offset offset) {
  const TreeLink& link = world.trees[tree];
  const BilateralRow* rows =
      world.bilateral_rows + link.first_row + link.row_count - link.eliminated_count;
  const Real(&factor)[kMaxEliminatedRows][kMaxEliminatedRows] = world.eliminations[tree].factor;
  Real z[kMaxEliminatedRows];
  for (int i = 0; i < link.eliminated_count; ++i) {
    z[i] = offset(rows[i]);
    for_each_entry(rows[i].row,
                   [&](int axis, const RowEntry& entry) { z[i] += entry.weight * x(axis); });
    for (int j = 0; j < i; ++j) z[i] -= factor[i][j] * z[j];
    z[i] = z[i] / factor[i][i];
  }
  for (int i = link.eliminated_count - 1; i >= 0; --i) {
    for (int j = i + 1; j < link.eliminated_count; ++j) z[i] -= factor[j][i] * z[j];
    z[i] = z[i] / factor[i][i];
    for_each_entry(rows[i].row,
                   [&](int axis, const RowEntry& entry) { x(axis) -= entry.response * z[i]; });
  }
}

// Works out Y from J. A row that is itself eliminated must not be `corrected` for the elimination.
KERNEL void find_response(const World& world, const JointRow& row, bool corrected) {
  for_each_entry(row, [](int, RowEntry& entry) { entry.response = entry.weight; });
  RowEntry* entries = row.entries;
  for (const Range& span : row.spans) {
    if (span.begin == span.end) continue;
    const int tree = world.axis_links[span.begin].tree;
    const auto response = [&](int axis) -> Real& { return entries[axis - span.begin].response; };
    solve_matrix(world, world.trees[tree], response);
    if (corrected && world.trees[tree].eliminated_count > 0)
      eliminate(world, tree, response, [](const BilateralRow&) { return Real(0.0F); });
    entries += span.end - span.begin;
  }
}

// ρ/(J·Y + cfm), or zero for a row that nothing can move.
KERNEL_INLINE Real gain_for(Real relaxation, Real diagonal) {
  return select(diagonal != 0.0F, relaxation / diagonal, 0.0F);
}

}  // namespace KERNEL_NAMESPACE
