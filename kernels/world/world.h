// A pack's memory: how it is laid out, and the typed view of it that every stage takes.
#pragma once

#include "kernels/team/team.h"
#include "kernels/world/records.h"

namespace KERNEL_NAMESPACE {

struct World {
  Schedule schedule;
  int body_count, shape_count, pair_capacity;
  const ShapeLink* links;

  // State, which lasts.
  PackHeader* header;
  Parameters* parameters;
  Tally* tally;
  Body* bodies;
  Shape* shapes;
  BodyState* states;
  ShapePair* touch_pairs;
  Touch* touches;
  Motion* motions;
  PastAnchor* past_anchors;
  WarmContact* warm_contacts;
  Contact* held_contacts;

  // Scratch, per body.
  BodyFrame* frames;
  Velocity* velocities;           // What the sweeps work on.
  Velocity* moving_velocities;    // What moves the bodies.
  Velocity* previous_velocities;  // Nesterov's record.
  int* body_levels;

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
  ImpulseTrend* trends;
  int* body_pair_starts;  // The first contact of each body pair.
  int* level_ends;        // In `order`; see sweep_order.h.
  int pair_count, contact_count, body_pair_count, level_count;
};

constexpr int kShapesPerLeaf = 8;

// Nodes of a complete binary tree whose leaves hold kShapesPerLeaf shapes or fewer; 0 is unused.
KERNEL_INLINE int tree_node_count(int shape_count) {
  int leaf_count = 1;
  while (leaf_count * kShapesPerLeaf < shape_count) leaf_count *= 2;
  return 2 * leaf_count;
}

// Calls state(id, array, length) for each lasting array and scratch(array, length) for the rest.
template <class StateVisitor, class ScratchVisitor>
KERNEL_INLINE void visit_arrays(World& world, StateVisitor state, ScratchVisitor scratch) {
  const Schedule& schedule = world.schedule;
  const int contacts = world.pair_capacity * kMaxManifoldPoints;
  state(kHeader, world.header, 1);
  state(kParameters, world.parameters, 1);
  state(kTally, world.tally, 1);
  state(kBodies, world.bodies, world.body_count);
  state(kShapes, world.shapes, world.shape_count);
  state(kStates, world.states, world.body_count);
  state(kTouchPairs, world.touch_pairs, world.pair_capacity);
  state(kTouches, world.touches, world.pair_capacity);
  state(kMotions, world.motions, world.body_count);
  state(kAnchorHistory, world.past_anchors, schedule.patch_friction ? contacts : 0);
  state(kWarmContacts, world.warm_contacts, schedule.warm_start ? contacts : 0);
  state(kHeldContacts, world.held_contacts, schedule.collide_every > 1 ? contacts : 0);

  scratch(world.frames, world.body_count);
  scratch(world.velocities, world.body_count);
  scratch(world.moving_velocities, world.body_count);
  scratch(world.previous_velocities, schedule.momentum ? world.body_count : 0);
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
  scratch(world.trends, schedule.momentum ? contacts : 0);
  scratch(world.body_pair_starts, world.pair_capacity);
  scratch(world.level_ends, contacts);
}

KERNEL_INLINE World sized_world(const Program& program, int pair_capacity) {
  World world = {};
  world.schedule = program.schedule;
  world.body_count = program.body_count;
  world.shape_count = program.shape_count;
  world.pair_capacity = pair_capacity;
  world.links = program.shapes;
  return world;
}

KERNEL_INLINE Segment append_segment(std::size_t& total, std::size_t item_bytes, int length) {
  const Segment segment = {total, item_bytes * static_cast<std::size_t>(length)};
  total += (segment.bytes + kAlignment - 1) / kAlignment * kAlignment;
  return segment;
}

KERNEL Layout plan_memory(const Program& program, int pair_capacity) {
  World world = sized_world(program, pair_capacity);
  Layout layout = {};
  layout.pair_capacity = pair_capacity;
  Segment* next_scratch = layout.scratch;
  visit_arrays(
      world,
      [&](StateArray id, auto* array, int length) {
        layout.state[id] = append_segment(layout.state_bytes, sizeof *array, length);
      },
      [&](auto* array, int length) {
        *next_scratch++ = append_segment(layout.scratch_bytes, sizeof *array, length);
      });
  return layout;
}

template <class Record>
KERNEL_INLINE void point_at(Record*& array, std::byte* memory, const Segment& segment) {
  array = reinterpret_cast<Record*>(memory + segment.offset);
}

KERNEL_INLINE World open_world(const Program& program, const Layout& layout, PackMemory memory) {
  World world = sized_world(program, layout.pair_capacity);
  const Segment* next_scratch = layout.scratch;
  visit_arrays(
      world,
      [&](StateArray id, auto*& array, int) { point_at(array, memory.state, layout.state[id]); },
      [&](auto*& array, int) { point_at(array, memory.scratch, *next_scratch++); });
  return world;
}

KERNEL_INLINE Mask running(const World& world) { return world.tally->running > 0.0F; }

// Whether the shape pair whose contacts begin at `first` has one in `slot`.
KERNEL_INLINE bool has_slot(const World& world, int first, int slot) {
  return first + slot < world.contact_count && world.contacts[first + slot].slot == slot;
}

}  // namespace KERNEL_NAMESPACE
