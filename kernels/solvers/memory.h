// Lays out a pack's memory for its solver, and opens a view of it.
#pragma once

#include "kernels/solvers/registry.h"

namespace KERNEL_NAMESPACE {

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

template <class StateVisitor, class ScratchVisitor>
KERNEL_INLINE void visit_arrays(World& world, StateVisitor state, ScratchVisitor scratch) {
  visit_common_arrays(world, state, scratch);
  Solvers::visit_arrays(world, scratch);
}

// State arrays lie in the order of StateArray, so that the ones that lib/ uses are contiguous.
KERNEL Layout plan_memory(const KernelArgs& args, int pair_capacity) {
  World world = sized_world(args, pair_capacity);
  Layout layout = {};
  layout.pair_capacity = pair_capacity;
  visit_arrays(
      world,
      [&](StateArray id, auto* array, int length) {
        KERNEL_ASSERT(length >= 0 && layout.state[id].bytes == 0);
        layout.state[id].bytes = sizeof *array * static_cast<std::size_t>(length);
      },
      [&](auto* array, auto length) {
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
  std::size_t scratch_bytes = 0;
  visit_arrays(
      world,
      [&](StateArray id, auto*& array, int) { point_at(array, memory.state, layout.state[id]); },
      [&](auto*& array, auto length) {
        point_at(array, memory.scratch,
                 append_segment(scratch_bytes, sizeof *array * static_cast<std::size_t>(length)));
      });
  KERNEL_ASSERT(scratch_bytes <= layout.scratch_bytes);
  return world;
}

}  // namespace KERNEL_NAMESPACE
