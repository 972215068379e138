// The codes of `check`'s findings, and of the declared limits that a run can break.
#pragma once

#include "lib/base/text.h"

namespace steel_sweep {

const Names& finding_codes();

// Those that are faults of the model itself, whatever the solver, the step and the task.
const Names& model_finding_codes();

}  // namespace steel_sweep
