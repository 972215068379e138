// The equation of motion of an articulation, H·q̈ + c = τ (Featherstone, Rigid Body Dynamics
// Algorithms): c by recursive Newton-Euler, H by composite rigid bodies, and H = LᵀDL, which has no
// entry between dofs on different branches.
#pragma once

#include "kernels/joints/kinematics.h"

namespace KERNEL_NAMESPACE {

// Returns the generalized force on a dof from a wrench about `point`.
KERNEL_INLINE Real along_dof(const World& world, int dof, const Vec3& force, const Vec3& torque,
                             const Vec3& point) {
  const DofFrame& frame = world.dof_frames[dof];
  if (world.dof_infos[dof].is_angular == 0) return dot(frame.direction, force);
  return dot(frame.direction, torque + cross(point - frame.point, force));
}

// Returns a subtree of one link, with F = m(a - g) and T = I·α + ω × I·ω.
KERNEL_INLINE Subtree single_link_subtree(const World& world, int body) {
  const Body& parameters = world.bodies[body];
  const Pose& pose = world.frames[body].pose;
  const Matrix inertia = pose.axes * parameters.inertia * transpose(pose.axes);
  const Vec3& spin = world.states[body].angular_velocity;
  const Velocity& acceleration = world.link_accelerations[body];
  return {parameters.mass, pose.origin, inertia,
          (acceleration.linear - gravity_on(world, body)) * parameters.mass,
          inertia * acceleration.angular + cross(spin, inertia * spin)};
}

// About the common centre, I = I₁ + I₂ + (m₁m₂/m)·(|r|²·1 - r·rᵀ), with r between the two centres.
KERNEL_INLINE void merge_subtree(Subtree& whole, const Subtree& part) {
  const Vec3 apart = part.centre - whole.centre;
  const Real mass = whole.mass + part.mass;
  const Real share = select(mass > 0.0F, part.mass / mass, 0.0F);
  const Vec3 weighted = apart * (whole.mass * share);
  for (int i = 0; i < 3; ++i) {
    whole.inertia.column[i] += part.inertia.column[i] + unit_axis(i) * dot(apart, weighted) -
                               weighted * component(apart, i);
  }
  whole.torque += part.torque + cross(apart, part.force * (1.0F - share) - whole.force * share);
  whole.force += part.force;
  whole.centre += apart * share;
  whole.mass = mass;
}

// Returns an entry of the articulation's matrix, by dof. Row i uses only column i and its
// ancestors.
KERNEL_INLINE Real& matrix_entry(const World& world, const ArticulationInfo& articulation, int row,
                                 int column) {
  return world
      .matrices[articulation.first_entry + (row - articulation.first_dof) * articulation.dof_count +
                (column - articulation.first_dof)];
}

// Row i of H is the subtree's momentum when dof i moves at unit speed, projected on dof i and each
// of its ancestors.
KERNEL_INLINE void fill_matrix_row(World& world, const ArticulationInfo& articulation, int dof,
                                   const Subtree& moved) {
  const DofFrame& frame = world.dof_frames[dof];
  const bool is_angular = world.dof_infos[dof].is_angular != 0;
  const Vec3 linear =
      (is_angular ? cross(frame.direction, moved.centre - frame.point) : frame.direction) *
      moved.mass;
  const Vec3 angular = is_angular ? moved.inertia * frame.direction : zero3();
  for (int above = dof; above != kNoDof; above = world.dof_infos[above].parent)
    matrix_entry(world, articulation, dof, above) =
        along_dof(world, above, linear, angular, moved.centre);
  matrix_entry(world, articulation, dof, dof) += world.dofs[dof].armature;
}

// Whether this step rebuilds and factors H. On other steps the old factors are reused.
KERNEL_INLINE bool renews_matrices(const World& world) {
  return world.header->step % world.options.matrix_interval == 0;
}

// Fills the articulation's matrix with H, and World::dof_speeds with -c. `applied` may be null.
KERNEL void assemble_dynamics(World& world, const ArticulationInfo& articulation,
                              const Wrench* applied) {
  const bool renews = renews_matrices(world);
  for_each_link(world, articulation, [&](int body) {
    Subtree& subtree = world.subtrees[body] = single_link_subtree(world, body);
    if (applied == nullptr) return;
    subtree.force -= applied[body].force;
    subtree.torque -= applied[body].torque;
  });
  for (int i = articulation.link_count - 1; i >= 0; --i) {
    const int body = world.articulation_links[articulation.first_link + i];
    const BodyInfo& info = world.body_infos[body];
    const Subtree& subtree = world.subtrees[body];
    for (int dof = info.first_dof; dof < info.first_dof + info.dof_count; ++dof) {
      if (renews) fill_matrix_row(world, articulation, dof, subtree);
      world.dof_speeds[dof] = -along_dof(world, dof, subtree.force, subtree.torque, subtree.centre);
    }
    if (info.parent != info.base) merge_subtree(world.subtrees[info.parent], subtree);
  }
}

// Factors H = LᵀDL in place, with L below the diagonal and 1/D on it.
KERNEL void factor_matrix(World& world, const ArticulationInfo& articulation) {
  const DofInfo* infos = world.dof_infos;
  for (int k = articulation.first_dof + articulation.dof_count - 1; k >= articulation.first_dof;
       --k) {
    const Real inverse = 1.0F / matrix_entry(world, articulation, k, k);
    for (int i = infos[k].parent; i != kNoDof; i = infos[i].parent) {
      const Real factor = matrix_entry(world, articulation, k, i) * inverse;
      for (int j = i; j != kNoDof; j = infos[j].parent)
        matrix_entry(world, articulation, i, j) -= factor * matrix_entry(world, articulation, k, j);
      matrix_entry(world, articulation, k, i) = factor;
    }
    matrix_entry(world, articulation, k, k) = inverse;
  }
}

// x ← H⁻¹x, where x(dof) returns a reference to that dof's entry.
template <class Entry>
KERNEL_INLINE void solve_matrix(const World& world, const ArticulationInfo& articulation, Entry x) {
  const DofInfo* infos = world.dof_infos;
  const int end = articulation.first_dof + articulation.dof_count;
  for (int i = end - 1; i >= articulation.first_dof; --i) {
    const Real value = x(i);
    if (!any(value != 0.0F)) continue;  // A contact's row is zero on the other branches.
    for (int j = infos[i].parent; j != kNoDof; j = infos[j].parent)
      x(j) -= matrix_entry(world, articulation, i, j) * value;
  }
  for (int i = articulation.first_dof; i < end; ++i) {
    Real value = x(i) * matrix_entry(world, articulation, i, i);
    for (int j = infos[i].parent; j != kNoDof; j = infos[j].parent)
      value -= matrix_entry(world, articulation, i, j) * x(j);
    x(i) = value;
  }
}

}  // namespace KERNEL_NAMESPACE
