// Follows one world through its frames, or reads what a batch has made of them.
#pragma once

#include "lib/run/briefing.h"
#include "lib/run/verdict.h"

namespace steel_sweep {

class Observer {
 public:
  // The run and the briefing's store must outlive it.
  Observer(Briefing& briefing, const Run& run, const WatchOrder& order = {});

  const measure::Watch& watch() const { return watch_; }

  // With a HostStore only. Takes the world at each `next_step`.
  void observe(const Frame& frame);

  // These are as of the store's last fetch.
  bool has_failed_for_good() const { return standing().has_failed_for_good; }
  int next_step() const { return standing().next_step; }
  bool has_ended() const { return standing().has_ended; }
  WorldOutcome outcome() const;
  std::optional<Recording> recording() const;

 private:
  const measure::Standing& standing() const { return store_->on_host(List(watch_.standing, 1))[0]; }
  std::string describe(const measure::Fault& fault) const;
  std::string describe(const measure::Breach& breach) const;
  Diagnosis diagnosis() const;

  const Run* run_;
  const Store* store_;
  measure::Watch watch_;
  bool records_;
  std::string full_capacity_;  // As the first frame to name one had it.
};

}  // namespace steel_sweep
