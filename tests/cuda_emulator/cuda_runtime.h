// As much of CUDA's interface as the back end uses, so that a host compiler can build cuda.cu
// itself for the GPU in emulated_gpu.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.
#define __global__
#define __shared__
#define __grid_constant__
#define __launch_bounds__(...)

struct dim3 {
  constexpr dim3(unsigned first = 1, unsigned second = 1) : x(first), y(second) {}
  unsigned x, y;
};

extern dim3 threadIdx, blockIdx, blockDim;

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidValue,
  cudaErrorLaunchFailure
};
enum cudaMemcpyKind { cudaMemcpyDefault };
using cudaEvent_t = float*;

struct cudaDeviceProp {
  char name[256];
  int multiProcessorCount;
};

struct cudaFuncAttributes {
  std::size_t localSizeBytes;
};
enum cudaLimit { cudaLimitStackSize };

template <class Function>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Function* /*kernel*/) {
  attributes->localSizeBytes = 25000;
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, std::size_t value);
const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes);
cudaError_t cudaMalloc(void** address, std::size_t bytes);
cudaError_t cudaFree(void* address);
cudaError_t cudaMemset(void* address, int value, std::size_t bytes);
cudaError_t cudaMemcpy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2D(void* target, std::size_t target_pitch, const void* source,
                         std::size_t source_pitch, std::size_t bytes, std::size_t rows,
                         cudaMemcpyKind kind);
cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventRecord(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaDeviceSynchronize();

namespace emulator {

// A kernel launch. It is copied to the GPU's process as raw bytes.
struct Kernel {
  void (*call)(const Kernel& self);
  void (*function)();
  dim3 grid, block;
  alignas(std::max_align_t) std::byte argument[4096];
};

cudaError_t launch(Kernel& kernel);

// A barrier: waits for the other threads of `mask`, which must all reach the same source line.
// Returns the value of `brought` that the thread in `lane` of the warp passed.
std::uint32_t wait_at_barrier(unsigned mask, int line, std::uint32_t brought, unsigned lane);

inline unsigned own_lane() { return threadIdx.y * blockDim.x + threadIdx.x; }

template <class Number>
Number exchange(unsigned mask, int line, Number value, unsigned lane) {
  std::uint32_t bits = 0;
  static_assert(sizeof bits == sizeof value);
  std::memcpy(&bits, &value, sizeof bits);
  bits = wait_at_barrier(mask, line, bits, lane);
  std::memcpy(&value, &bits, sizeof bits);
  return value;
}

}  // namespace emulator

template <class Argument>
cudaError_t cudaLaunchKernel(void (*function)(Argument), dim3 grid, dim3 block, void** arguments,
                             std::size_t /*shared_bytes*/) {
  const auto call = [](const emulator::Kernel& self) {
    reinterpret_cast<void (*)(Argument)>(self.function)(
        *reinterpret_cast<const Argument*>(self.argument));
  };
  emulator::Kernel kernel = {call, reinterpret_cast<void (*)()>(function), grid, block, {}};
  static_assert(sizeof(Argument) <= sizeof kernel.argument);
  std::memcpy(kernel.argument, arguments[0], sizeof(Argument));
  return emulator::launch(kernel);
}

inline void __syncwarp(unsigned mask, int line = __builtin_LINE()) {
  emulator::wait_at_barrier(mask, line, 0, emulator::own_lane());
}

template <class Number>
Number __shfl_sync(unsigned mask, Number value, int rank, int width, int line = __builtin_LINE()) {
  const auto own = static_cast<int>(emulator::own_lane());
  return emulator::exchange(mask, line, value,
                            static_cast<unsigned>(own - own % width + rank % width));
}

template <class Number>
Number __shfl_up_sync(unsigned mask, Number value, int distance, int width,
                      int line = __builtin_LINE()) {
  const int rank = static_cast<int>(emulator::own_lane()) % width;
  return __shfl_sync(mask, value, rank < distance ? rank : rank - distance, width, line);
}

// Plain arithmetic is atomic here, because only one thread runs at a time.
inline int atomicAdd(int* counter, int amount) { return (*counter += amount) - amount; }
inline void atomicMax(int* largest, int value) { *largest = value > *largest ? value : *largest; }
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
