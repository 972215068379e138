// Runs as the plain data that kernels/measure takes.
#pragma once

#include <map>

#include "kernels/measure/watch.h"
#include "lib/engine/store.h"
#include "lib/plan/plan.h"

namespace steel_sweep {

// How one world is to be watched.
struct WatchOrder {
  std::span<const float> reference = {};  // As in Recording. It must outlive the store.
  bool records = false;
  bool stops_early = false;
  bool reports_each_frame = false;  // Its figures so far.
};

// At what rate the poses of the run's reference are kept: every step if both sample every step and
// memory allows, or else each frame.
std::optional<Cadence> reference_cadence(const Run& run);

// Worlds share what they can: a run's brief, and a scene's model.
class Briefing {
 public:
  explicit Briefing(Store& store) : store_(&store) {}

  const Store& store() const { return *store_; }

  // Its memory is the store's. The run must outlive that.
  measure::Watch make_watch(const Run& run, const WatchOrder& order);

 private:
  struct Entry {
    const measure::Brief* brief;
    std::size_t reductions, trackers, rows, stack_depth;
  };

  Entry describe(const Run& run);

  Store* store_;
  struct ModelEntry {
    measure::Model model;
    List<const double> energy_limits;  // J/kg, under `runaway_energy: auto`
    std::size_t pushed_bodies, centres;
  };

  std::map<const Model*, ModelEntry> models_;
  std::map<const Run*, Entry> entries_;
};

}  // namespace steel_sweep
