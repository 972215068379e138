// Runs as the plain data that kernels/measure takes.
#pragma once

#include <map>

#include "kernels/measure/metrics_state.h"
#include "lib/sim/arena.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// How one world is to be measured.
struct MetricsRequest {
  std::span<const float> reference = {};  // As in Recording. It must outlive the arena.
  bool records = false;
  bool stops_early = false;
  bool reports_each_frame = false;  // Its figures so far.
};

// At what rate the poses of the run's reference are kept: every step if both sample every step and
// memory allows, or else each frame.
std::optional<Cadence> reference_cadence(const Run& run);

// Worlds share what they can: a run's MetricsConfig, and a scene's model.
class MetricsFactory {
 public:
  explicit MetricsFactory(Arena& arena) : arena_(&arena) {}

  const Arena& arena() const { return *arena_; }

  // The state's memory is the arena's, which the run must outlive.
  measure::MetricsState make_state(const Run& run, const MetricsRequest& order);

 private:
  struct Entry {
    const measure::MetricsConfig* config;
    std::size_t reductions, trackers, rows, stack_depth;
  };

  Entry describe(const Run& run);

  Arena* arena_;
  struct ModelEntry {
    measure::Model model;
    List<const double> energy_limits;  // J/kg, under `runaway_energy: auto`
    std::size_t pushed_bodies, centres;
  };

  std::map<const Model*, ModelEntry> models_;
  std::map<const Run*, Entry> entries_;
};

}  // namespace steel_sweep
