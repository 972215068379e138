// What a tuning says when no candidate passes: which came nearest, and what would cure it.
#pragma once

#include "lib/study/tune/evaluation.h"

namespace steel_sweep {

// Returns the candidate with the best margin, among those that passed the most stages.
EvaluatedCandidate find_nearest_miss(const SearchSpace& space, const std::vector<int>& passed,
                                     const RunContext& context);

// Returns the causes that `check` knows, and the first suspect that makes the nearest miss or the
// costliest candidate pass every stage. If the target lacks that cure, the first that it has
// follows.
Names explain_miss(const SearchSpace& space, const EvaluatedCandidate& miss,
                   const RunContext& context);

}  // namespace steel_sweep
