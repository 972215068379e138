// The lengths of a pack's arrays.
//
// Each function calls state(id, array, length) for the arrays that last from step to step, and
// scratch(array, length) for the rest. solvers/memory.h uses them to plan memory and to point at
// it.
#pragma once

#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

template <class StateVisitor, class ScratchVisitor>
KERNEL_INLINE void visit_articulation_arrays(World& world, StateVisitor state,
                                             ScratchVisitor scratch) {
  const int links = world.articulation_count > 0 ? world.body_count : 0;
  const int dofs = world.dof_count;
  const bool momentum = world.options.momentum;
  state(kJoints, world.joints, links);
  state(kDofs, world.dofs, dofs);
  state(kControls, world.controls, dofs);
  state(kMimics, world.mimics, world.mimic_count);
  state(kLoops, world.loops, world.loop_count);
  state(kBallRotations, world.ball_rotations, links);
  state(kDofFrames, world.dof_frames, dofs);
  state(kLinkAccelerations, world.link_accelerations, links);
  state(kMatrices, world.matrices, world.matrix_entries);
  state(kBaseVelocities, world.base_velocities, world.has_kinematic_parent ? links : 0);

  state(kSpeedPeaks, world.speed_peaks, world.options.contacts.samples_rows ? dofs : 0);

  scratch(world.subtrees, links);
  scratch(world.dof_coordinates, world.options.maximal_coordinates ? dofs : 0);
  scratch(world.dof_speeds, dofs);
  scratch(world.moving_dof_speeds, dofs);
  scratch(world.previous_dof_speeds, momentum ? dofs : 0);
  scratch(world.dof_rows, dofs);
  scratch(world.bilateral_rows, world.bilateral_count);
  scratch(world.eliminations, world.bilateral_count > 0 ? world.articulation_count : 0);
  scratch(world.dof_responses, place_of(dofs, world.widest_articulation));
  scratch(world.bilateral_entries, place_of_row(world.bilateral_count, world.widest_articulation));
  scratch(world.contact_entries,
          place_of_row(world.pair_capacity,
                       kMaxManifoldPoints * rows_per_contact(world) * contact_row_width(world)));
  scratch(world.joint_impulses, joint_impulse_count(world));
  scratch(world.joint_trends, momentum ? joint_impulse_count(world) : 0);
}

template <class StateVisitor, class ScratchVisitor>
KERNEL_INLINE void visit_transmission_arrays(World& world, StateVisitor state,
                                             ScratchVisitor scratch) {
  state(kTransmissions, world.transmissions, world.transmission_count);
  state(kTransmissionStates, world.transmission_states, world.transmission_count);
  state(kElements, world.elements, world.element_count);
  state(kActuators, world.actuators, world.actuator_count);
  state(kActuatorControls, world.actuator_controls, world.actuator_count);
  state(kActivations, world.activations, world.actuator_count);

  scratch(world.transmission_rows, world.transmission_count);
  scratch(world.transmission_entries,
          place_of_row(world.transmission_count, world.widest_articulation));
  scratch(world.actuator_forces, world.actuator_count);
}

template <class StateVisitor>
KERNEL_INLINE void visit_monitor_arrays(World& world, StateVisitor state) {
  const int is_on = world.monitor_info.is_on;
  state(kWorldMonitor, world.monitor, is_on);
  state(kBodyMonitors, world.body_monitors, is_on * world.body_count);
  state(kSafeDepths, world.safe_depths, is_on * world.shape_count);
  state(kDofMonitors, world.dof_monitors, is_on * world.dof_count);
  state(kTrackers, world.trackers, world.monitor_info.tracker_count);
}

template <class StateVisitor>
KERNEL_INLINE void visit_soft_model_arrays(World& world, StateVisitor state) {
  const int is_on = world.options.has_soft_model ? 1 : 0;
  const int coordinates = world.dof_count + world.transmission_count;
  state(kSoftnesses, world.softnesses,
        is_on * (world.shape_count + world.listed_pair_count + world.mimic_count +
                 world.loop_count + 2 * coordinates));
  state(kInverseWeights, world.inverse_weights, is_on * (2 * world.body_count + coordinates + 1));
  state(kWarmAccelerations, world.warm_accelerations, is_on * all_dof_count(world));
}

// Visits the arrays that every solver has: the model, the state and collision.
template <class StateVisitor, class ScratchVisitor>
KERNEL_INLINE void visit_common_arrays(World& world, StateVisitor state, ScratchVisitor scratch) {
  const StepOptions& options = world.options;
  const int contacts = contact_capacity(world);
  const bool holds_contacts = options.holds_contacts || options.collide_every > 1;

  state(kHeader, world.header, 1);
  state(kParameters, world.parameters, 1);
  state(kCounters, world.counters, 1);
  state(kBodies, world.bodies, world.body_count);
  state(kShapes, world.shapes, world.shape_count);
  state(kPairs, world.listed_materials, world.listed_pair_count);
  state(kAppliedWrenches, world.applied_wrenches, world.takes_wrenches ? world.body_count : 0);
  state(kStates, world.states, world.body_count);
  state(kDofStates, world.dof_states, world.dof_count);
  state(kSleep, world.sleep, options.contacts.sleeping ? world.body_count : 0);
  state(kTouchPairs, world.touch_pairs, world.pair_capacity);
  state(kTouches, world.touches, world.pair_capacity);
  state(kStartContacts, world.start_contacts, options.lists_contacts ? contacts : 0);
  state(kMotions, world.motions, world.body_count);
  state(kAnchorHistory, world.past_anchors, options.patch_friction ? contacts : 0);
  state(kWarmContacts, world.warm_contacts, options.warm_start ? contacts : 0);
  state(kHeldContacts, world.held_contacts, holds_contacts ? contacts : 0);

  scratch(world.frames, world.body_count);
  scratch(world.velocities, world.body_count);
  scratch(world.moving_velocities, world.body_count);
  scratch(world.body_levels, world.body_count);
  scratch(world.shape_poses, world.shape_count);
  scratch(world.shape_bounds, world.shape_count);
  scratch(world.leaves, world.shape_count);
  scratch(world.node_bounds, tree_node_count(world.shape_count));
  scratch(world.pairs, world.pair_capacity);
  scratch(world.contacts, contacts);
  scratch(world.sorting, contacts);
  scratch(world.order, contacts);
  scratch(world.outcomes, contacts);
  scratch(world.body_pair_starts, world.pair_capacity);
  scratch(world.schedule, contacts);
  scratch(world.group_ends, contacts);
  visit_articulation_arrays(world, state, scratch);
  visit_transmission_arrays(world, state, scratch);
  visit_monitor_arrays(world, state);
  visit_soft_model_arrays(world, state);
}

// Visits the arrays of a solver that uses the stages of kernels/constraints.
template <class ScratchVisitor>
KERNEL_INLINE void visit_row_arrays(World& world, ScratchVisitor scratch) {
  const ContactOptions& options = world.options.contacts;
  const int contacts = contact_capacity(world);
  scratch(world.previous_velocities, world.body_count);
  scratch(world.islands, options.sleeping ? world.body_count : 0);
  scratch(world.energy_gains, options.skips_open_rows ? world.body_count : 0);
  scratch(world.anchors, contacts);
  scratch(world.normal_rows, contacts);
  scratch(world.friction_rows, contacts);
  scratch(world.spin_rows, options.spin_friction ? contacts : 0);
  scratch(world.trends, world.options.momentum ? contacts : 0);
}

// Visits the arrays of a solver that uses the stages of kernels/forces.
template <class ScratchVisitor>
KERNEL_INLINE void visit_wrench_arrays(World& world, ScratchVisitor scratch) {
  scratch(world.wrenches, world.body_count);
  scratch(world.push_counts, world.body_count);
}

}  // namespace KERNEL_NAMESPACE
