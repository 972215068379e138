// Axis-aligned bounding boxes (AABBs).
#pragma once

#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

struct Bounds {
  Vec3 low, high;
};

KERNEL_INLINE Mask overlap(const Bounds& a, const Bounds& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

KERNEL_INLINE Bounds merge(const Bounds& a, const Bounds& b) {
  return {min(a.low, b.low), max(a.high, b.high)};
}

KERNEL_INLINE Bounds empty_bounds() { return {splat(kHuge), splat(-kHuge)}; }

}  // namespace KERNEL_NAMESPACE
