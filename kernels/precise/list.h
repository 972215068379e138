// A view of an array, on the host or on a GPU. Older toolkits have no std::span.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "kernels/shared.h"

namespace steel_sweep {

template <class Item>
class List {
 public:
  constexpr List() = default;
  constexpr List(Item* items, std::size_t count) : items_(items), count_(count) {}

  // Views a vector, a span, or a List that is not const.
  template <class Other,
            class OtherItem = std::remove_pointer_t<decltype(std::declval<Other>().data())>,
            class = std::enable_if_t<std::is_convertible_v<OtherItem (*)[], Item (*)[]>>>
  constexpr List(Other&& other)  // NOLINT(bugprone-forwarding-reference-overload): it copies too.
      : items_(other.data()), count_(other.size()) {}

  constexpr Item* data() const { return items_; }
  constexpr std::size_t size() const { return count_; }
  constexpr bool empty() const { return count_ == 0; }
  constexpr Item* begin() const { return items_; }
  constexpr Item* end() const { return items_ + count_; }

  constexpr Item& operator[](std::size_t index) const { return *slice(index, 1).items_; }

  // Row `index` of a table with rows of that width.
  constexpr List row(std::size_t index, std::size_t width) const {
    return slice(index * width, width);
  }

  constexpr List slice(std::size_t first, std::size_t count) const {
    // Lists lie side by side in one allocation, where AddressSanitizer sees no border.
    KERNEL_ASSERT(first <= count_ && count <= count_ - first);
    return {items_ + first, count};
  }

 private:
  Item* items_ = nullptr;
  std::size_t count_ = 0;
};

// Indexes a list by an int. Indices that may be absent are signed.
template <class Items>
constexpr auto& at(Items& list, int index) {
  return list[static_cast<std::size_t>(index)];
}

}  // namespace steel_sweep
