// The whole of a tuning: search, test the finalists in full, time them, and confirm them.
#pragma once

#include "lib/study/tune/search.h"

namespace steel_sweep {

// A candidate, with trials that ran to their end.
struct EvaluatedCandidate {
  const Candidate* candidate = nullptr;
  std::vector<Trial> trials;
  double measured_cost = kMissing;  // ms for a simulated second of one world, on one thread
  std::vector<Trial> confirmation = {};
  std::optional<int> stages_passed = {};  // Set for a candidate on the front that the search tried.

  bool passed() const;
  bool is_confirmed() const;  // True also if no confirmation was asked for.
  double margin() const;      // The least margin over all trials and limits.
};

struct Tuning {
  std::size_t tried = 0, screened = 0, accepted = 0;
  std::vector<EvaluatedCandidate> finalists;  // Accepted. The cheapest first, then by margin.
  std::optional<std::size_t> winner;          // The first finalist that is confirmed.
  std::optional<EvaluatedCandidate> defaults;
  // The Pareto front, screened only. Each entry costs more than the last, and has more margin.
  std::vector<EvaluatedCandidate> front;
  std::optional<EvaluatedCandidate> nearest_miss;  // If none was accepted.
  Names findings;                                  // The findings of `check` for `nearest_miss`.
  double wall_seconds = 0;
  double controller_seconds = 0;  // Summed over the threads.
};

// The result points into `space`.
Tuning tune(const SearchSpace& space, RunContext context);

}  // namespace steel_sweep
