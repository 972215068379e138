// Sorting, searching and hashing of integer keys, which all lanes share.
#pragma once

#include <cstdint>

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

using Key = std::uint64_t;

struct SortItem {
  Key key;
  int index;
};

// Shell sort: in place, without recursion, and quick on the short, nearly ordered lists of a step.
KERNEL void sort(SortItem* items, int count) {
  int stride = 1;
  while (stride < count / 9) stride = 3 * stride + 1;
  for (; stride > 0; stride /= 3) {
    for (int next = stride; next < count; ++next) {
      const SortItem item = items[next];
      int place = next;
      for (; place >= stride && items[place - stride].key > item.key; place -= stride) {
        items[place] = items[place - stride];
      }
      items[place] = item;
    }
  }
}

struct Range {
  int begin, end;
};

// The run of records whose member `key` equals `key`, in an array sorted by it.
template <class Record>
KERNEL_INLINE Range find_key(const Record* records, int count, Key key) {
  int low = 0;
  for (int high = count; low < high;) {
    const int middle = (low + high) / 2;
    if (records[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  int end = low;
  while (end < count && records[end].key == key) ++end;
  return {low, end};
}

// A key that sorts as the float does.
KERNEL_INLINE Key float_key(float value) {
  std::uint32_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
}

// SplitMix64's finaliser. It is one to one, so distinct keys never tie.
KERNEL_INLINE Key scramble(Key key) {
  key = (key ^ (key >> 30U)) * 0xBF58476D1CE4E5B9U;
  key = (key ^ (key >> 27U)) * 0x94D049BB133111EBU;
  return key ^ (key >> 31U);
}

}  // namespace KERNEL_NAMESPACE
