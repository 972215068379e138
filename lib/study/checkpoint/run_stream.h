// A first pass over a sweep, which finds every input error before anything is stepped.
#pragma once

#include <functional>

#include "lib/study/sweep/replan.h"
#include "lib/study/sweep/run_source.h"

namespace steel_sweep {

// A sweep with more runs than this is streamed: only one chunk is in memory at a time.
constexpr std::size_t kMaxRunsHeld = 20'000;

class RunStream {
 public:
  using Visit = std::function<void(Plan& chunk)>;

  // Throws InputError. The catalog must outlive the stream.
  RunStream(Sweep sweep, const Names& overrides, const Catalog& catalog,
            std::size_t most_held = kMaxRunsHeld);

  // Narrows the sweep to the runs with these ids or labels.
  void keep_only(const Names& wanted);
  // Leaves each run just this one of its worlds.
  void keep_world(int world);

  Replanner replanner(const Plan& plan) const { return {sweep_, plan, *catalog_}; }

  // The runs that metrics and limits name, and a few more.
  const Plan& references() const { return references_; }

  std::size_t run_count() const { return run_count_; }
  bool is_whole() const { return is_whole_; }

  // Returns the plan with only the first run of each variant and solver. Between them they have
  // every setting and metric.
  const Plan& outline() const { return outline_; }

  // Returns the first chunk of a streamed sweep, or else all the runs, until they are visited.
  const std::vector<Run>& first_runs() const { return held_; }

  // Visits the shard's runs in order, checked and ready to simulate. A sweep that is not streamed
  // is one chunk, and can be visited only once.
  void for_each_chunk(const Shard& shard, const Visit& visit);

 private:
  void for_each_run(const std::function<void(const Run&)>& visit) const;
  void take_in(const std::vector<Run>& runs);
  void gather_references(const Names& names);
  void prepare(Plan& chunk, std::size_t first, const Shard& shard);

  Sweep sweep_;
  const Catalog* catalog_;
  std::size_t chunk_length_;
  std::size_t run_count_ = 0;
  bool is_whole_ = false;
  Plan outline_, references_;
  std::vector<Run> held_;
};

}  // namespace steel_sweep
