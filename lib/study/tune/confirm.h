// Reruns a candidate on the engine that its answer is for.
#pragma once

#include "lib/study/tune/evaluation.h"

namespace steel_sweep {

struct Confirmation {
  std::optional<bool> holds;             // Unset if no real engine ran.
  std::shared_ptr<const Solver> engine;  // Null likewise.
  std::string obstacle = {};             // Why none ran.
  bool is_hopeless = false;  // It failed for a cause that other settings would not remove.
};

// Fills in EvaluatedCandidate::confirmation, unless the candidate's own solver is a real engine.
Confirmation confirm(const SearchSpace& space, EvaluatedCandidate& finalist,
                     const RunContext& context);

}  // namespace steel_sweep
