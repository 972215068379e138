// Measures one world frame by frame, or reads the results of a batch that measured the world
// itself.
#pragma once

#include "lib/measure/metrics_factory.h"
#include "lib/measure/outcome.h"

namespace steel_sweep {

class Observer {
 public:
  // The run and the factory's arena must outlive the observer.
  Observer(MetricsFactory& factory, const Measurement& measurement,
           const MetricsRequest& request = {});

  const measure::MetricsState& metrics() const { return metrics_; }

  // Needs a HostArena. Call this with the world's frame at each `next_step`.
  void observe(const Frame& frame);

  // Needs a HostArena. Forgets the world's faults and metric values, and restarts from `start`, the
  // frame at which the world was reset. Faults are then detected as before, but the metric values
  // are meaningless.
  void restart(const Frame& start);
  // Needs a HostArena and WorldConfig::is_steered. Takes the controls that apply from this step on,
  // and the dofs' commands before any `delay`. A world without a Monitor must give its `frame`.
  void steer(const Control& control, std::span<const DofControl> requested, const Frame* frame);

  // The following functions reflect the arena's last fetch.
  bool has_failed_for_good() const { return status().has_failed_for_good; }
  int next_step() const { return status().next_step; }
  bool has_ended() const { return status().has_ended; }
  WorldOutcome outcome() const;
  std::optional<Recording> recording() const;

 private:
  const measure::WorldStatus& status() const {
    return arena_->on_host(List(metrics_.status, 1))[0];
  }
  std::string describe(const measure::Fault& fault) const;
  std::string describe(const measure::Breach& breach) const;
  Diagnosis diagnosis() const;

  const Measurement* measurement_;
  const Arena* arena_;
  measure::MetricsState metrics_;
  bool records_;
  std::string full_capacity_;  // The first Frame::full_capacity that was not empty.
};

}  // namespace steel_sweep
