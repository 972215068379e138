// Follows one world through its frames, or reads what a batch has made of them.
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

  // With a HostArena only. Takes the world at each `next_step`.
  void observe(const Frame& frame);

  // With a HostArena only. Forgets the world's faults and figures, and takes `start`, the frame at
  // which it was reset, as its start. Faults are then judged as before, but its figures mean
  // nothing.
  void restart(const Frame& start);
  // With a HostArena only. Says that the world's controls are no longer those of its table.
  void mark_steered() const { metrics_.status->is_steered = true; }

  // These are as of the arena's last fetch.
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
  std::string full_capacity_;  // As the first frame to name one had it.
};

}  // namespace steel_sweep
