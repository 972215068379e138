// What has to be run before the search can take the candidates in order.
#pragma once

#include "lib/study/tune/search.h"

namespace steel_sweep {

// Gives the limits their references, spends the budget of a sampled space, and ranks the candidates
// by the sweep's goal if it has one.
void explore(SearchSpace& space, const RunContext& context);

}  // namespace steel_sweep
