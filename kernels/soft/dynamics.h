// The mass matrix and the smooth forces of all the dofs, and the step that follows the solve.
//
// Our floating dofs move a body's centre of mass, and MuJoCo's move its frame's origin. The two
// accelerations differ by ω × (ω × r), which is the origin shift. The accelerations here leave it
// out, so that constraints and the integrator see what they see in MuJoCo.
#pragma once

#include "kernels/joints/predict.h"
#include "kernels/joints/transmission_rows.h"
#include "kernels/soft/system.h"

namespace KERNEL_NAMESPACE {

KERNEL_INLINE void store_vec3(Real* numbers, const Vec3& vector) {
  numbers[0] = vector.x;
  numbers[1] = vector.y;
  numbers[2] = vector.z;
}

// Returns the first of the body's six floating dofs, or kNoDof.
KERNEL_INLINE int floating_dof_of(const World& world, const SoftSystem& system, int body) {
  const BodyInfo& info = world.body_infos[body];
  if (info.role == Role::kFree) return system.first_dofs[body];
  return info.role == Role::kFloatingRoot ? info.first_dof : kNoDof;
}

KERNEL_INLINE bool has_child(const World& world, int body) {
  if (world.body_infos[body].role == Role::kFree) return false;
  for (int other = 0; other < world.body_count; ++other) {
    if (world.body_infos[other].parent == body) return true;
  }
  return false;
}

// From the body's origin to its centre of mass.
KERNEL_INLINE Vec3 centre_arm(const World& world, int body) {
  return world.frames[body].pose.axes * world.bodies[body].centre;
}

KERNEL_INLINE Matrix world_inertia(const World& world, int body) {
  const Matrix& axes = world.frames[body].pose.axes;
  return axes * world.bodies[body].inertia * transpose(axes);
}

// Calls visit(row, column, weights' product) for the entries of JᵀJ that the mass matrix has.
template <class Visit>
KERNEL_INLINE void for_each_coupling(const World& world, const JointRow& row, Visit visit) {
  for_each_entry(row, [&](int dof, const RowEntry& entry) {
    for (int above = dof; above != kNoDof; above = world.dof_infos[above].parent)
      visit(dof, above, entry.weight * entry_at(row, above).weight);
  });
}

KERNEL void add_free_body(const World& world, const SoftSystem& system, int body) {
  const int first = system.first_dofs[body];
  const Matrix inertia = world_inertia(world, body);
  const Velocity velocity = velocity_of(world, body);
  Wrench load = {gravity_on(world, body) * world.bodies[body].mass,
                 cross(inertia * velocity.angular, velocity.angular)};
  if (world.takes_wrenches)
    load = {load.force + world.applied_wrenches[body].force,
            load.torque + world.applied_wrenches[body].torque};
  store_vec3(system[kSmoothForces] + first, load.force);
  store_vec3(system[kSmoothForces] + first + 3, load.torque);
  store_vec3(system[kSpeeds] + first, velocity.linear);
  store_vec3(system[kSpeeds] + first + 3, velocity.angular);
  for (int i = 0; i < 3; ++i) {
    system.mass(first + i, first + i) = world.bodies[body].mass;
    for (int j = 0; j <= i; ++j) {
      system.mass(first + 3 + i, first + 3 + j) = component(inertia.column[j], i);
      system.mass.pattern.marks[system.mass.pattern.at(first + 3 + i, first + 3 + j)] = 1;
    }
  }
}

// Fills M and its factors, the speeds, and the forces of gravity, motion and applied wrenches. It
// also traces the transmissions.
KERNEL_APART void assemble_system(World& world, const SoftSystem& system) {
  const Pattern& pattern = system.mass.pattern;
  for (std::size_t entry = 0; entry < place_of(system.size, system.size); ++entry)
    pattern.marks[entry] = 0;
  for (int dof = 0; dof < system.size; ++dof)
    system[kDenseRow][dof] = system[kDampings][dof] = system[kOriginShifts][dof] = 0.0F;
  for (int number = 0; number < world.articulation_count; ++number) {
    const ArticulationInfo& articulation = world.articulations[number];
    assemble_dynamics(world, articulation, world.takes_wrenches ? world.applied_wrenches : nullptr);
    for (int dof = dofs_of(articulation).begin; dof < dofs_of(articulation).end; ++dof) {
      system[kSmoothForces][dof] = world.dof_speeds[dof];
      system[kSpeeds][dof] = world.dof_states[dof].speed;
      for (int above = dof; above != kNoDof; above = world.dof_infos[above].parent) {
        system.mass(dof, above) = matrix_entry(world, articulation, dof, above);
        pattern.marks[pattern.at(dof, above)] = 1;
      }
    }
    const Range transmissions = transmissions_of(articulation);
    for (int own = transmissions.begin; own < transmissions.end; ++own) {
      trace_transmission(world, number, own);
      const Real armature = world.transmissions[own].armature;
      if (!any(armature != 0.0F)) continue;
      for_each_coupling(world, world.transmission_rows[own].row, [&](int i, int j, Real product) {
        system.mass(i, j) += armature * product;
      });
    }
  }
  for (int body = 0; body < world.body_count; ++body) {
    if (world.body_infos[body].role == Role::kFree) add_free_body(world, system, body);
  }
  close_pattern(pattern);
  copy_matrix(system.mass, system.mass_factors);
  factor(system.mass_factors, system.mass);
}

KERNEL_INLINE void add_along(const JointRow& row, Real force, Real* forces) {
  for_each_entry(row, [&](int dof, const RowEntry& entry) { forces[dof] += entry.weight * force; });
}

// Every spring, damper and actuator acts explicitly. Each transmission keeps in `passive.inertia`
// the damping that `implicitfast` will take implicitly. A saturated actuator has none.
KERNEL void add_transmission_forces(World& world, const SoftSystem& system) {
  const float dt = world.options.dt;
  for (int number = 0; number < world.articulation_count; ++number) {
    const Range transmissions = transmissions_of(world.articulations[number]);
    for (int index = transmissions.begin; index < transmissions.end; ++index) {
      const Transmission& tendon = world.transmissions[index];
      TransmissionRow& row = world.transmission_rows[index];
      row.start_speed = joint_speed(row.row, system[kSpeeds]) + row.carried_speed;
      const Real stretch = row.length - clamp(row.length, tendon.rest_lower, tendon.rest_upper);
      const Real force = -tendon.stiffness * stretch - tendon.damping * row.start_speed;
      add_along(row.row, force, system[kSmoothForces]);
      row.passive.inertia = tendon.damping;
      for (int kind = 0; kind < kDofImpulseCount; ++kind)
        transmission_impulse(world, index, kind) = kind == kDriveImpulse ? force * dt : 0.0F;
    }
    const Range actuators = actuators_of(world.articulations[number]);
    for (int index = actuators.begin; index < actuators.end; ++index) {
      const Actuator& actuator = world.actuators[index];
      TransmissionRow& row = world.transmission_rows[world.actuator_transmissions[index]];
      const auto [unloaded, kp, kv] = actuator_law(world, index);
      const Real wanted = unloaded - actuator.gear * (kp * row.length + kv * row.start_speed);
      const Real force = clamp(wanted, actuator.force_lower, actuator.force_upper);
      add_along(row.row, force * actuator.gear, system[kSmoothForces]);
      row.passive.inertia += select(force == wanted, square(actuator.gear) * kv, 0.0F);
      actuator_impulse(world, index) = force * actuator.gear * dt;
    }
  }
}

// Adds the joints' and the transmissions' forces, and finds a₀.
KERNEL_APART void find_free_accelerations(World& world, const SoftSystem& system, bool is_fast) {
  Real* forces = system[kSmoothForces];
  for (int index = 0; index < world.dof_count; ++index) {
    const Dof& dof = world.dofs[index];
    const Real speed = world.dof_states[index].speed;
    const Real wanted = drive_demand(world, index) - dof.kd * speed;
    const Real drive = clamp(wanted, -dof.effort_limit, dof.effort_limit);
    forces[index] += undriven_force(world, index) + drive;
    system[kDampings][index] = dof.damping + 2.0F * dof.quadratic_damping * abs(speed) +
                               select(drive == wanted && Mask(is_fast), dof.kd, 0.0F);
  }
  add_transmission_forces(world, system);
  for (int body = 0; body < world.body_count; ++body) {
    const int first = floating_dof_of(world, system, body);
    if (first == kNoDof) continue;
    const Vec3& spin = world.states[body].angular_velocity;
    store_vec3(system[kOriginShifts] + first, cross(spin, cross(spin, centre_arm(world, body))));
  }
  multiply(system.mass, system[kOriginShifts], system[kSearch]);
  for (int dof = 0; dof < system.size; ++dof)
    system[kFreeAccelerations][dof] = forces[dof] = forces[dof] - system[kSearch][dof];
  solve_factored(system.mass_factors, system[kFreeAccelerations]);
}

}  // namespace KERNEL_NAMESPACE
