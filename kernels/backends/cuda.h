// The CUDA back end as the library sees it: device memory, and one launch that steps and measures
// many worlds. Each call returns nullptr, or CUDA's description of what went wrong.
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

// `count` equal rows, each `bytes` long and its side's pitch apart.
struct Rows {
  std::size_t bytes, count, target_pitch, source_pitch;
};

Failure describe_device(DeviceInfo& info);

// A full GPU is no failure: it leaves `memory` null.
Failure allocate_zeroed(std::byte*& memory, std::size_t bytes);
Failure release(std::byte* memory);

// Either side may be on the host or the device.
Failure copy(void* target, const void* source, Rows rows);

// Backend::advance for one-lane packs with the layout of kScalarBackend, which also steers them
// and, if they have a MetricsState each, measures them as they go. Every address is the device's.
struct Launch {
  KernelArgs args;
  Layout layout;
  PackMemory memory;  // The worlds lie end to end.
  int team_size;      // Threads for each world: a power of two, up to kWarpSize.
  double dt;          // s
  Cadence control_cadence;
  int first_step;  // Of the controls' cadence, at which the packs' own count began.
  int last_step;
  bool follows_tables;                    // False once the caller sets the controls itself.
  List<const ControlTableView> controls;  // For each world.
  List<const measure::MetricsState> metrics_states;  // For each world, or none.
  FrameRoom room;                                    // A row for each MetricsState.
  int* pairs_needed;  // Raised to the most that any world has needed.
};

// Waits for the end, and gives the time between two of the device's own events.
Failure advance(const Launch& launch, float& milliseconds);

}  // namespace steel_sweep::kernels::cuda
