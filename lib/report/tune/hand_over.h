// The winner in the terms of its target: apply.py, and the lines to paste.
#pragma once

#include "lib/study/tune/tune.h"

namespace steel_sweep {

// Both are empty if the target is our own solver. The lines are for the first case.
Names answer_lines(const SearchSpace& space, const EvaluatedCandidate& winner);
std::string answer_script(const SearchSpace& space, const EvaluatedCandidate& winner);

}  // namespace steel_sweep
