// Holds what a run asks for against what its solver has, so that nothing is dropped in silence.
#pragma once

#include <functional>

#include "lib/study/sweep/plan.h"

namespace steel_sweep {

struct FeatureRule {
  Feature feature;
  std::string words;  // As in "the material key `ke`".
  // What comes of it under a solver that lacks it. Empty if the run cannot do without it.
  std::string consequence;
  std::function<bool(const Run&)> in_use;
  // Without it the motion is another, so the checks report it as an error, and not as a note.
  bool is_physics = false;
};

const std::vector<FeatureRule>& feature_rules();

// Throws InputError at `place` if the solver lacks something that the run cannot do without.
void refuse_missing_features(const Run& run, const SourceLocation& place);

// One line for each key of the bodies or materials without which the motion is another.
Names describe_dropped_physics(const Run& run);

// One line for each other thing that it lacks.
Names describe_ignored_features(const Run& run);

}  // namespace steel_sweep
