// One lane: a single world on the CPU, or one GPU thread. Include lanes.h, not this.
#pragma once

namespace KERNEL_NAMESPACE {

using Real = float;
using Mask = bool;
using Precise = double;

KERNEL_INLINE Real select(Mask mask, Real yes, Real no) { return mask ? yes : no; }
KERNEL_INLINE bool any(Mask mask) { return mask; }
#if defined(__x86_64__) && !defined(__CUDACC__)
// These equal the portable forms below, for which GCC would emit a branch if one operand is a
// constant. Such branches are unpredictable in the solver's loop.
KERNEL_INLINE Real min(Real a, Real b) {
  asm("minss %1, %0" : "+x"(a) : "x"(b));
  return a;
}
KERNEL_INLINE Real max(Real a, Real b) {
  asm("maxss %1, %0" : "+x"(a) : "x"(b));
  return a;
}
#else
KERNEL_INLINE Real min(Real a, Real b) { return a < b ? a : b; }
KERNEL_INLINE Real max(Real a, Real b) { return a > b ? a : b; }
#endif
KERNEL_INLINE Real abs(Real value) { return __builtin_fabsf(value); }
KERNEL_INLINE Real sqrt(Real value) { return __builtin_sqrtf(value); }
KERNEL_INLINE Precise widen(Real value) { return static_cast<double>(value); }
KERNEL_INLINE Real narrow(Precise value) { return static_cast<float>(value); }
KERNEL_INLINE bool holds_in(Mask mask, int /*lane*/) { return mask; }
KERNEL_INLINE float in_lane(Real value, int /*lane*/) { return value; }
KERNEL_INLINE Real gather(const float* values, Real index) {
  return values[static_cast<int>(index)];
}
KERNEL_INLINE Mask only_lane(int /*lane*/) { return true; }
KERNEL_INLINE float first_lane(Mask /*among*/, Real value) { return value; }

}  // namespace KERNEL_NAMESPACE
