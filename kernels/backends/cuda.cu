// The CUDA entry point: one thread steps one world through the scalar kernels.
#include <cuda_runtime.h>

#include <cstring>

#include "kernels/backends/cuda.h"
#include "kernels/solvers/advance.h"

namespace steel_sweep::kernels::cuda {
namespace {

constexpr int kWarpSize = 32;

__global__ void __launch_bounds__(kWarpSize)
    advance_worlds(Program program, Layout layout, PackMemory memory, int worlds, int last_step) {
  const std::size_t world = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (world >= static_cast<std::size_t>(worlds)) return;
  const PackMemory own = {memory.state + world * layout.state_bytes,
                          memory.scratch + world * layout.scratch_bytes};
  device::advance(program, layout, own, last_step);
}

Failure describe(cudaError_t error) {
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

// Threads of a warp wait for each other's branches and loads, so leave warps part empty for as
// long as every one of them can be resident at once.
int worlds_per_warp(int worlds, int multiprocessors) {
  constexpr int kResidentWarps = 8;
  int count = 1;
  while (count < kWarpSize && count * multiprocessors * kResidentWarps < worlds) count *= 2;
  return count;
}

}  // namespace

Failure describe_device(DeviceInfo& info) {
  cudaDeviceProp properties;
  if (Failure failure = describe(cudaGetDeviceProperties(&properties, 0))) return failure;
  std::memcpy(info.name, properties.name, sizeof info.name);
  std::size_t total_bytes = 0;
  return describe(cudaMemGetInfo(&info.free_bytes, &total_bytes));
}

Failure allocate_zeroed(std::byte*& memory, std::size_t bytes) {
  if (Failure failure = describe(cudaMalloc(&memory, bytes))) return failure;
  return describe(cudaMemset(memory, 0, bytes));
}

Failure release(std::byte* memory) { return describe(cudaFree(memory)); }

Failure copy(void* target, const void* source, Rows rows) {
  return describe(cudaMemcpy2D(target, rows.target_pitch, source, rows.source_pitch, rows.bytes,
                               rows.count, cudaMemcpyDefault));
}

Failure advance(const Program& program, const Layout& layout, PackMemory memory, int worlds,
                int last_step) {
  int multiprocessors = 0;
  const cudaError_t asked =
      cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  if (Failure failure = describe(asked)) return failure;
  const int threads = worlds_per_warp(worlds, multiprocessors);
  advance_worlds<<<(worlds + threads - 1) / threads, threads>>>(program, layout, memory, worlds,
                                                                last_step);
  if (Failure failure = describe(cudaGetLastError())) return failure;
  return describe(cudaDeviceSynchronize());
}

}  // namespace steel_sweep::kernels::cuda
