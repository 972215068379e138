// Which shapes may ever be in contact.
#pragma once

#include "kernels/interface.h"
#include "kernels/math/ordering.h"

namespace steel_sweep::kernels {

SHARED_INLINE bool may_meet(const ShapeInfo& a, const ShapeInfo& b) {
  if (a.part == b.part || a.group == 0 || b.group == 0) return false;
  if ((a.contype & b.conaffinity) == 0 && (b.contype & a.conaffinity) == 0) return false;
  return a.group > 0 && b.group > 0 ? a.group == b.group : a.group != b.group;
}

// Whether two bodies are an excluded pair. `exclusions` must be sorted, as in Topology.
SHARED_INLINE bool is_excluded(const ExcludedPair* exclusions, int count, int first, int second) {
  const int low = first < second ? first : second;
  const int high = first < second ? second : first;
  const int found = bisect(
      count, [&](int index) __attribute__((always_inline)) {
        const ExcludedPair& pair = exclusions[index];
        return pair.low < low || (pair.low == low && pair.high < high);
      });
  return found < count && exclusions[found].low == low && exclusions[found].high == high;
}

}  // namespace steel_sweep::kernels
