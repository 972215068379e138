// Translates between the library's runs and frames and the kernels' packs.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kernels/precise/lane.h"
#include "lib/sim/engine.h"
#include "lib/sim/topology.h"

namespace steel_sweep {

// What the lanes of a pack have in common.
class PackArgs {
 public:
  explicit PackArgs(const Run& run, bool is_monitored = true);

  // With its arrays here, or in a copy of `topology_buffer`.
  kernels::KernelArgs args(const std::byte* copy = nullptr) const;
  std::span<const std::byte> topology_buffer() const { return topology_buffer_.bytes(); }
  void list_contacts() { options_.lists_contacts = true; }

  // Equal for runs that can share a pack.
  std::string key() const;

 private:
  kernels::StepOptions options_;
  int body_count_;
  int shape_count_;
  TopologyBuffer topology_buffer_;
};

// An unused lane still needs sound numbers, so write it too, as not `running`.
void write_world(const Lane& lane, const WorldStart& start, bool running);
void write_states(const Lane& lane, const States& states);
void write_gaps(const Lane& lane, std::size_t shapes, double gap);
std::vector<StartContact> read_start_contacts(const Lane& lane);
void read_world(const Lane& lane, const Run& run, Frame& frame);

ControlTableView track_in(Arena& arena, const ControlTable& table);

struct PackBytes {
  double state, scratch;  // Of one lane.
};

// If each shape has three neighbours, which is as few as a resting scene has.
PackBytes pack_bytes(const Run& run);

// A capacity with some room to spare, so that a growing pile is moved only a few times.
inline int capacity_for(int pairs_needed) { return pairs_needed + pairs_needed / 4 + 1; }

}  // namespace steel_sweep
