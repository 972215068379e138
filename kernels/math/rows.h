// Adds multiples of rows of numbers to one such row.
#pragma once

#include "kernels/math/lanes.h"

namespace KERNEL_NAMESPACE {

// target += Σ scales[k]·rows[k], one row after another. A world that is stepped alone takes four
// numbers at a time.
template <unsigned Count>
KERNEL_INLINE void add_rows(Real* target, int length, const Real* const* rows, const Real* scales) {
  const Real* from[Count];
  Real by[Count];
  KERNEL_UNROLL(4)
  for (unsigned k = 0; k < Count; ++k) {
    from[k] = rows[k];
    by[k] = scales[k];
  }
  int i = 0;
#if STEEL_SWEEP_LANES == 1 && !defined(__CUDACC__)
  using Four = float __attribute__((vector_size(16)));
  const auto load = [](const float* numbers) {
    Four four;
    __builtin_memcpy(&four, numbers, sizeof four);
    return four;
  };
  for (; i + 4 <= length; i += 4) {
    Four sum = load(target + i);
    KERNEL_UNROLL(4)
    for (unsigned k = 0; k < Count; ++k) sum += load(from[k] + i) * by[k];
    __builtin_memcpy(target + i, &sum, sizeof sum);
  }
#endif
  KERNEL_UNROLL(2)
  for (; i < length; ++i) {
    Real sum = target[i];
    KERNEL_UNROLL(4)
    for (unsigned k = 0; k < Count; ++k) sum += from[k][i] * by[k];
    target[i] = sum;
  }
}

// Gathers rows, so that the target is read and written only once for every four.
class RowSum {
 public:
  KERNEL_INLINE RowSum(Real* target, int length) : target_(target), length_(length) {}

  // Returns what an entry of the target will be, with the rows that are still to be added.
  KERNEL_INLINE Real operator[](int index) const {
    Real sum = target_[index];
    for (int k = 0; k < count_; ++k) sum += rows_[k][index] * scales_[k];
    return sum;
  }

  KERNEL_INLINE void add(const Real* row, Real scale) {
    rows_[count_] = row;
    scales_[count_] = scale;
    if (++count_ < kMost) return;
    add_rows<unsigned{kMost}>(target_, length_, rows_, scales_);
    count_ = 0;
  }

  KERNEL_INLINE void finish() {
    if (count_ == 1) add_rows<1>(target_, length_, rows_, scales_);
    if (count_ == 2) add_rows<2>(target_, length_, rows_, scales_);
    if (count_ == 3) add_rows<3>(target_, length_, rows_, scales_);
    count_ = 0;
  }

 private:
  static constexpr int kMost = 4;

  Real scales_[kMost];
  const Real* rows_[kMost];
  Real* target_;
  int length_;
  int count_ = 0;
};

}  // namespace KERNEL_NAMESPACE
