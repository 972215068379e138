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

SHARED_INLINE bool may_meet_any(const ShapeInfo& shape) {
  return shape.group != 0 && (shape.contype != 0 || shape.conaffinity != 0);
}

constexpr int kNotListed = -1;

// Returns the index of two bodies or shapes among the sorted `pairs`, or kNotListed.
template <class AnyPair>
SHARED_INLINE int find_pair(const AnyPair* pairs, int count, int first, int second) {
  const int low = first < second ? first : second;
  const int high = first < second ? second : first;
  const int found = bisect(
      count, [&](int index) __attribute__((always_inline)) {
        return pairs[index].low < low || (pairs[index].low == low && pairs[index].high < high);
      });
  return found < count && pairs[found].low == low && pairs[found].high == high ? found : kNotListed;
}

SHARED_INLINE bool is_excluded(const ExcludedPair* exclusions, int count, int first, int second) {
  return find_pair(exclusions, count, first, second) != kNotListed;
}

}  // namespace steel_sweep::kernels
