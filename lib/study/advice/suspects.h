// What may have made a run fail, each with the settings that would put it right.
#pragma once

#include "lib/study/run/results.h"

namespace steel_sweep {

struct Suspect {
  std::string cause;         // A sentence, without its full stop.
  Names settings;            // As KEY=VALUE.
  bool adds_effort = false;  // The settings only make the solver work harder.
};

// Lists the suspects that the run has, those in the model before those in the solver's effort.
std::vector<Suspect> suspects_of(const Run& run);

// Words a suspect whose settings were seen to cure the run.
std::string describe_cure(const Suspect& suspect);

// Returns the findings of `check` that explain a failure, and that no setting cures.
Names causes_in_model(const Run& run);

}  // namespace steel_sweep
