// A first pass over a sweep, which finds every input error before anything is stepped.
#pragma once

#include <functional>

#include "lib/study/sweep/run_source.h"

namespace steel_sweep {

// Of more runs than this, only a stretch is in memory at a time.
constexpr std::size_t kMaxRunsHeld = 20'000;

class RunStream {
 public:
  using Visit = std::function<void(Plan& stretch)>;

  // Throws InputError. The catalog must outlive it.
  RunStream(Sweep sweep, const Names& overrides, const Catalog& catalog,
            std::size_t most_held = kMaxRunsHeld);

  // Narrows it to the runs with these ids or labels.
  void keep_only(const Names& wanted);

  std::size_t run_count() const { return run_count_; }
  bool is_whole() const { return is_whole_; }

  // The plan with only the first run of each variant and solver. Between them they have every
  // setting and metric.
  const Plan& outline() const { return outline_; }

  // All of a whole sweep, until they are visited; or else the first stretch.
  const std::vector<Run>& first_runs() const { return held_; }

  // Visits the shard's runs in order, checked and ready to simulate. A whole sweep is one stretch,
  // and can be visited only once.
  void for_each_stretch(const Shard& shard, const Visit& visit);

 private:
  void for_each_run(const std::function<void(const Run&)>& visit) const;
  void take_in(const std::vector<Run>& runs);
  void gather_references(const Names& names);
  void prepare(Plan& stretch, std::size_t first, const Shard& shard);

  Sweep sweep_;
  const Catalog* catalog_;
  std::size_t stretch_length_;
  std::size_t run_count_ = 0;
  bool is_whole_ = false;
  Plan outline_, references_;
  std::vector<Run> held_;
};

}  // namespace steel_sweep
