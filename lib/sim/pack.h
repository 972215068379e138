// Worlds that step together on the lanes of one CPU thread.
#pragma once

#include <array>

#include "lib/sim/batch.h"
#include "lib/sim/packing.h"

namespace steel_sweep {

// A zeroed block of memory, aligned to kernels::kAlignment.
class Buffer {
 public:
  explicit Buffer(std::size_t bytes = 0) : blocks_(bytes / kernels::kAlignment) {}
  std::byte* data() { return reinterpret_cast<std::byte*>(blocks_.data()); }
  const std::byte* data() const { return reinterpret_cast<const std::byte*>(blocks_.data()); }
  std::size_t size() const { return blocks_.size() * kernels::kAlignment; }

 private:
  struct alignas(kernels::kAlignment) Block {
    std::array<std::byte, kernels::kAlignment> bytes;
  };
  std::vector<Block> blocks_;
};

// What a thread needs only while it steps a pack.
struct Workspace {
  Buffer scratch{0};
  Buffer checkpoint{0};
  Frame frame;
};

class Pack {
 public:
  Pack(const kernels::Backend& backend, const kernels::KernelArgs& args,
       std::span<const WorldStart> worlds);

  Lane lane(std::size_t index) {
    return {state_.data(), &layout_, static_cast<std::size_t>(backend_->lanes), index};
  }
  std::size_t bytes() const { return state_.size(); }
  const WorldConfig& config(std::size_t index) const { return *configs_[index]; }

  // Brings the state into the cache in one sweep, which costs less than a step's scattered misses.
  void prefetch();

  // These are the functions of a Batch, by lane.
  void read(std::size_t index, Frame& frame) { read_world(lane(index), config(index), frame); }
  void set_controls(std::span<const Control> controls);
  void reset(const kernels::KernelArgs& args, Workspace& workspace, std::size_t index,
             const State& state);
  void set_parameters(std::size_t index, std::shared_ptr<const Model> model);

  // Takes a MetricsState for each world, which `advance` then judges. The pack must have a monitor.
  void take_metrics_states(List<const measure::MetricsState> metrics_states) {
    metrics_states_ = metrics_states;
  }

  void advance(const kernels::KernelArgs& args, Workspace& workspace, int last_step);

 private:
  const kernels::PackHeader& header() { return header_of(lane(0)); }
  std::byte* scratch_in(Buffer& buffer) const;
  bool is_wanted() const;
  void judge(Frame& frame);

  // These stop early after a step for which the monitor wants the judge.

  void skip_to(const kernels::KernelArgs& args, Workspace& workspace, int last_step);
  void steer_to(const kernels::KernelArgs& args, Buffer& scratch, int last_step);
  void step_to(const kernels::KernelArgs& args, Buffer& scratch, int last_step);

  static void copy_state(const Buffer& source, Buffer& target, const kernels::Layout& layout);
  void move_to(const kernels::Layout& layout);

  const kernels::Backend* backend_;
  kernels::Layout layout_;
  Buffer state_;
  int first_step_;
  std::vector<std::shared_ptr<const WorldConfig>> configs_;  // One for each lane in use.
  std::vector<ControlTableView> tables_;  // One for each lane in use, or empty if none varies.
  List<const measure::MetricsState> metrics_states_;

  // The present chunk of steps in skip_to.
  struct Chunk {
    int end = 0;             // The step at which the chunk ends.
    bool skips = false;      // The chunk skips far pairs, so the workspace has a checkpoint.
    kernels::Layout layout;  // The checkpoint's layout.
    int backoff = 0;         // Chunks to go before far pairs are skipped again.
    int next_backoff = 0;
    int to_count = 0;  // Chunks to go in which the rows of far pairs are counted.
  } chunk_{};
};

// Returns a pack of one lane that has placed the world's links and found its first contacts. A
// reset copies it, so that the world goes on exactly as one that starts alone.
Pack started_pack(const kernels::KernelArgs& args, const WorldStart& start);

}  // namespace steel_sweep
