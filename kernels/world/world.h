// The typed view of a pack's memory that every stage takes. world/arrays.h gives the arrays' sizes.
#pragma once

#include "kernels/assert.h"
#include "kernels/team/team.h"
#include "kernels/world/records.h"

namespace KERNEL_NAMESPACE {

struct World : Topology {
  StepOptions options;
  int body_count, shape_count, pair_capacity;
  const ShapeInfo* shape_infos;
  MonitorInfo monitor_info;
  const Backend* wide;
  Profile* profile;
  bool keeps_link_poses;
  Real reach;  // m. Shapes farther apart get no contacts, whatever their gaps.
  FarPairs far;

  // State, which lasts from step to step.
  PackHeader* header;
  Parameters* parameters;
  Counters* counters;
  Body* bodies;
  Shape* shapes;
  BodyState* states;
  ShapePair* touch_pairs;
  Touch* touches;
  Motion* motions;
  PastAnchor* past_anchors;
  WarmContact* warm_contacts;
  Contact* held_contacts;
  StartContact* start_contacts;
  Sleep* sleep;
  Pair* listed_materials;
  Wrench* applied_wrenches;  // Empty unless Topology::takes_wrenches is set.

  // State of the monitor.
  WorldMonitor* monitor;
  BodyMonitor* body_monitors;
  Real* safe_depths;  // m. While its contacts are shallower, a shape's centre is clear of others.
  DofMonitor* dof_monitors;
  Tracker* trackers;

  // State of the articulations. Joints, ball rotations and accelerations are per body.
  Joint* joints;
  Dof* dofs;
  Control* controls;
  Mimic* mimics;
  Loop* loops;
  Quaternion* ball_rotations;
  DofState* dof_states;
  DofFrame* dof_frames;
  Velocity* link_accelerations;
  Real* matrices;
  Velocity* base_velocities;  // Of each kinematic body, in the step before.
  SpeedPeak* speed_peaks;

  // State and scratch of the soft constraint model. soft/system.h gives the order within them.
  SoftnessOf<Real>* softnesses;
  Real* inverse_weights;
  Real* warm_accelerations;
  BodyState* saved_states;

  // State and scratch of the tendons and actuators.
  Transmission* transmissions;
  TransmissionState* transmission_states;
  Element* elements;
  Actuator* actuators;
  Real* actuator_controls;
  Real* activations;
  TransmissionRow* transmission_rows;
  Real* transmission_entries;
  ImplicitForce* actuator_forces;

  // Scratch of the articulations. A link's entry in `velocities` stays zero.
  Subtree* subtrees;
  Coordinate* dof_coordinates;
  Real* dof_speeds;
  Real* moving_dof_speeds;
  Real* previous_dof_speeds;
  DofRows* dof_rows;
  BilateralRow* bilateral_rows;
  Elimination* eliminations;
  Real* dof_responses;
  Real* bilateral_entries;
  Real* contact_entries;
  Real* joint_impulses;
  JointTrend* joint_trends;

  // Scratch, per body.
  BodyFrame* frames;
  Velocity* velocities;           // What the iterations work on.
  Velocity* moving_velocities;    // What moves the bodies.
  Velocity* previous_velocities;  // For extrapolating.
  Wrench* wrenches;
  Real* push_counts;
  Island* islands;
  Real* energy_gains;  // Used by GPU teams; see add_to_energy_bound.
  Range* body_levels;

  // Scratch, per shape.
  Pose* shape_poses;
  Bounds* shape_bounds;
  SortItem* leaves;
  Bounds* node_bounds;

  // Scratch, per pair or contact. Contacts lie in the order of their keys.
  SortItem* pairs;
  Contact* contacts;
  SortItem* sorting;
  int* order;  // Contact indices in solve order.
  Anchor* anchors;
  NormalRow* normal_rows;
  FrictionRows* friction_rows;
  SpinRows* spin_rows;
  ImpulseTrend* trends;
  ContactOutcome* outcomes;

  int* body_pair_starts;       // The first contact of each body pair.
  ScheduledContact* schedule;  // See solve_order.h.
  int* group_ends;             // In `schedule`.
  alignas(void*) std::byte solver_arrays[8 * sizeof(void*)];  // See own_arrays.

  Levels levels;
  int leaf_count;  // The shapes in the broad phase's tree.
  int pair_count, mesh_pair_count, contact_count, body_pair_count;
  int jointed_count;  // The contacts that touch a link, which come first in `order`.
};

constexpr int kShapesPerLeaf = 8;

// Nodes of a complete binary tree whose leaves hold kShapesPerLeaf shapes or fewer; 0 is unused.
KERNEL_INLINE int tree_node_count(int shape_count) {
  int leaf_count = 1;
  while (leaf_count * kShapesPerLeaf < shape_count) leaf_count *= 2;
  return 2 * leaf_count;
}

// Where item `index` starts in an array with `width` entries for each.
KERNEL_INLINE std::size_t place_of(int index, int width) {
  return static_cast<std::size_t>(index) * static_cast<std::size_t>(width);
}

// The same for joint rows of that many dofs, which have a weight and a response for each.
KERNEL_INLINE std::size_t place_of_row(int index, int width) { return place_of(index, 2 * width); }

// A contact has a normal row and two for sliding, and may have three against spin.
KERNEL_INLINE int rows_per_contact(const World& world) {
  return world.options.contacts.spin_friction ? 6 : 3;
}

// Each of a contact's rows may span two articulations.
KERNEL_INLINE int contact_row_width(const World& world) {
  return world.articulation_count > 1 ? 2 * world.widest_articulation : world.widest_articulation;
}

KERNEL_INLINE bool has_dof_rows(const JointOptions& options) {
  return options.drive_rows || options.limits || options.velocity_limits || options.friction;
}

// World::joint_impulses has those of the bilateral rows, the actuators, the transmissions and the
// dofs.
KERNEL_INLINE int first_dof_impulse(const World& world) {
  return world.bilateral_count + world.actuator_count + kDofImpulseCount * world.transmission_count;
}
KERNEL_INLINE int joint_impulse_count(const World& world) {
  return first_dof_impulse(world) +
         (has_dof_rows(world.options.joints) ? kDofImpulseCount * world.dof_count : 0);
}
KERNEL_INLINE Real& actuator_impulse(const World& world, int actuator) {
  KERNEL_ASSERT(actuator >= 0 && actuator < world.actuator_count);
  return world.joint_impulses[world.bilateral_count + actuator];
}
// A transmission has the kinds of impulse that a dof has, with its spring and damper for the drive.
KERNEL_INLINE Real& transmission_impulse(const World& world, int transmission, int kind) {
  KERNEL_ASSERT(transmission >= 0 && transmission < world.transmission_count &&
                kind < kDofImpulseCount);
  return world.joint_impulses[world.bilateral_count + world.actuator_count +
                              kDofImpulseCount * transmission + kind];
}
KERNEL_INLINE Real& bilateral_impulse(const World& world, int row) {
  KERNEL_ASSERT(row >= 0 && row < world.bilateral_count);
  return world.joint_impulses[row];
}
KERNEL_INLINE Real& dof_impulse(const World& world, int dof, int kind) {
  KERNEL_ASSERT(dof >= 0 && dof < world.dof_count && kind < kDofImpulseCount);
  return world.joint_impulses[first_dof_impulse(world) + kDofImpulseCount * dof + kind];
}

// The dofs of the articulations, and six for each free body.
KERNEL_INLINE int all_dof_count(const World& world) {
  return world.dof_count + 6 * world.free_body_count;
}

KERNEL_INLINE int contact_capacity(const World& world) {
  return world.pair_capacity * kMaxManifoldPoints;
}

// The arrays that only the world's solver knows of. `Arrays` is that solver's struct of pointers.
template <class Arrays>
KERNEL_INLINE Arrays& own_arrays(World& world) {
  static_assert(sizeof(Arrays) <= sizeof world.solver_arrays);
  return *reinterpret_cast<Arrays*>(world.solver_arrays);
}

KERNEL_INLINE Mask running(const World& world) { return world.counters->running > 0.0F; }

KERNEL_INLINE bool skips_open_rows(const World& world) {
  return kSharesWork && world.options.contacts.skips_open_rows;
}

KERNEL_INLINE bool skips_far_links(const World& world) {
  return !kSharesWork && world.options.contacts.skips_far_pairs && world.articulation_count > 0;
}

// Call this whenever a contact may see new speeds of these dofs. See far_links.h.
KERNEL_INLINE void raise_speed_peaks(World& world, Range dofs) {
  if (!skips_far_links(world)) return;
  SpeedPeak* peaks = world.speed_peaks;
  const Real* speeds = world.dof_speeds;
  KERNEL_UNROLL(4)
  for (int dof = dofs.begin; dof < dofs.end; ++dof)
    peaks[dof].reached = max(abs(speeds[dof]), peaks[dof].reached);
}

// An impulse Δλ on a row of speed u changes vᵀMv by Δλ·(2u + D·Δλ). A GPU thread sums that change
// under the row's body, which no other thread of its team is using at the time.
KERNEL_INLINE void add_to_energy_bound(World& world, int body, Real change) {
  if (!kSharesWork) world.far.energy_bound += max(0.0F, change);
  if (skips_open_rows(world)) world.energy_gains[body] += max(0.0F, change);
}

// Returns a solver-specific option, by its index in SolverInfo::options.
KERNEL_INLINE Real own_number(const World& world, int option) {
  KERNEL_ASSERT(option >= 0 && option < kMaxOwnOptions);
  return world.parameters->own[option];
}
KERNEL_INLINE int own_count(const World& world, int option) { return world.options.own[option]; }

KERNEL_INLINE Velocity velocity_of(const World& world, int body) {
  if (body == kStaticBody) return {zero3(), zero3()};
  return {world.states[body].velocity, world.states[body].angular_velocity};
}

// Returns the velocity, at a point, that a body has from a kinematic body: itself, or one that it
// hangs from.
KERNEL_INLINE Velocity carried_velocity(const World& world, int body, const Vec3& point) {
  const int base = body == kStaticBody ? kStaticBody : world.body_infos[body].base;
  if (base == kStaticBody) return {zero3(), zero3()};
  const BodyState& state = world.states[base];
  return {state.velocity + cross(state.angular_velocity, point - state.position),
          state.angular_velocity};
}

// Returns the acceleration that gravity gives a body.
KERNEL_INLINE Vec3 gravity_on(const World& world, int body) {
  return world.parameters->gravity * (1.0F - world.bodies[body].gravity_compensation);
}

KERNEL_INLINE int articulation_of(const World& world, int body) {
  return body == kStaticBody ? kNoArticulation : world.body_infos[body].articulation;
}

// Whether the body moves in joint space.
KERNEL_INLINE bool is_link(const World& world, int body) {
  return world.articulation_count > 0 && !world.options.maximal_coordinates &&
         body != kStaticBody && world.body_infos[body].articulation != kNoArticulation;
}

// Whether nothing but dofs moves the body.
KERNEL_INLINE bool is_link_or_static(const World& world, int body) {
  return body == kStaticBody ||
         (is_link(world, body) && world.body_infos[body].base == kStaticBody);
}

KERNEL_INLINE bool is_jointed(const World& world, const Contact& contact) {
  return is_link(world, contact.body_a) || is_link(world, contact.body_b);
}

// Whether the shape pair whose contacts begin at `first` has one in `slot`.
KERNEL_INLINE bool has_slot(const World& world, int first, int slot) {
  return first + slot < world.contact_count && world.contacts[first + slot].slot == slot;
}

}  // namespace KERNEL_NAMESPACE
