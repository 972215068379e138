// The inverse of an articulation's mass matrix, whose rows are the responses of its dofs' own rows.
//
// With H = LᵀDL, L·H⁻¹ = D⁻¹L⁻ᵀ is upper triangular. So for j ≤ i, over the ancestors k of i,
//   H⁻¹ᵢⱼ = δᵢⱼ/Dᵢ - Σ Lᵢₖ·H⁻¹ₖⱼ
#pragma once

#include "kernels/joints/dynamics.h"
#include "kernels/math/rows.h"

namespace KERNEL_NAMESPACE {

// Returns H⁻¹ times a unit impulse on the dof, from the first dof of its articulation on.
KERNEL_INLINE Real* response_of(const World& world, int dof) {
  return world.dof_responses + place_of(dof, world.widest_articulation);
}

KERNEL void invert_matrix(const World& world, const ArticulationInfo& articulation) {
  const int first = articulation.first_dof;
  const DofInfo* infos = world.dof_infos;
  for (int dof = first; dof < first + articulation.dof_count; ++dof) {
    const int own = dof - first;
    Real* row = response_of(world, dof);
    for (int column = 0; column < own; ++column) row[column] = 0.0F;
    RowSum sum(row, own);
    for (int above = infos[dof].parent; above != kNoDof; above = infos[above].parent)
      sum.add(response_of(world, above), -matrix_entry(world, articulation, dof, above));
    sum.finish();
    Real diagonal = matrix_entry(world, articulation, dof, dof);
    for (int above = infos[dof].parent; above != kNoDof; above = infos[above].parent)
      diagonal -= matrix_entry(world, articulation, dof, above) * row[above - first];
    row[own] = diagonal;
    for (int column = 0; column < own; ++column)
      response_of(world, first + column)[own] = row[column];
  }
}

}  // namespace KERNEL_NAMESPACE
