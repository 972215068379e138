// The CUDA back end as lib/ sees it: device memory, and one launch that steps and measures many
// worlds. Each call returns nullptr, or CUDA's description of what went wrong.
#pragma once

#include "kernels/measure/metrics_state.h"
#include "kernels/precise/lane.h"

namespace steel_sweep::kernels::cuda {

using Failure = const char*;

constexpr int kWarpSize = 32;
constexpr int kResidentWarps = 16;  // For each multiprocessor; it caps a thread at 128 registers.

struct DeviceInfo {
  char name[256];
  int multiprocessors;
  std::size_t free_bytes;
};

// A strided copy of `count` rows of `bytes` each. A pitch is the bytes from one row to the next.
struct Rows {
  std::size_t bytes, count, target_pitch, source_pitch;
};

Failure describe_device(DeviceInfo& info);

// Running out of GPU memory is not a Failure: the call leaves `memory` null.
Failure allocate_zeroed(std::byte*& memory, std::size_t bytes);
Failure release(std::byte* memory);

// Either side may be on the host or the device.
Failure copy(void* target, const void* source, Rows rows);

// The arguments of a launch, which does Backend::advance for one-lane packs with the layout of
// kScalarBackend. A launch also applies the worlds' controls, and measures the worlds if each has a
// MetricsState. All pointers are device pointers.
struct Launch {
  KernelArgs args;
  Layout layout;
  PackMemory memory;  // The worlds lie end to end.
  int team_size;      // Threads for each world: a power of two, up to kWarpSize.
  double dt;          // s
  Cadence control_cadence;
  int first_step;  // The step of `control_cadence` at which the packs' step count was 0.
  int last_step;
  bool follows_tables;                    // False once the caller sets the controls itself.
  List<const ControlTableView> controls;  // For each world.
  List<const measure::MetricsState> metrics_states;  // For each world, or none.
  FrameRoom room;                                    // A row for each MetricsState.
  int* pairs_needed;  // Raised to the most shape pairs that any world has needed.
};

// Launches the kernel and waits for it to end. `milliseconds` is timed by CUDA events.
Failure advance(const Launch& launch, float& milliseconds);

}  // namespace steel_sweep::kernels::cuda
