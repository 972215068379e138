// Where the CPU engine's time went.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <utility>

#include "kernels/interface.h"
#include "lib/base/stopwatch.h"

namespace steel_sweep {

constexpr std::array<const char*, kernels::kStageCount> kStageNames = {
    "broad phase", "narrow phase", "dynamics",    "contact order", "friction patches",
    "rows",        "solve",        "integration", "bookkeeping"};

struct Profile {
  std::array<double, kernels::kStageCount> seconds{};  // Summed over threads.
  std::array<kernels::WorkCount, kernels::kWorkCount> counts{};

  const kernels::WorkCount& count(kernels::Work work) const {
    return counts.at(static_cast<std::size_t>(work));
  }
};

// Sums the time spent in each stage. Any thread may add to it.
class Profiler {
 public:
  Profile take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(total_, {});
  }

  // Work that starts while the profiler is paused is left out.
  void pause(bool is_paused) { is_paused_ = is_paused; }
  bool is_paused() const { return is_paused_; }

  // Times one thread's work, and adds the times to the profiler when it is destroyed.
  class Session : public kernels::Profile {
   public:
    explicit Session(Profiler& owner) : kernels::Profile{charge, {}}, owner_(&owner) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    ~Session() {
      charge(*this, stage_);
      const std::lock_guard lock(owner_->mutex_);
      for (std::size_t stage = 0; stage < seconds_.size(); ++stage)
        owner_->total_.seconds[stage] += seconds_[stage];
      for (std::size_t work = 0; work < kernels::kWorkCount; ++work) {
        owner_->total_.counts[work].used += counts[work].used;
        owner_->total_.counts[work].carried += counts[work].carried;
      }
    }

   private:
    static void charge(kernels::Profile& profile, kernels::Stage next) {
      auto& self = static_cast<Session&>(profile);
      const double now = self.stopwatch_.seconds();
      self.seconds_[static_cast<std::size_t>(std::exchange(self.stage_, next))] +=
          now - std::exchange(self.entered_, now);
    }

    Profiler* owner_;
    Stopwatch stopwatch_;
    kernels::Stage stage_ = kernels::Stage::kBookkeeping;
    double entered_ = 0;  // s
    std::array<double, kernels::kStageCount> seconds_{};
  };

 private:
  std::mutex mutex_;
  Profile total_;
  std::atomic<bool> is_paused_ = false;
};

}  // namespace steel_sweep
