// Mimic joints and loop closures: rows without bounds that hold an error φ at zero.
//
//   λ ← λ - ρ(J·q̇ + βφ/h)/(J·Y + cfm)
#pragma once

#include "kernels/joints/joint_row.h"
#include "kernels/world/frames.h"

namespace KERNEL_NAMESPACE {

class BilateralBuilder {
 public:
  KERNEL_INLINE BilateralBuilder(World& world, int articulation)
      : world_(world),
        articulation_(articulation),
        next_(world.articulations[articulation].first_row) {}

  // φ = q_follower - ratio·q_leader - offset
  KERNEL void add_mimic(const MimicInfo& info, const Mimic& mimic) {
    BilateralRow& row = start_row();
    entry_at(row.row, info.follower).weight = 1.0F;
    entry_at(row.row, info.leader).weight = -mimic.ratio;
    row.bias = bias_for(world_.dof_states[info.follower].position -
                        mimic.ratio * world_.dof_states[info.leader].position - mimic.offset);
  }

  // Three rows hold the anchors together. They act midway if both sides can move, so that a gap
  // between the anchors causes no torque.
  KERNEL void add_closure(const LoopInfo& info, const Joint& joint, const Vec3& axis) {
    const Vec3 on_parent = point_to_world(world_, info.parent, joint.parent_anchor);
    const Vec3 on_child = point_to_world(world_, info.child, joint.child_anchor);
    const bool midway = can_move(info.parent) && can_move(info.child);
    const Vec3 middle = midpoint(on_parent, on_child);
    for (int i = 0; i < 3; ++i) {
      add_closure_row(info, {unit_axis(i), zero3()}, midway ? middle : on_parent,
                      midway ? middle : on_child, component(on_parent - on_child, i));
    }
    if (info.row_count == 3) return;
    const Quaternion parent = frame_on(world_, info.parent, joint.parent_frame);
    const Quaternion child = frame_on(world_, info.child, joint.child_frame);
    if (info.row_count == 5) return add_hinge_rows(info, parent, child, axis);
    const Vec3 error = rotation_vector(half_turn_of(parent * conjugate(child)));
    for (int i = 0; i < 3; ++i)
      add_closure_row(info, {zero3(), unit_axis(i)}, middle, middle, component(error, i));
  }

 private:
  KERNEL_INLINE Real bias_for(Real error) const {
    return world_.parameters->baumgarte * error / world_.options.dt;
  }

  KERNEL_INLINE bool can_move(int body) const {
    return body != kStaticBody && world_.body_infos[body].last_dof != kNoDof;
  }

  KERNEL_INLINE BilateralRow& start_row() {
    BilateralRow& row = world_.bilateral_rows[next_];
    row.carried_speed = 0.0F;
    row.row = empty_row(
        world_, world_.bilateral_entries + place_of_row(next_++, world_.widest_articulation),
        articulation_, kNoArticulation);
    return row;
  }

  // Two rows perpendicular to the hinge axis align the child's axis with the parent's, or with its
  // reverse if that is nearer.
  KERNEL void add_hinge_rows(const LoopInfo& info, const Quaternion& parent,
                             const Quaternion& child, const Vec3& axis) {
    const Vec3 of_parent = rotate(parent, axis);
    const Vec3 of_child = rotate(child, axis);
    const Vec3 error = cross(of_child, of_parent) * signed_like(1.0F, dot(of_child, of_parent));
    const Vec3 first =
        normalize(cross(axis, select(abs(axis.z) > 0.9F, unit_axis(0), unit_axis(2))));
    const Vec3 across[2] = {rotate(parent, first), rotate(parent, cross(axis, first))};
    for (const Vec3& direction : across)
      add_closure_row(info, {zero3(), direction}, zero3(), zero3(), dot(direction, error));
  }

  // The row is scaled to |J| = 1. A row that the articulation already satisfies, such as the one
  // normal to a planar loop, is set to zero.
  KERNEL void add_closure_row(const LoopInfo& info, const Velocity& wrench, const Vec3& on_parent,
                              const Vec3& on_child, Real error) {
    constexpr float kInert = 1e-8F;  // |J|²
    BilateralRow& row = start_row();
    add_wrench(world_, row.row, info.parent, wrench.linear, wrench.angular, on_parent);
    add_wrench(world_, row.row, info.child, -wrench.linear, -wrench.angular, on_child);
    Real size = 0.0F;
    for_each_entry(row.row, [&](int, const RowEntry& entry) { size += square(entry.weight); });
    const Real scale = select(size > kInert, 1.0F / sqrt(size), 0.0F);
    for_each_entry(row.row,
                   [&](int, const RowEntry& entry) { entry.weight = entry.weight * scale; });
    row.carried_speed = scale * (carried_speed(world_, info.parent, wrench, on_parent) -
                                 carried_speed(world_, info.child, wrench, on_child));
    row.bias = bias_for(error * scale) + row.carried_speed;
  }

  World& world_;
  int articulation_;
  int next_;
};

// Cholesky-factors S = J_B·Y_B, after adding 0.1% and max(cfm, 1e-7) to each diagonal entry.
KERNEL void factor_eliminated_rows(World& world, int articulation, const BilateralRow* rows) {
  auto& factor = world.eliminations[articulation].factor;
  for (int i = 0; i < world.articulations[articulation].eliminated_count; ++i) {
    for (int j = 0; j <= i; ++j) {
      Real entry = joint_response(rows[i].row, rows[j].row);
      if (i == j) entry += 1e-3F * entry + max(world.parameters->cfm, 1e-7F);
      for (int k = 0; k < j; ++k) entry -= factor[i][k] * factor[j][k];
      factor[i][j] = i == j ? sqrt(entry) : entry / factor[j][j];
    }
  }
}

// The eliminated rows come last among the articulation's rows.
KERNEL void build_bilateral_rows(World& world, int articulation) {
  const ArticulationInfo& info = world.articulations[articulation];
  BilateralBuilder builder(world, articulation);
  for (int i = info.first_mimic; i < info.first_mimic + info.mimic_count; ++i)
    builder.add_mimic(world.mimic_infos[i], world.mimics[i]);
  for (int i = info.first_loop; i < info.first_loop + info.loop_count; ++i)
    builder.add_closure(world.loop_infos[i], world.loops[i].joint, world.loops[i].axis);

  BilateralRow* rows = world.bilateral_rows + info.first_row;
  const int iterated = info.row_count - info.eliminated_count;
  for (int i = iterated; i < info.row_count; ++i) find_response(world, rows[i].row, false);
  if (info.eliminated_count > 0) factor_eliminated_rows(world, articulation, rows + iterated);
  for (int i = 0; i < info.row_count; ++i) {
    if (i < iterated) find_response(world, rows[i].row, true);
    const Real response = joint_response(rows[i].row, rows[i].row);
    rows[i].effective_mass = select(
        response != 0.0F,
        effective_mass_for(world.parameters->relaxation, response + world.parameters->cfm), 0.0F);
    bilateral_impulse(world, info.first_row + i) = 0.0F;
  }
}

// Projects the dof speeds onto the eliminated rows. Call this once a step, before the iterations.
KERNEL void project_eliminated_rows(World& world) {
  for_each(world.articulation_count, [&](int articulation) {
    if (world.articulations[articulation].eliminated_count == 0) return;
    eliminate(
        world, articulation, [&](int dof) -> Real& { return world.dof_speeds[dof]; },
        [](const BilateralRow& row) { return row.bias; });
  });
}

KERNEL_INLINE void solve_bilateral_rows(World& world, const ArticulationInfo& articulation) {
  for (int index = articulation.first_row; index < articulation.first_row + articulation.row_count;
       ++index) {
    const BilateralRow& row = world.bilateral_rows[index];
    const Real change = -row.effective_mass * (joint_speed(row.row, world.dof_speeds) + row.bias);
    bilateral_impulse(world, index) += change;
    apply_joint_impulse(world, row.row, change);
  }
}

}  // namespace KERNEL_NAMESPACE
