// The equation of motion of a tree, H·q̈ + c = τ (Featherstone, Rigid Body Dynamics Algorithms):
// c by recursive Newton-Euler, H by composite rigid bodies, and H = LᵀDL, which has no entry
// between axes on different branches.
#pragma once

#include "kernels/joints/kinematics.h"

namespace KERNEL_NAMESPACE {

// What a wrench about `point` does along an axis.
KERNEL_INLINE Real along_axis(const World& world, int axis, const Vec3& force, const Vec3& torque,
                              const Vec3& point) {
  const AxisFrame& frame = world.axis_frames[axis];
  if (world.axis_links[axis].turns == 0) return dot(frame.direction, force);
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
KERNEL_INLINE Real& matrix_entry(const World& world, const TreeLink& tree, int row, int column) {
  return world.matrices[tree.first_entry + (row - tree.first_axis) * tree.axis_count +
                        (column - tree.first_axis)];
}

// Row i of H is the momentum of the subtree when axis i moves at unit speed, along each axis above.
KERNEL_INLINE void fill_matrix_row(World& world, const TreeLink& tree, int axis,
                                   const Subtree& moved) {
  const AxisFrame& frame = world.axis_frames[axis];
  const bool turns = world.axis_links[axis].turns != 0;
  const Vec3 linear =
      (turns ? cross(frame.direction, moved.centre - frame.point) : frame.direction) * moved.mass;
  const Vec3 angular = turns ? moved.inertia * frame.direction : zero3();
  for (int above = axis; above != kNoAxis; above = world.axis_links[above].parent)
    matrix_entry(world, tree, axis, above) =
        along_axis(world, above, linear, angular, moved.centre);
  matrix_entry(world, tree, axis, axis) += world.axes[axis].armature;
}

// Between these steps a tree keeps its factors.
KERNEL_INLINE bool renews_matrices(const World& world) {
  return world.header->step % world.options.matrix_interval == 0;
}

// Fills the tree's matrix with H, and World::axis_speeds with -c. `applied` may be null.
KERNEL void assemble_dynamics(World& world, const TreeLink& tree, const Wrench* applied) {
  const bool renews = renews_matrices(world);
  for_each_link(world, tree, [&](int body) {
    Subtree& own = world.subtrees[body] = lone_link(world, body);
    if (applied == nullptr) return;
    own.force -= applied[body].force;
    own.torque -= applied[body].torque;
  });
  for (int i = tree.link_count - 1; i >= 0; --i) {
    const int body = world.tree_members[tree.first_link + i];
    const BodyLink& link = world.body_links[body];
    const Subtree& subtree = world.subtrees[body];
    for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis) {
      if (renews) fill_matrix_row(world, tree, axis, subtree);
      world.axis_speeds[axis] =
          -along_axis(world, axis, subtree.force, subtree.torque, subtree.centre);
    }
    if (link.parent != kStaticBody) absorb(world.subtrees[link.parent], subtree);
  }
}

// In place: L below the diagonal, and 1/D on it.
KERNEL void factor_matrix(World& world, const TreeLink& tree) {
  const AxisLink* links = world.axis_links;
  for (int k = tree.first_axis + tree.axis_count - 1; k >= tree.first_axis; --k) {
    const Real inverse = 1.0F / matrix_entry(world, tree, k, k);
    for (int i = links[k].parent; i != kNoAxis; i = links[i].parent) {
      const Real factor = matrix_entry(world, tree, k, i) * inverse;
      for (int j = i; j != kNoAxis; j = links[j].parent)
        matrix_entry(world, tree, i, j) -= factor * matrix_entry(world, tree, k, j);
      matrix_entry(world, tree, k, i) = factor;
    }
    matrix_entry(world, tree, k, k) = inverse;
  }
}

// x ← H⁻¹x, where x(axis) is a reference to that axis's entry.
template <class Entry>
KERNEL_INLINE void solve_matrix(const World& world, const TreeLink& tree, Entry x) {
  const AxisLink* links = world.axis_links;
  const int end = tree.first_axis + tree.axis_count;
  for (int i = end - 1; i >= tree.first_axis; --i) {
    const Real value = x(i);
    if (!any(value != 0.0F)) continue;  // A contact's row is zero on the other branches.
    for (int j = links[i].parent; j != kNoAxis; j = links[j].parent)
      x(j) -= matrix_entry(world, tree, i, j) * value;
  }
  for (int i = tree.first_axis; i < end; ++i) {
    Real value = x(i) * matrix_entry(world, tree, i, i);
    for (int j = links[i].parent; j != kNoAxis; j = links[j].parent)
      value -= matrix_entry(world, tree, i, j) * x(j);
    x(i) = value;
  }
}

}  // namespace KERNEL_NAMESPACE
