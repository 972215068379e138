// A sweep's runs in order, a stretch at a time, so that a vast sweep need not be held whole.
#pragma once

#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

class Planner;

// Every function throws InputError. The sweep and the catalog must outlive it.
class RunSource {
 public:
  RunSource(const Sweep& sweep, const Names& overrides, const Catalog& catalog);
  RunSource(const RunSource&) = delete;
  RunSource& operator=(const RunSource&) = delete;
  ~RunSource();

  // Of the grids, before any is excluded.
  std::size_t points() const;

  // Up to `count` runs, or fewer if their scenes are large. They lack their references.
  std::vector<Run> next(std::size_t count);
  bool is_finished() const;

  // A plan without runs. Its notes are whole once the source is finished.
  const Plan& outline() const;

 private:
  std::unique_ptr<Planner> planner_;
};

}  // namespace steel_sweep
