// A candidate, with trials that ran to their end.
#pragma once

#include "lib/study/tune/search.h"

namespace steel_sweep {

struct EvaluatedCandidate {
  const Candidate* candidate = nullptr;
  std::vector<Trial> trials;
  double measured_cost = kMissing;        // ms for a simulated second of one world, on one thread
  std::vector<Trial> confirmation = {};   // Its trials on a real engine.
  std::optional<int> stages_passed = {};  // Set for a candidate on the front that the search tried.

  double room = 1.5;  // MuJoCo Warp's arrays are so many times what the trials needed.

  bool passed() const { return all_pass(trials); }
  bool is_refuted() const { return !all_pass(confirmation); }
  double mean_of(const std::string& metric) const;  // Over the trials.
  double margin() const;                            // The least margin over all trials and limits.
};

// Returns the candidate with the trials of these stages, yet to be run.
EvaluatedCandidate evaluation_of(const Candidate& candidate, int first_stage, int last_stage);

// Returns the candidate with the first stage's trials. With a goal, those have the sweep's own
// worlds.
EvaluatedCandidate screening_of(const Candidate& candidate, bool has_goal);

}  // namespace steel_sweep
