// The CUDA entry point: a team of threads steps each world through the scalar kernels.
#include <cuda_runtime.h>

#include <cstring>

#include "kernels/backends/device_run.h"

namespace steel_sweep::kernels::cuda {

using View = KERNEL_NAMESPACE::World;

// One World view for each team of the block, unless a team is a single thread. 32 views would leave
// room in shared memory for only a few warps.
extern __shared__ View views[];
static_assert(kWarpSize / 2 * sizeof(View) <= 48 << 10, "more than every card gives a block");

namespace {

// Each solver has a kernel of its own, so that it pays for no other's stack and registers. Without
// __grid_constant__, every thread would copy the launch to its stack.
template <class Solver>
__global__ void __launch_bounds__(kWarpSize, kResidentWarps)
    advance_worlds(const __grid_constant__ Launch launch) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.y + threadIdx.y;
  if (index >= launch.controls.size()) return;
  View own;
  View& world = blockDim.x == 1 ? own : views[threadIdx.y];
  KERNEL_NAMESPACE::run_world<Solver>(launch, index, world);
  if (threadIdx.x == 0) atomicMax(launch.pairs_needed, world.header->pairs_needed);
}

using Kernel = void (*)(Launch);

template <class... Solver>
Kernel kernel_for(KERNEL_NAMESPACE::SolverList<Solver...> /*list*/, int solver) {
  const Kernel all[] = {advance_worlds<Solver>...};
  return all[solver];
}

Failure describe(cudaError_t error) {
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

// The driver sets a stack aside for every thread that the GPU can hold, which on a large one comes
// to gigabytes. It would do so at a kernel's first launch, when the worlds have taken the memory.
Failure reserve_stacks() {
  std::size_t deepest = 0;
  for (int solver = 0; kSolverInfos[solver] != nullptr; ++solver) {
    cudaFuncAttributes attributes;
    const Kernel kernel = kernel_for(KERNEL_NAMESPACE::Solvers(), solver);
    if (Failure failure = describe(cudaFuncGetAttributes(&attributes, kernel))) return failure;
    if (attributes.localSizeBytes > deepest) deepest = attributes.localSizeBytes;
  }
  return describe(cudaDeviceSetLimit(cudaLimitStackSize, deepest));
}

struct Event {
  cudaEvent_t handle = nullptr;

  Failure record() {
    if (Failure failure = describe(cudaEventCreate(&handle))) return failure;
    return describe(cudaEventRecord(handle));
  }

  // A failure here can only repeat a failure that has already been returned.
  ~Event() {
    if (handle != nullptr) cudaEventDestroy(handle);
  }
};

}  // namespace

Failure describe_device(DeviceInfo& info) {
  cudaDeviceProp properties;
  if (Failure failure = describe(cudaGetDeviceProperties(&properties, 0))) return failure;
  std::memcpy(info.name, properties.name, sizeof info.name);
  info.multiprocessors = properties.multiProcessorCount;
  if (Failure failure = reserve_stacks()) return failure;
  std::size_t total_bytes = 0;
  return describe(cudaMemGetInfo(&info.free_bytes, &total_bytes));
}

Failure allocate_zeroed(std::byte*& memory, std::size_t bytes) {
  void* address = nullptr;
  const cudaError_t error = cudaMalloc(&address, bytes);
  if (error != cudaSuccess) return error == cudaErrorMemoryAllocation ? nullptr : describe(error);
  memory = static_cast<std::byte*>(address);
  return describe(cudaMemset(memory, 0, bytes));
}

Failure release(std::byte* memory) { return describe(cudaFree(memory)); }

// cudaMemcpy2D limits the pitch, and one long row may exceed that limit.
Failure copy(void* target, const void* source, Rows rows) {
  if (rows.count == 1) return describe(cudaMemcpy(target, source, rows.bytes, cudaMemcpyDefault));
  return describe(cudaMemcpy2D(target, rows.target_pitch, source, rows.source_pitch, rows.bytes,
                               rows.count, cudaMemcpyDefault));
}

Failure advance(const Launch& launch, float& milliseconds) {
  const auto size = static_cast<unsigned>(launch.team_size);
  const unsigned teams = kWarpSize / size;
  const auto blocks = static_cast<unsigned>((launch.controls.size() + teams - 1) / teams);
  void* arguments[] = {const_cast<Launch*>(&launch)};
  Event start;
  Event end;
  if (Failure failure = start.record()) return failure;
  const cudaError_t launched = cudaLaunchKernel(
      kernel_for(KERNEL_NAMESPACE::Solvers(), launch.args.options.solver), dim3(blocks),
      dim3(size, teams), arguments, size == 1 ? 0 : teams * sizeof(View));
  if (Failure failure = describe(launched)) return failure;
  if (Failure failure = end.record()) return failure;
  if (Failure failure = describe(cudaDeviceSynchronize())) return failure;
  return describe(cudaEventElapsedTime(&milliseconds, start.handle, end.handle));
}

}  // namespace steel_sweep::kernels::cuda
