// The CUDA entry point: a team of threads steps each world through the scalar kernels.
#include <cuda_runtime.h>

#include <cstring>

#include "kernels/backends/cuda.h"
#include "kernels/solvers/advance.h"

namespace steel_sweep::kernels::cuda {
namespace {

constexpr int kWarpSize = 32;
constexpr int kResidentWarps = 16;  // For each multiprocessor; it caps a thread at 128 registers.

__global__ void __launch_bounds__(kWarpSize, kResidentWarps)
    advance_worlds(Program program, Layout layout, PackMemory memory, int worlds, int last_step) {
  extern __shared__ device::World views[];  // One for each team.
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.y + threadIdx.y;
  if (index >= static_cast<std::size_t>(worlds)) return;
  const PackMemory own = {memory.state + index * layout.state_bytes,
                          memory.scratch + index * layout.scratch_bytes};
  device::World& world = views[threadIdx.y];
  device::once([&] { world = device::open_world(program, layout, own); });
  device::advance_world(world, last_step);
}

Failure describe(cudaError_t error) {
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

struct Event {
  cudaEvent_t handle = nullptr;

  Failure record() {
    if (Failure failure = describe(cudaEventCreate(&handle))) return failure;
    return describe(cudaEventRecord(handle));
  }

  // A failure here can only repeat one that has been returned.
  ~Event() {
    if (handle != nullptr) cudaEventDestroy(handle);
  }
};

// A whole warp steps one world soonest. Once there are more worlds than the card has warps for,
// small teams do more, because few levels of a sweep have more than eight contacts.
int team_size_for(int worlds, int multiprocessors) {
  return worlds <= 2 * multiprocessors * kResidentWarps ? kWarpSize : 8;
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
                int last_step, float& milliseconds) {
  int multiprocessors = 0;
  const cudaError_t asked =
      cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  if (Failure failure = describe(asked)) return failure;
  const int size = team_size_for(worlds, multiprocessors);
  const int teams = kWarpSize / size;
  Event start;
  Event end;
  if (Failure failure = start.record()) return failure;
  advance_worlds<<<(worlds + teams - 1) / teams, dim3(size, teams),
                   teams * sizeof(device::World)>>>(program, layout, memory, worlds, last_step);
  if (Failure failure = describe(cudaGetLastError())) return failure;
  if (Failure failure = end.record()) return failure;
  if (Failure failure = describe(cudaDeviceSynchronize())) return failure;
  return describe(cudaEventElapsedTime(&milliseconds, start.handle, end.handle));
}

}  // namespace steel_sweep::kernels::cuda
