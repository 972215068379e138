// The whole job: simulate, record, judge and time.
#pragma once

#include "lib/run/simulate.h"

namespace steel_sweep {

enum class Record {
  kAuto,  // Every run of a small sweep; the best and some failing runs of a large one.
  kAll,
  kNone
};

// Times the runs too if the plan has a `cost`.
Results run_plan(const Plan& plan, const Workshop& workshop, Record record);

}  // namespace steel_sweep
