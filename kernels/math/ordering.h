// Sorting and searching, in place and without recursion.
#pragma once

#include "kernels/shared.h"

namespace steel_sweep::kernels {

// Shell sort is quick on short or nearly ordered lists.
template <class Item, class IsAfter>
SHARED_INLINE void shell_sort(Item* items, int count, IsAfter is_after) {
  int stride = 1;
  while (stride < count / 9) stride = 3 * stride + 1;
  for (; stride > 0; stride /= 3) {
    for (int next = stride; next < count; ++next) {
      const Item item = items[next];
      int hole = next;
      for (; hole >= stride && is_after(items[hole - stride], item); hole -= stride) {
        items[hole] = items[hole - stride];
      }
      items[hole] = item;
    }
  }
}

// The first index below `count` for which is_before(index) fails, or else `count`.
template <class IsBefore>
SHARED_INLINE int bisect(int count, IsBefore is_before) {
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = (low + high) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace steel_sweep::kernels
