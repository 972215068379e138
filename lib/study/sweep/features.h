// Compares what a run asks for with what its solver has, so that nothing is dropped in silence.
#pragma once

#include <functional>

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct FeatureRule {
  Feature feature;
  std::string words;  // As in "the material key `ke`".
  // The effect under a solver that lacks the feature. Empty if the run cannot do without the
  // feature.
  std::string consequence;
  std::function<bool(const Run&)> in_use;
  // Lacking the feature changes the motion, so the checks report an error instead of a note.
  bool is_physics = false;
};

const std::vector<FeatureRule>& feature_rules();

// Throws InputError at `place` if the solver lacks something that the run cannot do without.
void refuse_missing_features(const Run& run, const SourceLocation& place);

// Returns a line for each body or material key that the solver ignores although it changes the
// motion.
Names describe_dropped_physics(const Run& run);

// Returns a line for every other feature or setting in use that has no effect under the solver.
Names describe_ignored_features(const Run& run);

}  // namespace steel_sweep
