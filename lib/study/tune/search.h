// The rule by which a candidate is accepted, and the search for the cheapest that is.
//
// A candidate is screened on the scene as written and on one jittered start. It must then hold on
// fresh starts, drawn from a seed that is its own, under each contact order. The rule looks at
// nothing but the candidate, so trying the cheapest first finds just what trying them all would.
#pragma once

#include "lib/study/run/simulate.h"
#include "lib/study/tune/space.h"

namespace steel_sweep {

// Some worlds of one case.
struct Trial {
  Run run;
  int first_world = 0;
  int worlds = 1;
  RunResult result = {};
};

// Stage 0 is the screening.
constexpr int kStageCount = 4;

// Returns a stage's trials, without results. A stage is empty if it would only repeat another.
std::vector<Trial> trials_of(const std::vector<Run>& cases, int stage);

// Fills in the results.
void run_trials(const std::vector<Trial*>& trials, const RunContext& context, bool stops_early);

// The trials of accepted candidates that ran to their ends, by the candidate's index.
using AcceptedTrials = std::map<std::size_t, std::vector<Trial>>;

// Tries the candidates from the cheapest on, until `wanted` of them have passed every stage.
// Returns the number of stages passed by each candidate that was tried.
std::vector<int> search(const std::vector<Candidate>& candidates, std::size_t wanted,
                        const RunContext& context, AcceptedTrials* accepted = nullptr);

}  // namespace steel_sweep
