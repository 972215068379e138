// A range of a line's parameter, which half-spaces cut down.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

// It is empty if `high` is below `low`.
struct Interval {
  Real low, high;
};

// Keeps the part where start + t·slope ≥ 0.
KERNEL_INLINE void keep_where_positive(Interval& kept, Real start, Real slope, Mask lanes) {
  const Real zero = -start / slope;
  kept.low = select(lanes && slope > 0.0F, max(zero, kept.low), kept.low);
  kept.high = select(lanes && slope < 0.0F, min(zero, kept.high), kept.high);
  kept.high = select(lanes && slope == 0.0F && start < 0.0F, -1.0F, kept.high);
}

}  // namespace KERNEL_NAMESPACE
