// A pack's memory: how it is laid out, and the typed view of it that every stage takes.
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

  // State, which lasts.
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

  // State of the monitor.
  WorldMonitor* monitor;
  BodyMonitor* body_monitors;
  Real* safe_depths;  // m. While its contacts are shallower, a shape's centre is clear of others.
  DofMonitor* dof_monitors;
  Tracker* trackers;

  // State of the trees. Joints, turns and accelerations are per body.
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

  // Scratch of the trees. A link's own entry in `velocities` stays zero.
  Subtree* subtrees;
  Coordinate* dof_coordinates;
  Real* dof_speeds;
  Real* moving_dof_speeds;
  Real* previous_dof_speeds;
  DofRows* dof_rows;
  BilateralRow* bilateral_rows;
  Elimination* eliminations;
  RowEntry* dof_entries;
  RowEntry* bilateral_entries;
  RowEntry* contact_entries;
  Real* joint_impulses;
  JointTrend* joint_trends;

  // Scratch, per body.
  BodyFrame* frames;
  Velocity* velocities;           // What the sweeps work on.
  Velocity* moving_velocities;    // What moves the bodies.
  Velocity* previous_velocities;  // For extrapolating.
  BodyState* start_states;
  Wrench* wrenches;
  Real* push_counts;
  Island* islands;
  Real* energy_gains;  // A team's; see add_to_energy_bound.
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
  int* order;  // Contact indices in sweep order.
  Anchor* anchors;
  NormalRow* normal_rows;
  FrictionRows* friction_rows;
  SpinRows* spin_rows;
  ImpulseTrend* trends;
  ContactOutcome* outcomes;

  int* body_pair_starts;       // The first contact of each body pair.
  ScheduledContact* schedule;  // See solve_order.h.
  int* group_ends;             // In `turns`.
  Levels levels;
  int pair_count, contact_count, body_pair_count;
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

// Each of a contact's three rows may span two trees.
KERNEL_INLINE int contact_row_width(const World& world) {
  return world.articulation_count > 1 ? 2 * world.widest_articulation : world.widest_articulation;
}

KERNEL_INLINE bool has_dof_rows(const JointOptions& options) {
  return options.drive_rows || options.limits || options.velocity_limits || options.friction;
}

KERNEL_INLINE int joint_impulse_count(const World& world) {
  return world.bilateral_count +
         (has_dof_rows(world.options.joints) ? kDofImpulseCount * world.dof_count : 0);
}
KERNEL_INLINE Real& bilateral_impulse(const World& world, int row) {
  KERNEL_ASSERT(row >= 0 && row < world.bilateral_count);
  return world.joint_impulses[row];
}
KERNEL_INLINE Real& dof_impulse(const World& world, int dof, int kind) {
  KERNEL_ASSERT(dof >= 0 && dof < world.dof_count && kind < kDofImpulseCount);
  return world.joint_impulses[world.bilateral_count + kDofImpulseCount * dof + kind];
}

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

  scratch(world.subtrees, links);
  scratch(world.dof_coordinates, world.options.maximal_coordinates ? dofs : 0);
  scratch(world.dof_speeds, dofs);
  scratch(world.moving_dof_speeds, dofs);
  scratch(world.previous_dof_speeds, momentum ? dofs : 0);
  scratch(world.dof_rows, dofs);
  scratch(world.bilateral_rows, world.bilateral_count);
  scratch(world.eliminations, world.bilateral_count > 0 ? world.articulation_count : 0);
  scratch(world.dof_entries, place_of(dofs, world.widest_articulation));
  scratch(world.bilateral_entries, place_of(world.bilateral_count, world.widest_articulation));
  scratch(world.contact_entries,
          place_of(world.pair_capacity, kMaxManifoldPoints * 3 * contact_row_width(world)));
  scratch(world.joint_impulses, joint_impulse_count(world));
  scratch(world.joint_trends, momentum ? joint_impulse_count(world) : 0);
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

// Calls state(id, array, length) for each lasting array and scratch(array, length) for the rest.
template <class StateVisitor, class ScratchVisitor>
KERNEL_INLINE void visit_arrays(World& world, StateVisitor state, ScratchVisitor scratch) {
  const StepOptions& options = world.options;
  const int contacts = world.pair_capacity * kMaxManifoldPoints;
  const bool is_steel = options.solver == 0;
  const int sleepers = options.contacts.sleeping ? world.body_count : 0;
  state(kHeader, world.header, 1);
  state(kParameters, world.parameters, 1);
  state(kCounters, world.counters, 1);
  state(kBodies, world.bodies, world.body_count);
  state(kShapes, world.shapes, world.shape_count);
  state(kStates, world.states, world.body_count);
  state(kDofStates, world.dof_states, world.dof_count);
  state(kSleep, world.sleep, sleepers);
  state(kTouchPairs, world.touch_pairs, world.pair_capacity);
  state(kTouches, world.touches, world.pair_capacity);
  state(kStartContacts, world.start_contacts, options.lists_contacts ? contacts : 0);
  state(kMotions, world.motions, world.body_count);
  state(kAnchorHistory, world.past_anchors, options.patch_friction ? contacts : 0);
  state(kWarmContacts, world.warm_contacts, options.warm_start ? contacts : 0);
  state(kHeldContacts, world.held_contacts, is_steel && options.collide_every == 1 ? 0 : contacts);

  scratch(world.frames, world.body_count);
  scratch(world.velocities, world.body_count);
  scratch(world.moving_velocities, world.body_count);
  scratch(world.previous_velocities, world.body_count);
  scratch(world.start_states, is_steel ? 0 : world.body_count);
  scratch(world.wrenches, is_steel ? 0 : world.body_count);
  scratch(world.push_counts, is_steel ? 0 : world.body_count);
  scratch(world.islands, sleepers);
  scratch(world.energy_gains, options.contacts.skips_open_rows ? world.body_count : 0);
  scratch(world.body_levels, world.body_count);
  scratch(world.shape_poses, world.shape_count);
  scratch(world.shape_bounds, world.shape_count);
  scratch(world.leaves, world.shape_count);
  scratch(world.node_bounds, tree_node_count(world.shape_count));
  scratch(world.pairs, world.pair_capacity);
  scratch(world.contacts, contacts);
  scratch(world.sorting, contacts);
  scratch(world.order, contacts);
  scratch(world.anchors, contacts);
  scratch(world.normal_rows, contacts);
  scratch(world.friction_rows, contacts);
  scratch(world.spin_rows, options.contacts.spin_friction ? contacts : 0);
  scratch(world.outcomes, contacts);
  scratch(world.trends, options.momentum ? contacts : 0);
  scratch(world.body_pair_starts, world.pair_capacity);
  scratch(world.schedule, contacts);
  scratch(world.group_ends, contacts);
  visit_articulation_arrays(world, state, scratch);
  visit_monitor_arrays(world, state);
}

KERNEL_INLINE World sized_world(const KernelArgs& args, int pair_capacity) {
  World world = {};
  static_cast<Topology&>(world) = args.topology;
  world.options = args.options;
  world.body_count = args.body_count;
  world.shape_count = args.shape_count;
  world.pair_capacity = pair_capacity;
  world.shape_infos = args.shapes;
  world.monitor_info = args.monitor;
  world.wide = args.wide;
  world.profile = args.profile;
  world.keeps_link_poses = args.keeps_link_poses;
  world.reach = kHuge;
  return world;
}

KERNEL_INLINE Segment append_segment(std::size_t& total, std::size_t bytes) {
  const Segment segment = {total, bytes};
  total += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  return segment;
}

// The lasting arrays lie in the order of StateArray, so that the library's are one stretch.
KERNEL Layout plan_memory(const KernelArgs& args, int pair_capacity) {
  World world = sized_world(args, pair_capacity);
  Layout layout = {};
  layout.pair_capacity = pair_capacity;
  Segment* next_scratch = layout.scratch;
  visit_arrays(
      world,
      [&](StateArray id, auto* array, int length) {
        KERNEL_ASSERT(length >= 0 && layout.state[id].bytes == 0);
        layout.state[id].bytes = sizeof *array * static_cast<std::size_t>(length);
      },
      [&](auto* array, auto length) {
        KERNEL_ASSERT(next_scratch < layout.scratch + kMaxScratchArrays);
        *next_scratch++ =
            append_segment(layout.scratch_bytes, sizeof *array * static_cast<std::size_t>(length));
      });
  for (Segment& segment : layout.state) segment = append_segment(layout.state_bytes, segment.bytes);
  return layout;
}

template <class Record>
KERNEL_INLINE void point_at(Record*& array, std::byte* memory, const Segment& segment) {
  KERNEL_ASSERT(segment.offset % kAlignment == 0 && segment.bytes % sizeof *array == 0);
  array = reinterpret_cast<Record*>(memory + segment.offset);
}

KERNEL_INLINE World open_world(const KernelArgs& args, const Layout& layout, PackMemory memory) {
  World world = sized_world(args, layout.pair_capacity);
  const Segment* next_scratch = layout.scratch;
  visit_arrays(
      world,
      [&](StateArray id, auto*& array, int) { point_at(array, memory.state, layout.state[id]); },
      [&](auto*& array, auto) { point_at(array, memory.scratch, *next_scratch++); });
  return world;
}

KERNEL_INLINE Mask running(const World& world) { return world.counters->running > 0.0F; }

KERNEL_INLINE bool skips_open_rows(const World& world) {
  return kSharesWork && world.options.contacts.skips_open_rows;
}

// An impulse Δλ on a row of speed u changes vᵀMv by Δλ·(2u + D·Δλ). A member of a team adds that
// up by the row's body, which no other member has at the time.
KERNEL_INLINE void add_to_energy_bound(World& world, int body, Real change) {
  if (!kSharesWork) world.far.energy_bound += max(0.0F, change);
  if (skips_open_rows(world)) world.energy_gains[body] += max(0.0F, change);
}

// A solver's own options, by their place in its SolverInfo.
KERNEL_INLINE Real own_number(const World& world, int option) {
  KERNEL_ASSERT(option >= 0 && option < kMaxOwnOptions);
  return world.parameters->own[option];
}
KERNEL_INLINE int own_count(const World& world, int option) { return world.options.own[option]; }

KERNEL_INLINE Velocity velocity_of(const World& world, int body) {
  if (body == kStaticBody) return {zero3(), zero3()};
  return {world.states[body].velocity, world.states[body].angular_velocity};
}

// Whether the body moves in joint space.
KERNEL_INLINE bool is_link(const World& world, int body) {
  return world.articulation_count > 0 && !world.options.maximal_coordinates &&
         body != kStaticBody && world.body_infos[body].articulation != kNoArticulation;
}

KERNEL_INLINE bool is_jointed(const World& world, const Contact& contact) {
  return is_link(world, contact.body_a) || is_link(world, contact.body_b);
}

// Whether the shape pair whose contacts begin at `first` has one in `slot`.
KERNEL_INLINE bool has_slot(const World& world, int first, int slot) {
  return first + slot < world.contact_count && world.contacts[first + slot].slot == slot;
}

}  // namespace KERNEL_NAMESPACE
