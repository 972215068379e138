// The number types that every kernel is written in: Real holds one number per world, Mask one
// truth value, and Precise one double.
//
// Each backend's source file picks the SIMD width with STEEL_SWEEP_LANES, and all kernel code goes
// in a namespace for that width. These rules make a world's bits independent of the width and of
// the other lanes:
//  - Only correctly rounded operations: + - * / and sqrt. No libm, and no fused multiply-add.
//  - A lane's choices are made with `select`, from that lane's numbers alone.
//  - `if (any(...))` may skip only work that every lane would discard.
#pragma once

#include "kernels/interface.h"

#ifndef STEEL_SWEEP_LANES
#define STEEL_SWEEP_LANES 1
#endif

#if defined(__CUDACC__)
#define KERNEL_NAMESPACE steel_sweep::kernels::device
// Inlined everywhere, the kernels would take nvcc several times as long to compile.
#define KERNEL __device__ __noinline__ inline
#define KERNEL_INLINE __device__ __forceinline__

#define KERNEL_APART __device__ __noinline__ inline
#else
#if defined(STEEL_SWEEP_CUDA_EMULATOR)
#define KERNEL_NAMESPACE steel_sweep::kernels::emulator
#elif STEEL_SWEEP_LANES == 16
#define KERNEL_NAMESPACE steel_sweep::kernels::lanes16
#elif STEEL_SWEEP_LANES == 8
#define KERNEL_NAMESPACE steel_sweep::kernels::lanes8
#elif STEEL_SWEEP_LANES == 4
#define KERNEL_NAMESPACE steel_sweep::kernels::lanes4
#else
#define KERNEL_NAMESPACE steel_sweep::kernels::lanes1
#endif
#define KERNEL inline
#define KERNEL_INLINE inline __attribute__((always_inline))

#define KERNEL_APART inline __attribute__((noinline))
#endif

// GCC unrolls nothing at -O2 unless it is told to.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define KERNEL_PRAGMA(words) _Pragma(#words)
#define KERNEL_UNROLL(count) KERNEL_PRAGMA(GCC unroll count)
#else
#define KERNEL_UNROLL(count)
#endif

#if STEEL_SWEEP_LANES > 1
#include "kernels/math/lanes_vector.h"
#else
#include "kernels/math/lanes_scalar.h"
#endif

namespace KERNEL_NAMESPACE {

constexpr float kHuge = 1e30F;  // Beyond any distance, yet safe to add to.

constexpr float kTiny = 1e-30F;  // Below any squared length, yet safe to divide by.

KERNEL_INLINE Real square(Real value) { return value * value; }
KERNEL_INLINE Real clamp(Real value, Real low, Real high) { return min(max(value, low), high); }
KERNEL_INLINE Real one_if(Mask mask) { return select(mask, 1.0F, 0.0F); }
KERNEL_INLINE Real to_real(int index) { return static_cast<float>(index); }

// `magnitude`, negated where `sign` is negative.
KERNEL_INLINE Real signed_like(Real magnitude, Real sign) {
  return select(sign < 0.0F, -magnitude, magnitude);
}

// Calls visit(value, lanes) once for each whole number that some of the lanes have.
template <class Visit>
KERNEL_INLINE void for_each_value(Mask lanes, Real values, Visit visit) {
  while (any(lanes)) {
    const float value = first_lane(lanes, values);
    const Mask here = lanes && values == value;
    visit(static_cast<int>(value), here);
    lanes = lanes && !here;
  }
}

}  // namespace KERNEL_NAMESPACE
