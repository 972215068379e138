// Turns a Measurement into the plain data that kernels/measure takes.
#pragma once

#include <map>

#include "kernels/measure/metrics_state.h"
#include "lib/measure/measurement.h"
#include "lib/sim/arena.h"

namespace steel_sweep {

// How one world is to be measured.
struct MetricsRequest {
  std::span<const float> reference = {};  // Like Recording::poses. Must outlive the arena.
  bool records = false;
  bool stops_early = false;
  bool reports_each_frame = false;  // Keeps the metrics' values current at each frame.
};

// Worlds share what they can: a run's MetricsConfig, and a scene's model.
class MetricsFactory {
 public:
  explicit MetricsFactory(Arena& arena) : arena_(&arena) {}

  const Arena& arena() const { return *arena_; }

  // The state is allocated in the arena. The measurement must outlive the arena.
  measure::MetricsState make_state(const Measurement& measurement, const MetricsRequest& request);

 private:
  struct Entry {
    const measure::MetricsConfig* config;
    std::size_t reductions, trackers, rows, stack_depth, largest;
  };

  Entry describe(const Measurement& measurement);

  Arena* arena_;
  struct ModelEntry {
    measure::Model model;
    List<const double> energy_limits;  // J/kg, under `runaway_energy: auto`
    std::size_t pushed_bodies, centres;
  };

  std::map<const Model*, ModelEntry> models_;
  std::map<const Measurement*, Entry> entries_;
};

}  // namespace steel_sweep
