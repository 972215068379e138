// The terms of the solvers' cost formulas, in µs for one step of one world in a full pack.
//
// A formula ranks settings the same way on every machine, which a timing cannot. The weights are
// rounded fits to eight AVX2 lanes; docs/tuning.md has the method.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

// A solver that looks only for contacts about to touch finds at most four for each body.
inline Workload with_near_contacts_only(Workload load) {
  if (load.contacts > 4 * load.bodies) load.contacts = 4 * load.bodies;
  return load;
}

inline double collision_cost(const StepOptions& options, const Workload& load) {
  return (0.03 * load.bodies + 0.035 * load.contacts + load.mesh_work) / options.collide_every;
}

// Returns the cost of kinematics, the mass matrices and integration.
inline double dynamics_cost(const Workload& load) {
  return 0.04 * load.bodies + 0.03 * load.dofs + 0.002 * load.matrix_entries;
}

// The entries of the rows for drives, limits and friction, each of which spans its articulation.
inline double dof_row_entries(const JointOptions& joints, const Workload& load) {
  const bool kinds[] = {joints.limits, joints.friction, joints.velocity_limits, joints.drive_rows};
  double count = 0;
  for (const bool is_on : kinds) count += is_on ? 1 : 0;
  return count * load.matrix_entries;
}

inline double row_building_cost(const StepOptions& options, const Workload& load,
                                double per_contact) {
  return per_contact * load.contacts + 0.006 * load.link_entries +
         0.002 * dof_row_entries(options.joints, load) + 0.01 * load.eliminated_rows;
}

inline double iteration_cost(const StepOptions& options, const Workload& load, double per_contact) {
  return 0.002 + per_contact * load.contacts +
         0.0005 * (load.link_entries + dof_row_entries(options.joints, load)) +
         0.001 * load.bilateral_rows;
}

// Returns the cost of a whole step of a solver with penalty contacts, which does not iterate.
inline double explicit_step_cost(const StepOptions& options, const Workload& load) {
  return collision_cost(options, with_near_contacts_only(load)) + dynamics_cost(load);
}

}  // namespace KERNEL_NAMESPACE
