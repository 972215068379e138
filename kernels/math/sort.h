// Sorting, searching and hashing of integer keys, which all lanes share.
#pragma once

#include <cstdint>

#include "kernels/math/lanes.h"
#include "kernels/math/ordering.h"

namespace KERNEL_NAMESPACE {

using Key = std::uint64_t;

struct SortItem {
  Key key;
  int index;
};

KERNEL void sort(SortItem* items, int count) {
  shell_sort(items, count, [](const SortItem& a, const SortItem& b) { return a.key > b.key; });
}

struct Range {
  int begin, end;
};

KERNEL_INLINE int size_of(const Range& range) { return range.end - range.begin; }

// Hoare's selection: afterwards no key in the range before `middle` is above one from there on.
KERNEL void partition_at(SortItem* items, Range range, int middle) {
  for (int first = range.begin, last = range.end - 1; first < last;) {
    const Key pivot = items[middle].key;
    int low = first;
    int high = last;
    while (low <= high) {
      while (items[low].key < pivot) ++low;
      while (items[high].key > pivot) --high;
      if (low > high) break;
      const SortItem item = items[low];
      items[low++] = items[high];
      items[high--] = item;
    }
    if (high < middle) first = low;
    if (middle < low) last = high;
  }
}

// Returns the index of the lowest bit that is set. There must be one.
KERNEL_INLINE int lowest_bit(Key bits) {
#if defined(__CUDACC__)
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

// Returns the range of records whose member `key` equals `key`. The array must be sorted by key.
template <class Record>
KERNEL_INLINE Range find_key(const Record* records, int count, Key key) {
  const int low = bisect(count, [&](int index) { return records[index].key < key; });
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
