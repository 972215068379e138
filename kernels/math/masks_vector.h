// Masks that are vectors, and what depends on the instruction set. Include lanes.h, not this.
#pragma once

namespace KERNEL_NAMESPACE {

struct Mask {
  Integers lanes;  // All ones or all zeros.
  Mask() = default;
  KERNEL_INLINE Mask(Integers values) : lanes(values) {}
  KERNEL_INLINE Mask(bool value) : lanes(Integers{} - static_cast<int>(value)) {}
};

KERNEL_INLINE Mask operator<(Real a, Real b) { return a.lanes < b.lanes; }
KERNEL_INLINE Mask operator<=(Real a, Real b) { return a.lanes <= b.lanes; }
KERNEL_INLINE Mask operator>(Real a, Real b) { return a.lanes > b.lanes; }
KERNEL_INLINE Mask operator>=(Real a, Real b) { return a.lanes >= b.lanes; }
KERNEL_INLINE Mask operator==(Real a, Real b) { return a.lanes == b.lanes; }
KERNEL_INLINE Mask operator!=(Real a, Real b) { return a.lanes != b.lanes; }

KERNEL_INLINE Mask operator&&(Mask a, Mask b) { return a.lanes & b.lanes; }
KERNEL_INLINE Mask operator||(Mask a, Mask b) { return a.lanes | b.lanes; }
KERNEL_INLINE Mask operator!(Mask a) { return ~a.lanes; }

KERNEL_INLINE bool holds_in(Mask mask, int lane) { return mask.lanes[lane] != 0; }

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

}  // namespace KERNEL_NAMESPACE
