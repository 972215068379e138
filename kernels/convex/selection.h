// Manifold reduction: chooses the few contacts that a shape pair keeps from its many candidates.
#pragma once

#include "kernels/convex/solid.h"

namespace KERNEL_NAMESPACE::convex {

// Takes the deepest contact first. Each later choice is the one that differs most in position and
// normal from those already taken, with a penalty for a wider gap.
class Selection {
 public:
  // `scale` is the smaller solid's radius.
  KERNEL_INLINE Selection(double scale, double reach) : scale_(scale), reach_(reach) {}

  KERNEL_APART void offer(const Approach& approach) {
    if (!(approach.separation <= reach_)) return;
    if (count_ == kCapacity) thin_to(kCapacity / 3);
    offered_[count_++] = approach;
  }

  KERNEL_INLINE int count() const { return count_; }
  KERNEL_INLINE const Approach& operator[](int index) const { return offered_[index]; }

  KERNEL_APART void thin_to(int wanted) {
    if (count_ == 0) return;
    int deepest = 0;
    // The earlier contact wins a near tie, so that rounding does not move a resting body's points.
    for (int index = 1; index < count_; ++index) {
      if (offered_[index].separation < offered_[deepest].separation - 1e-4 * scale_)
        deepest = index;
    }
    move_forward(deepest, 0);
    for (int taken = 1; taken < count_; ++taken) {
      const int best = taken < wanted ? most_useful(taken) : -1;
      best < 0 ? void(count_ = taken) : move_forward(best, taken);
    }
  }

 private:
  static constexpr int kCapacity = 36;

  KERNEL_INLINE void move_forward(int from, int to) {
    const Approach moved = offered_[from];
    for (; from > to; --from) offered_[from] = offered_[from - 1];
    offered_[to] = moved;
  }

  // Returns the index of the best remaining contact, or -1 if all nearly repeat the first `taken`.
  KERNEL int most_useful(int taken) const {
    int best = -1;
    double best_score = 0;
    for (int index = taken; index < count_; ++index) {
      const Approach& candidate = offered_[index];
      double novelty = 1e30;
      for (int other = 0; other < taken; ++other)
        novelty = lesser(novelty, length(candidate.b - offered_[other].b) / scale_ +
                                      length(candidate.normal - offered_[other].normal));
      const double score =
          novelty / (1 + 20 * greater(candidate.separation - offered_[0].separation, 0) / scale_);
      if (novelty < 0.02 || score <= 1.01 * best_score) continue;
      best = index;
      best_score = score;
    }
    return best;
  }

  double scale_, reach_;
  Approach offered_[kCapacity];
  int count_ = 0;
};

}  // namespace KERNEL_NAMESPACE::convex
