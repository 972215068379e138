// A team of one: a CPU thread, for which phases are plain loops. Include team.h, not this.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

constexpr bool kSharesWork = false;

template <class Work>
KERNEL_INLINE void for_each(int count, Work work) {
  for (int i = 0; i < count; ++i) work(i);
}

template <class Number, class Measure, class Store>
KERNEL_INLINE Number running_sum(int count, Measure measure, Store store) {
  Number total = {};
  for (int i = 0; i < count; ++i) {
    const auto item = measure(i);
    store(i, item, total);
    total += item.amount;
  }
  return total;
}

KERNEL_INLINE int take_ticket(int& counter) { return counter++; }

}  // namespace KERNEL_NAMESPACE
