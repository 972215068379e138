// The whole of a tuning: search, test the finalists in full, confirm one, and time them.
#pragma once

#include "lib/study/tune/confirm.h"

namespace steel_sweep {

struct Tuning {
  std::size_t tried = 0, screened = 0, accepted = 0;
  // Accepted. By rank, then by margin. Those before the winner failed on the real
  // engine.
  std::vector<EvaluatedCandidate> finalists;
  std::optional<std::size_t> winner;
  std::string unconverged;    // How the winner fails under refinement, if it does.
  Confirmation confirmation;  // Of the winner, or else of the last finalist.
  std::optional<EvaluatedCandidate> defaults;
  // The Pareto front, screened only. Each entry costs more than the last, and has more margin.
  std::vector<EvaluatedCandidate> front;
  // The cheapest accepted candidate that the target cannot run, if it is cheaper than the winner.
  const Candidate* ruled_out = nullptr;
  std::optional<EvaluatedCandidate> nearest_miss;  // If none was accepted.
  Names findings;                                  // The findings of `check` for `nearest_miss`.
  Names advice;                                    // Its causes and remedies.
  double wall_seconds = 0, confirm_seconds = 0;
  double controller_seconds = 0;  // Summed over the threads.
};

// The result points into `space`.
Tuning tune(SearchSpace& space, RunContext context);

}  // namespace steel_sweep
