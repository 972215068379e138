// The two searches for the unknowns. Both repeat exactly.
#pragma once

#include "lib/study/fit/residuals.h"

namespace steel_sweep {

// What the bounds alone say of a share, as its inverse variance. It keeps an unknown that the logs
// say nothing of from wandering.
constexpr double kBoundsInformation = 1;

struct Descent {
  Shares shares;
  Linearization linearization;  // At `shares`.
  int iterations = 0;
  bool has_converged = false;
};

// Levenberg-Marquardt, within the bounds. Whole numbers stay as they are.
Descent descend(Residuals& residuals, const std::vector<Unknown>& unknowns, Shares start);

// A scatter of candidates side by side, and then a controlled random search from the best of them.
Shares search_globally(const Residuals& residuals, const Shares& start, int evaluations);

}  // namespace steel_sweep
