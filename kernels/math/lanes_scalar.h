// One lane: a lone world on the CPU, or one GPU thread. Include lanes.h, not this.
#pragma once

namespace KERNEL_NAMESPACE {

using Real = float;
using Mask = bool;
using Precise = double;

KERNEL_INLINE Real select(Mask mask, Real yes, Real no) { return mask ? yes : no; }
KERNEL_INLINE bool any(Mask mask) { return mask; }
KERNEL_INLINE Real min(Real a, Real b) { return a < b ? a : b; }
KERNEL_INLINE Real max(Real a, Real b) { return a > b ? a : b; }
KERNEL_INLINE Real abs(Real value) { return __builtin_fabsf(value); }
KERNEL_INLINE Real sqrt(Real value) { return __builtin_sqrtf(value); }
KERNEL_INLINE Precise widen(Real value) { return static_cast<double>(value); }
KERNEL_INLINE Real narrow(Precise value) { return static_cast<float>(value); }
KERNEL_INLINE float first_lane(Mask /*among*/, Real value) { return value; }

}  // namespace KERNEL_NAMESPACE
