// A pack as a file: record_packs.cpp steps it here, and replay_packs.cpp on another processor.
//
// The second needs only the kernels, so it can be cross-compiled without any of our dependencies.
// Both machines must be 64-bit and little-endian.
#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>

#include "kernels/interface.h"

namespace steel_sweep {

// The topology buffer follows it in the file, then each mesh, the pack's state, then its bodies'
// states at the end.
struct RecordedPack {
  char label[64];
  kernels::KernelArgs args;  // Its pointers are those of the recording program.
  const std::byte* topology;
  std::size_t topology_bytes, mesh_count;
  int lanes, pair_capacity, steps;
};

inline const kernels::Backend& backend_of(const RecordedPack& pack) {
  return pack.lanes == 1 ? kernels::kScalarBackend : kernels::kFourLaneBackend;
}

using AlignedBytes = std::unique_ptr<std::byte, decltype(&std::free)>;

inline AlignedBytes aligned_zeros(std::size_t bytes) {
  void* memory = std::aligned_alloc(kernels::kAlignment, bytes);
  return {static_cast<std::byte*>(std::memset(memory, 0, bytes)), std::free};
}

}  // namespace steel_sweep
