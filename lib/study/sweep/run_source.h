// Yields a sweep's runs in order, a chunk at a time, so that a large sweep need not fit in memory.
#pragma once

#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

class Planner;

// Every function throws InputError. The sweep and the catalog must outlive the source.
class RunSource {
 public:
  RunSource(const Sweep& sweep, const Names& overrides, const Catalog& catalog);
  RunSource(const RunSource&) = delete;
  RunSource& operator=(const RunSource&) = delete;
  ~RunSource();

  // Returns the number of grid points, before `exclude` removes any.
  std::size_t points() const;

  // Returns up to `count` runs, or fewer if their scenes are large. Run::reference is not yet set.
  std::vector<Run> next(std::size_t count);
  bool is_finished() const;

  // Returns a plan without runs. Its notes are complete once the source is finished.
  const Plan& outline() const;

 private:
  std::unique_ptr<Planner> planner_;
};

}  // namespace steel_sweep
