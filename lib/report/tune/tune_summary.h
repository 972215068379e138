// What both the tables and the JSON of a tuning say of it.
#pragma once

#include "lib/study/tune/tune.h"

namespace steel_sweep {

// One limit of one case, in the trial that came nearest to it.
struct LimitRoom {
  const Run* run;
  const Limit* limit;
  double worst, margin;
};

std::vector<LimitRoom> rooms_of(const EvaluatedCandidate& evaluated);
int worlds_in(const std::vector<Trial>& trials);

// What the real engine said of the finalists that it ran.
Names engine_warnings(const Tuning& tuning);

// Names the cheaper candidate that the target cannot run. The tuning must have one.
std::string describe_ruled_out(const SearchSpace& space, const Tuning& tuning);

}  // namespace steel_sweep
