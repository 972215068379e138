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
constexpr int kFreshWorlds = 16;  // Per contact order, unless the sweep asks for more.

// Returns a stage's trials, without results. A stage is empty if it would only repeat another.
std::vector<Trial> trials_of(const std::vector<Run>& cases, int stage);

// Fills in the results.
void run_trials(const std::vector<Trial*>& trials, const RunContext& context, bool stops_early);
void run_trials(std::vector<Trial>& trials, const RunContext& context, bool stops_early);

bool all_pass(const std::vector<Trial>& trials);

// Says why the first of the trials that failed did so, and under which contact order, or returns
// "".
std::string first_failure(const std::vector<Trial>& trials, bool names_run = true);

// The trials of accepted candidates that ran to their ends, by the candidate's index.
using AcceptedTrials = std::map<std::size_t, std::vector<Trial>>;

// The number of stages passed by a candidate that was never tried, although a costlier one was.
constexpr int kPassedOver = -1;

// Tries the candidates from index `first` on, until `wanted` of those have passed every stage.
// `passed` holds the number of stages passed by each candidate so far, and is extended.
void search_on(std::span<const Candidate> candidates, std::size_t first, std::size_t wanted,
               const RunContext& context, std::vector<int>& passed, AcceptedTrials* accepted);

// Likewise from the cheapest. Returns `passed`.
std::vector<int> search(std::span<const Candidate> candidates, std::size_t wanted,
                        const RunContext& context);

}  // namespace steel_sweep
