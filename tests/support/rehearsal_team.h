// A team (see kernels/team/team.h) played by one host thread, which takes each phase's items in a
// chosen order. If the items of a phase depended on each other, the order would change the result.
#pragma once

#include <vector>

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

constexpr bool kSharesWork = true;

// A permutation of 0 to count - 1.
std::vector<int> phase_order(int count);

template <class Work>
void for_each(int count, Work work) {
  for (const int i : phase_order(count)) work(i);
}

template <class Number, class Measure, class Store>
Number running_sum(int count, Measure measure, Store store) {
  std::vector<decltype(measure(0))> items(static_cast<std::size_t>(count));
  for_each(count, [&](int i) { items.data()[i] = measure(i); });
  std::vector<Number> sums = {Number{}};
  for (const auto& item : items) sums.push_back(sums.back() + item.amount);
  for_each(count, [&](int i) { store(i, items.data()[i], sums.data()[i]); });
  return sums.back();
}

inline int take_ticket(int& counter) { return counter++; }

}  // namespace KERNEL_NAMESPACE
