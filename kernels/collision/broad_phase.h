// Finds the shape pairs whose bounds overlap in at least one lane, in O(n log n).
//
// Each pass builds a new BVH, a complete binary tree, by median splits. Bounds are kept per lane.
// Only the splits follow a single lane, and they cannot change which pairs are found.
#pragma once

#include "kernels/collision/pair_filter.h"
#include "kernels/convex/convex.h"
#include "kernels/world/world.h"

namespace KERNEL_NAMESPACE {

// The key sorts by body pair, then by shape pair. Shape A has the lower type, then the lower index.
KERNEL_INLINE Key pair_key(const World& world, int low, int high) {
  const bool swap = world.shape_infos[high].type < world.shape_infos[low].type;
  const auto first = static_cast<Key>(world.shape_infos[low].body + 1LL);
  const auto second = static_cast<Key>(world.shape_infos[high].body + 1LL);
  const Key bodies = first < second ? first << 16U | second : second << 16U | first;
  return bodies << 32U | static_cast<Key>(swap ? high : low) << 16U |
         static_cast<Key>(swap ? low : high);
}
KERNEL_INLINE Key body_pair_of(Key key) { return key >> 32U; }
KERNEL_INLINE Key shape_pair_of(Key key) { return key & 0xFFFFFFFFU; }
KERNEL_INLINE ShapePair shapes_of(Key key) {
  return {static_cast<int>(key >> 16U & 0xFFFFU), static_cast<int>(key & 0xFFFFU)};
}

KERNEL_INLINE bool has_mesh(const World& world, ShapePair pair) {
  return world.shape_infos[pair.a].type == ShapeType::kMesh ||
         world.shape_infos[pair.b].type == ShapeType::kMesh;
}

KERNEL_INLINE bool has_compound(const World& world, ShapePair pair) {
  return world.shape_infos[pair.a].is_in_compound + world.shape_infos[pair.b].is_in_compound > 0;
}

KERNEL_INLINE float time_between_passes(const World& world) {
  return static_cast<float>(world.options.collide_every) * world.options.dt;
}

constexpr float kStillReach = 0.02F;  // The share of its radius by which a still shape looks ahead.

// Returns twice the distance that a point at `arm` may move before the next collision pass, and a
// little more for a shape of that radius.
KERNEL Real look_ahead(const World& world, const Velocity& velocity, Real arm, Real radius) {
  const float time = time_between_passes(world);
  const Real speed = sqrt(length_squared(velocity.linear)) +
                     arm * sqrt(length_squared(velocity.angular)) +
                     time * sqrt(length_squared(world.parameters->gravity));
  return 2.0F * time * speed + kStillReach * radius;
}

// With their whole gaps, every shape of a compound would pair with every shape of its neighbour.
KERNEL_INLINE Real longest_gap_of(const World& world, int shape) {
  const ShapeInfo& info = world.shape_infos[shape];
  if (info.is_in_compound == 0) return world.reach;
  const Real radius = world.bodies[info.body].radius;
  return min(look_ahead(world, velocity_of(world, info.body), radius, radius), world.reach);
}

// Returns the shape's AABB, grown by its gap and margin, and by a little more so that rounding
// never loses a contact.
KERNEL Bounds bounds_of(ShapeType type, const Shape& shape, const Pose& pose, Real longest_gap) {
  constexpr float kSlack = 1e-5F;  // m
  const Real reach = min(shape.gap, longest_gap) + shape.widest_margin + kSlack;
  if (type == ShapeType::kPlane) return {splat(-kHuge), {kHuge, kHuge, reach}};
  Vec3 extent = splat(shape.size.x);
  if (type == ShapeType::kCapsule) extent += abs(pose.axes.column[2]) * shape.size.y;
  if (type > ShapeType::kCapsule) extent = abs(pose.axes) * half_extents(type, shape.size);
  extent += splat(reach);
  return {pose.origin - extent, pose.origin + extent};
}

// Returns the range of World::leaves under `node`, whose children are 2·node and 2·node + 1.
KERNEL_INLINE Range leaves_under(int node, int shape_count) {
  long long width = 1;
  while (2 * width <= node) width *= 2;
  const long long column = node - width;
  return {static_cast<int>(column * shape_count / width),
          static_cast<int>((column + 1) * shape_count / width)};
}

// Moves the leaves before `middle` to the low side.
KERNEL void split_along_longest_axis(World& world, Range range, int middle) {
  Bounds centres = empty_bounds();
  for (int leaf = range.begin; leaf < range.end; ++leaf) {
    const Vec3& centre = world.shape_poses[world.leaves[leaf].index].origin;
    centres = merge(centres, {centre, centre});
  }
  const Vec3 axis = largest_axis(centres.high - centres.low);
  for (int leaf = range.begin; leaf < range.end; ++leaf) {
    SortItem& item = world.leaves[leaf];
    item.key =
        float_key(first_lane(running(world), dot(world.shape_poses[item.index].origin, axis)));
  }
  partition_at(world.leaves, range, middle);
}

KERNEL_INLINE Bounds bounds_of_leaf(const World& world, int node) {
  const Range range = leaves_under(node, world.leaf_count);
  Bounds bounds = empty_bounds();
  for (int leaf = range.begin; leaf < range.end; ++leaf) {
    bounds = merge(bounds, world.shape_bounds[world.leaves[leaf].index]);
  }
  return bounds;
}

// One level of the tree holds the nodes from `width` to 2·width - 1.
KERNEL void build_tree(World& world) {
  const auto is_in_tree = [&](int shape) { return may_meet_any(world.shape_infos[shape]); };
  publish(world.leaf_count, compact(world.shape_count, is_in_tree, [&](int shape, int leaf) {
            world.leaves[leaf] = {0, shape};
          }));
  const int first_leaf = tree_node_count(world.leaf_count) / 2;
  for_each(world.shape_count, [&](int shape) {
    if (!is_in_tree(shape) && world.listed_pair_count == 0) return;

    world.shape_bounds[shape] = bounds_of(world.shape_infos[shape].type, world.shapes[shape],
                                          world.shape_poses[shape], longest_gap_of(world, shape));
  });
  for (int width = 1; width < first_leaf; width *= 2) {
    for_each(width, [&](int i) {
      const int node = width + i;
      split_along_longest_axis(world, leaves_under(node, world.leaf_count),
                               leaves_under(2 * node, world.leaf_count).end);
    });
  }
  for (int width = first_leaf; width > 0; width /= 2) {
    for_each(width, [&](int i) {
      const int node = width + i;
      const int left = 2 * node;
      world.node_bounds[node] = width == first_leaf
                                    ? bounds_of_leaf(world, node)
                                    : merge(world.node_bounds[left], world.node_bounds[left + 1]);
    });
  }
}

KERNEL_INLINE int listed_index(const World& world, int first, int second) {
  return find_pair(world.listed_pairs, world.listed_pair_count, first, second);
}

KERNEL_INLINE void add_pair(World& world, int low, int high) {
  const int index = take_ticket(world.pair_count);
  if (has_mesh(world, {low, high})) take_ticket(world.mesh_pair_count);
  if (index < world.pair_capacity) world.pairs[index] = {pair_key(world, low, high), 0};
}

// Pairs `shape` with the shapes of higher index in one leaf. World::pair_count keeps rising past
// the capacity, so that the caller learns how much room is needed.
KERNEL_INLINE void pair_with_leaf(World& world, int shape, Range range) {
  for (int leaf = range.begin; leaf < range.end; ++leaf) {
    const int other = world.leaves[leaf].index;
    if (other <= shape || !may_meet(world.shape_infos[shape], world.shape_infos[other])) continue;
    if (!any(running(world) && overlap(world.shape_bounds[shape], world.shape_bounds[other]))) {
      continue;
    }
    if (is_excluded(world.exclusions, world.exclusion_count, world.shape_infos[shape].body,
                    world.shape_infos[other].body))
      continue;
    if (listed_index(world, shape, other) == kNotListed) add_pair(world, shape, other);
  }
}

// Returns the number of nodes visited, which is the search's cost on any machine.
KERNEL int pair_with_tree(World& world, int shape) {
  const int first_leaf = tree_node_count(world.leaf_count) / 2;
  int nodes_visited = 0;
  // Depth first without a stack: climb after a right child, and go to the sibling after a left one.
  for (int node = 1; node != 0; ++nodes_visited) {
    if (any(running(world) && overlap(world.shape_bounds[shape], world.node_bounds[node]))) {
      if (node < first_leaf) {
        node *= 2;
        continue;
      }
      pair_with_leaf(world, shape, leaves_under(node, world.leaf_count));
    }
    while (node % 2 == 1) node /= 2;
    if (node != 0) ++node;
  }
  return nodes_visited;
}

KERNEL void find_pairs(World& world) {
  build_tree(world);
  publish(world.pair_count, 0);
  publish(world.mesh_pair_count, 0);
  // In this order the pairs come out nearly sorted.
  for_each(world.shape_count, [&](int shape) {
    if (may_meet_any(world.shape_infos[shape])) pair_with_tree(world, shape);
  });
  for_each(world.listed_pair_count, [&](int index) {
    const ListedPair& pair = world.listed_pairs[index];
    if (pair.collides != 0 &&
        any(running(world) && overlap(world.shape_bounds[pair.low], world.shape_bounds[pair.high])))
      add_pair(world, pair.low, pair.high);
  });
  if (world.pair_count <= world.pair_capacity) sort_together(world.pairs, world.pair_count);
}

}  // namespace KERNEL_NAMESPACE
