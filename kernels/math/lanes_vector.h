// Four or eight lanes over GCC's vector extensions. Include lanes.h, not this.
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

struct Mask {
  Integers lanes;  // All ones or all zeros.
  Mask() = default;
  KERNEL_INLINE Mask(Integers values) : lanes(values) {}
  KERNEL_INLINE Mask(bool value) : lanes(Integers{} - static_cast<int>(value)) {}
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

KERNEL_INLINE Mask operator<(Real a, Real b) { return a.lanes < b.lanes; }
KERNEL_INLINE Mask operator<=(Real a, Real b) { return a.lanes <= b.lanes; }
KERNEL_INLINE Mask operator>(Real a, Real b) { return a.lanes > b.lanes; }
KERNEL_INLINE Mask operator>=(Real a, Real b) { return a.lanes >= b.lanes; }
KERNEL_INLINE Mask operator==(Real a, Real b) { return a.lanes == b.lanes; }
KERNEL_INLINE Mask operator!=(Real a, Real b) { return a.lanes != b.lanes; }

KERNEL_INLINE Mask operator&&(Mask a, Mask b) { return a.lanes & b.lanes; }
KERNEL_INLINE Mask operator||(Mask a, Mask b) { return a.lanes | b.lanes; }
KERNEL_INLINE Mask operator!(Mask a) { return ~a.lanes; }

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

KERNEL_INLINE Real select(Mask mask, Real yes, Real no) {
#if STEEL_SWEEP_LANES == 8
  return _mm256_blendv_ps(no.lanes, yes.lanes, from_bits(mask.lanes));
#else
  return from_bits((bits_of(yes) & mask.lanes) | (bits_of(no) & ~mask.lanes));
#endif
}

// x86's min and max are exactly `a < b ? a : b` and `a > b ? a : b`, NaNs and zeros included.
#if STEEL_SWEEP_LANES == 8
KERNEL_INLINE bool any(Mask mask) { return _mm256_movemask_ps(from_bits(mask.lanes)) != 0; }
KERNEL_INLINE Real sqrt(Real value) { return _mm256_sqrt_ps(value.lanes); }
KERNEL_INLINE Real min(Real a, Real b) { return _mm256_min_ps(a.lanes, b.lanes); }
KERNEL_INLINE Real max(Real a, Real b) { return _mm256_max_ps(a.lanes, b.lanes); }
#elif defined(__SSE2__)
KERNEL_INLINE bool any(Mask mask) { return _mm_movemask_ps(from_bits(mask.lanes)) != 0; }
KERNEL_INLINE Real sqrt(Real value) { return _mm_sqrt_ps(value.lanes); }
KERNEL_INLINE Real min(Real a, Real b) { return _mm_min_ps(a.lanes, b.lanes); }
KERNEL_INLINE Real max(Real a, Real b) { return _mm_max_ps(a.lanes, b.lanes); }
#else
KERNEL_INLINE bool any(Mask mask) {
  return (mask.lanes[0] | mask.lanes[1] | mask.lanes[2] | mask.lanes[3]) != 0;
}
KERNEL_INLINE Real sqrt(Real value) {
  for (int lane = 0; lane < kLanes; ++lane) value.lanes[lane] = __builtin_sqrtf(value.lanes[lane]);
  return value;
}
KERNEL_INLINE Real min(Real a, Real b) { return select(a < b, a, b); }
KERNEL_INLINE Real max(Real a, Real b) { return select(a > b, a, b); }
#endif

// One lane's value, for choices that change only how fast a result is found.
KERNEL_INLINE float first_lane(Mask among, Real value) {
  for (int lane = 0; lane < kLanes; ++lane) {
    if (among.lanes[lane] != 0) return value.lanes[lane];
  }
  return value.lanes[0];
}

}  // namespace KERNEL_NAMESPACE
