// A step is written as phases, so that a team of GPU threads can share one world and still get the
// bits that one CPU thread gets. Every kind of team offers the same four things:
//
//   for_each(count, work)    work(i) for each i below count, in any order or all at once.
//   running_sum(count, measure, store)
//                            item = measure(i), then store(i, item, sum of the amounts before i),
//                            in any order; returns the total. An item's `amount` is a whole number,
//                            so the order of the additions cannot matter.
//   take_ticket(counter)     counter++, safe within a phase.
//   kSharesWork              Whether a phase's items may really run out of order.
//
// A phase starts when every thread has finished the one before. An item of a phase must not write
// what another item reads or writes. Between phases every thread runs the same code, so that code
// may read the world but not write to it.
#pragma once

#if defined(__CUDACC__) || defined(STEEL_SWEEP_CUDA_EMULATOR)
#include "kernels/team/warp.h"
#else
#include "kernels/team/solo.h"
#endif

#include "kernels/math/sort.h"

namespace KERNEL_NAMESPACE {

template <class Number>
struct Amount {
  Number amount;
};

// Runs work() on one thread of the team, as a phase of its own.
template <class Work>
KERNEL_INLINE void once(Work work) {
  for_each(1, [&](int) { work(); });
}

template <class Value>
KERNEL_INLINE void publish(Value& shared, Value value) {
  once([&] { shared = value; });
}

// Returns the sum of count_of(i). Each term must be a whole number, so that order cannot matter.
template <class Count>
KERNEL_INLINE Real total_of(int count, Count count_of) {
  return running_sum<Real>(
      count, [&](int i) { return Amount<Real>{count_of(i)}; },
      [](int, const Amount<Real>&, Real) {});
}

// Calls store(i, index) for each i that is `wanted`, with indices rising from 0. Returns their
// count.
template <class Wanted, class Store>
KERNEL_INLINE int compact(int count, Wanted wanted, Store store) {
  return running_sum<int>(
      count, [&](int i) { return Amount<int>{wanted(i) ? 1 : 0}; },
      [&](int i, const Amount<int>& item, int index) {
        if (item.amount != 0) store(i, index);
      });
}

// Keys must be distinct. A team uses Batcher's merge exchange, whose comparisons within a round
// are independent.
KERNEL void sort_together(SortItem* items, int count) {
  if (!kSharesWork) return sort(items, count);
  int top = 1;
  while (2 * top < count) top *= 2;
  for (int bit = top; bit > 0; bit /= 2) {
    for (int span = 2 * top; span > bit; span /= 2) {
      const int distance = span == 2 * top ? bit : span - bit;
      const int side = span == 2 * top ? 0 : bit;
      for_each(count - distance, [&](int i) {
        if ((i & bit) != side || items[i].key < items[i + distance].key) return;
        const SortItem later = items[i];
        items[i] = items[i + distance];
        items[i + distance] = later;
      });
    }
  }
}

}  // namespace KERNEL_NAMESPACE
