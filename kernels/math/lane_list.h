// A short list whose length differs from lane to lane.
#pragma once

#include "kernels/assert.h"
#include "kernels/math/vector.h"

namespace KERNEL_NAMESPACE {

// Lets SIMD geometry read like scalar code. Loop to `longest()` and mask by `has(i)`. Item needs a
// `select` overload. A lane that is full ignores further pushes.
template <class Item, unsigned Capacity>
class LaneList {
 public:
  KERNEL_INLINE int longest() const { return longest_; }
  KERNEL_INLINE Real size() const { return size_; }
  KERNEL_INLINE Mask has(int index) const { return size_ > to_real(index); }
  KERNEL_INLINE const Item& operator[](int index) const {
    KERNEL_ASSERT(index >= 0 && index < kCapacity);
    return items_[index];
  }
  KERNEL_INLINE Item& operator[](int index) {
    KERNEL_ASSERT(index >= 0 && index < kCapacity);
    return items_[index];
  }

  // Holds the lengths in registers during a run of pushes.
  class Appender {
   public:
    KERNEL_INLINE explicit Appender(LaneList& list)
        : size_(list.size_),
          top_(to_real(list.longest_)),
          items_(list.items_),
          list_(list),
          longest_(list.longest_) {}

    KERNEL_INLINE void push(Mask lanes, const Item& item) {
      if (!any(lanes)) return;
      // The lanes usually have equal lengths, and then the push is a single store.
      const Mask at_end = lanes && size_ == top_;
      const Mask behind = lanes && !at_end;
      Real place = top_;
      for (int index = longest_ - 1; index >= 0 && any(behind && size_ < place); --index) {
        place -= 1.0F;
        items_[index] = select(behind && size_ == place, item, items_[index]);
      }
      if (longest_ == kCapacity) {
        lanes = behind;
      } else if (any(at_end)) {
        items_[longest_++] = item;
        top_ += 1.0F;
      }
      size_ += one_if(lanes);
    }

    KERNEL_INLINE void finish() {
      list_.size_ = size_;
      list_.longest_ = longest_;
    }

   private:
    Real size_, top_;
    Item* items_;
    LaneList& list_;
    int longest_;
  };

  // Appends `item` in the given lanes.
  KERNEL_INLINE void push(Mask lanes, const Item& item) {
    Appender appender(*this);
    appender.push(lanes, item);
    appender.finish();
  }

  KERNEL_INLINE void pop(Mask lanes) { size_ -= one_if(lanes); }

  KERNEL_INLINE void clear() {
    size_ = 0.0F;
    longest_ = 0;
  }

  // Returns the item at a different index in each lane. At least one lane must have an item.
  KERNEL_INLINE Item at(Real index) const {
    Item item = items_[0];
    for (int i = 1; i < longest_; ++i) item = select(index == to_real(i), items_[i], item);
    return item;
  }

  // The item after `index`, wrapping round to the first.
  KERNEL_INLINE Item after(int index) const {
    if (index + 1 >= longest_) return items_[0];
    return select(has(index + 1), items_[index + 1], items_[0]);
  }

 private:
  static constexpr int kCapacity = static_cast<int>(Capacity);

  Item items_[Capacity];
  Real size_ = 0.0F;
  int longest_ = 0;
};

}  // namespace KERNEL_NAMESPACE
