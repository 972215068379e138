// A world that is stepped alone leaves the SIMD lanes unused, so it collides several of its box
// pairs at once on a wide back end. A lane's result does not depend on the width, so only the time
// changes.
#pragma once

#include "kernels/collision/box_box.h"

namespace KERNEL_NAMESPACE {

template <class T>
struct BoxTaskOf {
  VectorOf<T> half_a, half_b, origin;
  MatrixOf<T> axes;
  T reach, lean;
  T is_wanted;  // 1 or 0
};

template <class T>
struct BoxAnswerOf {
  VectorOf<T> normal;
  T count;
  struct {
    VectorOf<T> a, b;
    T separation;
  } points[kMaxManifoldPoints];
};

// See Backend::collide_boxes.
KERNEL void answer_box_tasks(const void* tasks, bool as_clipped, void* answers) {
  const auto& task = *static_cast<const BoxTaskOf<Real>*>(tasks);
  auto& answer = *static_cast<BoxAnswerOf<Real>*>(answers);
  Manifold manifold;
  manifold.normal = zero3();
  collide_boxes({task.half_a, task.half_b, {task.origin, task.axes}}, {as_clipped, task.lean},
                {task.is_wanted > 0.0F, task.reach}, manifold);
  answer.normal = manifold.normal;
  answer.count = manifold.points.size();
  for (int slot = 0; slot < manifold.points.longest(); ++slot) {
    const Witness& point = manifold.points[slot];
    answer.points[slot] = {point.a, point.b, point.separation};
  }
}

#if STEEL_SWEEP_LANES == 1 && !defined(__CUDACC__)
// Collects one box pair per lane. take() returns the manifolds in the order of the calls to add().
class BoxBatch {
 public:
  KERNEL_INLINE explicit BoxBatch(const Backend& wide) : wide_(wide) {}

  KERNEL_INLINE bool has_answer() const { return taken_ < count_; }
  KERNEL_INLINE bool has_room() const { return count_ < wide_.lanes; }
  KERNEL_INLINE void clear() { count_ = taken_ = 0; }

  // The first task is copied to every lane, so that unused lanes take no branches of their own.
  KERNEL void add(const BoxTaskOf<float>& task) {
    float words[kTaskWords];
    __builtin_memcpy(words, &task, sizeof task);
    const int end = count_ == 0 ? wide_.lanes : count_ + 1;
    for (int word = 0; word < kTaskWords; ++word) {
      for (int lane = count_; lane < end; ++lane) tasks_[word * wide_.lanes + lane] = words[word];
    }
    ++count_;
  }

  KERNEL_INLINE void run(bool as_clipped) { wide_.collide_boxes(tasks_, as_clipped, answers_); }

  KERNEL void take(Manifold& manifold) {
    int word = 0;
    const auto next = [&] { return answers_[word++ * wide_.lanes + taken_]; };
    manifold.normal = {next(), next(), next()};
    for (int left = static_cast<int>(next()); left > 0; --left)
      manifold.points.push(true, {{next(), next(), next()}, {next(), next(), next()}, next()});
    ++taken_;
  }

 private:
  static constexpr int kTaskWords = sizeof(BoxTaskOf<float>) / sizeof(float);

  alignas(kAlignment) float tasks_[kTaskWords * kMaxLanes];
  alignas(kAlignment) float answers_[sizeof(BoxAnswerOf<float>) / sizeof(float) * kMaxLanes];
  const Backend& wide_;
  int count_ = 0;
  int taken_ = 0;
};
#endif

}  // namespace KERNEL_NAMESPACE
