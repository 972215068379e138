// The CUDA back end as the library sees it: device memory, and one launch that steps many worlds.
// Each call returns nullptr, or CUDA's description of what went wrong.
#pragma once

#include "kernels/interface.h"

namespace steel_sweep::kernels::cuda {

using Failure = const char*;

struct DeviceInfo {
  char name[256];
  std::size_t free_bytes;
};

// `count` equal rows, each `bytes` long and its side's pitch apart.
struct Rows {
  std::size_t bytes, count, target_pitch, source_pitch;
};

Failure describe_device(DeviceInfo& info);
Failure allocate_zeroed(std::byte*& memory, std::size_t bytes);
Failure release(std::byte* memory);

// Either side may be on the host or the device.
Failure copy(void* target, const void* source, Rows rows);

// Backend::advance for `worlds` one-lane packs that lie end to end in `memory`, with the layout of
// kScalarBackend. Program::shapes must be on the device. Waits for the end, and gives the time
// between two of the device's own events.
Failure advance(const Program& program, const Layout& layout, PackMemory memory, int worlds,
                int last_step, float& milliseconds);

}  // namespace steel_sweep::kernels::cuda
