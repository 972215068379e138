// The equation of motion of a tree, H·q̈ + c = τ (Featherstone, Rigid Body Dynamics Algorithms):
// c by recursive Newton-Euler, H by composite rigid bodies, and H = LᵀDL, which has no entry
// between axes on different branches.
#pragma once

#include "kernels/joints/kinematics.h"

namespace KERNEL_NAMESPACE {

// What a wrench about `point` does along an axis.
KERNEL_INLINE Real along_dof(const World& world, int dof, const Vec3& force, const Vec3& torque,
                             const Vec3& point) {
  const DofFrame& frame = world.dof_frames[dof];
  if (world.dof_infos[dof].is_angular == 0) return dot(frame.direction, force);
  return dot(frame.direction, torque + cross(point - frame.point, force));
}

// F = m(a - g),   T = I·α + ω × I·ω
KERNEL_INLINE Subtree lone_link(const World& world, int body) {
  const Body& numbers = world.bodies[body];
  const Pose& pose = world.frames[body].pose;
  const Matrix inertia = pose.axes * numbers.inertia * transpose(pose.axes);
  const Vec3& spin = world.states[body].angular_velocity;
  const Velocity& acceleration = world.link_accelerations[body];
  return {numbers.mass, pose.origin, inertia,
          (acceleration.linear - world.parameters->gravity) * numbers.mass,
          inertia * acceleration.angular + cross(spin, inertia * spin)};
}

// About the common centre, I = I₁ + I₂ + (m₁m₂/m)·(|r|²·1 - r·rᵀ), with r between the two centres.
KERNEL_INLINE void absorb(Subtree& whole, const Subtree& part) {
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

// Row i of the tree's matrix, indexed by axis. Only entries of i's ancestors and i itself are used.
KERNEL_INLINE Real& matrix_entry(const World& world, const ArticulationInfo& articulation, int row,
                                 int column) {
  return world
      .matrices[articulation.first_entry + (row - articulation.first_dof) * articulation.dof_count +
                (column - articulation.first_dof)];
}

// Row i of H is the momentum of the subtree when axis i moves at unit speed, along each axis above.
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

// Between these steps a tree keeps its factors.
KERNEL_INLINE bool renews_matrices(const World& world) {
  return world.header->step % world.options.matrix_interval == 0;
}

// Fills the tree's matrix with H, and World::dof_speeds with -c. `applied` may be null.
KERNEL void assemble_dynamics(World& world, const ArticulationInfo& articulation,
                              const Wrench* applied) {
  const bool renews = renews_matrices(world);
  for_each_link(world, articulation, [&](int body) {
    Subtree& own = world.subtrees[body] = lone_link(world, body);
    if (applied == nullptr) return;
    own.force -= applied[body].force;
    own.torque -= applied[body].torque;
  });
  for (int i = articulation.link_count - 1; i >= 0; --i) {
    const int body = world.articulation_links[articulation.first_link + i];
    const BodyInfo& link = world.body_infos[body];
    const Subtree& subtree = world.subtrees[body];
    for (int dof = link.first_dof; dof < link.first_dof + link.dof_count; ++dof) {
      if (renews) fill_matrix_row(world, articulation, dof, subtree);
      world.dof_speeds[dof] = -along_dof(world, dof, subtree.force, subtree.torque, subtree.centre);
    }
    if (link.parent != kStaticBody) absorb(world.subtrees[link.parent], subtree);
  }
}

// In place: L below the diagonal, and 1/D on it.
KERNEL void factor_matrix(World& world, const ArticulationInfo& articulation) {
  const DofInfo* links = world.dof_infos;
  for (int k = articulation.first_dof + articulation.dof_count - 1; k >= articulation.first_dof;
       --k) {
    const Real inverse = 1.0F / matrix_entry(world, articulation, k, k);
    for (int i = links[k].parent; i != kNoDof; i = links[i].parent) {
      const Real factor = matrix_entry(world, articulation, k, i) * inverse;
      for (int j = i; j != kNoDof; j = links[j].parent)
        matrix_entry(world, articulation, i, j) -= factor * matrix_entry(world, articulation, k, j);
      matrix_entry(world, articulation, k, i) = factor;
    }
    matrix_entry(world, articulation, k, k) = inverse;
  }
}

// x ← H⁻¹x, where x(axis) is a reference to that axis's entry.
template <class Entry>
KERNEL_INLINE void solve_matrix(const World& world, const ArticulationInfo& articulation, Entry x) {
  const DofInfo* links = world.dof_infos;
  const int end = articulation.first_dof + articulation.dof_count;
  for (int i = end - 1; i >= articulation.first_dof; --i) {
    const Real value = x(i);
    if (!any(value != 0.0F)) continue;  // A contact's row is zero on the other branches.
    for (int j = links[i].parent; j != kNoDof; j = links[j].parent)
      x(j) -= matrix_entry(world, articulation, i, j) * value;
  }
  for (int i = articulation.first_dof; i < end; ++i) {
    Real value = x(i) * matrix_entry(world, articulation, i, i);
    for (int j = links[i].parent; j != kNoDof; j = links[j].parent)
      value -= matrix_entry(world, articulation, i, j) * x(j);
    x(i) = value;
  }
}

}  // namespace KERNEL_NAMESPACE
