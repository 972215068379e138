// Four, eight or sixteen lanes over GCC's vector extensions. Include lanes.h, not this.
#pragma once

#if defined(__AVX__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace KERNEL_NAMESPACE {

constexpr int kLanes = STEEL_SWEEP_LANES;

using Floats = float __attribute__((vector_size(4 * kLanes)));
using Integers = int __attribute__((vector_size(4 * kLanes)));
using Doubles = double __attribute__((vector_size(8 * kLanes)));

// The constructors are implicit so that kernel code reads the same as with float and bool.
struct Real {
  Floats lanes;
  Real() = default;
  KERNEL_INLINE Real(Floats values) : lanes(values) {}
  KERNEL_INLINE Real(float value) : lanes(value - Floats{}) {}  // x - 0 keeps the sign of a zero.
};

struct Precise {
  Doubles lanes;
};

KERNEL_INLINE Real operator+(Real a, Real b) { return a.lanes + b.lanes; }
KERNEL_INLINE Real operator-(Real a, Real b) { return a.lanes - b.lanes; }
KERNEL_INLINE Real operator*(Real a, Real b) { return a.lanes * b.lanes; }
KERNEL_INLINE Real operator/(Real a, Real b) { return a.lanes / b.lanes; }
KERNEL_INLINE Real operator-(Real a) { return -a.lanes; }
KERNEL_INLINE void operator+=(Real& a, Real b) { a = a + b; }
KERNEL_INLINE void operator-=(Real& a, Real b) { a = a - b; }

KERNEL_INLINE Precise operator+(const Precise& a, const Precise& b) { return {a.lanes + b.lanes}; }
KERNEL_INLINE Precise operator-(const Precise& a, const Precise& b) { return {a.lanes - b.lanes}; }
KERNEL_INLINE Precise operator*(const Precise& a, const Precise& b) { return {a.lanes * b.lanes}; }
KERNEL_INLINE Precise widen(Real value) { return {__builtin_convertvector(value.lanes, Doubles)}; }
KERNEL_INLINE Real narrow(const Precise& value) {
  return __builtin_convertvector(value.lanes, Floats);
}

KERNEL_INLINE Integers bits_of(Real value) { return reinterpret_cast<Integers>(value.lanes); }
KERNEL_INLINE Floats from_bits(Integers bits) { return reinterpret_cast<Floats>(bits); }
KERNEL_INLINE Real abs(Real value) { return from_bits(bits_of(value) & 0x7FFFFFFF); }

}  // namespace KERNEL_NAMESPACE

#if STEEL_SWEEP_LANES == 16
#include "kernels/math/masks_avx512.h"
#else
#include "kernels/math/masks_vector.h"
#endif

namespace KERNEL_NAMESPACE {

KERNEL_INLINE float in_lane(Real value, int lane) { return value.lanes[lane]; }

// Returns the value at each lane's own index, which must be a whole number and in range.
KERNEL_INLINE Real gather(const float* values, Real index) {
  const Integers places = __builtin_convertvector(index.lanes, Integers);
#if STEEL_SWEEP_LANES == 16
  return _mm512_mask_i32gather_ps(Floats{}, kEveryLane, reinterpret_cast<__m512i>(places), values,
                                  4);
#elif STEEL_SWEEP_LANES == 8
  return _mm256_i32gather_ps(values, reinterpret_cast<__m256i>(places), 4);
#else
  return Floats{values[places[0]], values[places[1]], values[places[2]], values[places[3]]};
#endif
}

KERNEL_INLINE Mask only_lane(int lane) {
  Floats marks = {};
  marks[lane] = 1;
  return Real(marks) > 0.0F;
}

// Returns the value in the first lane of `among`. Use it only for choices that cannot change
// results.
KERNEL_INLINE float first_lane(Mask among, Real value) {
  for (int lane = 0; lane < kLanes; ++lane) {
    if (holds_in(among, lane)) return value.lanes[lane];
  }
  return value.lanes[0];
}

}  // namespace KERNEL_NAMESPACE
