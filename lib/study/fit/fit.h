// The whole of a fit: find the values, say how well the logs determine them, and score them.
#pragma once

#include "lib/study/fit/task.h"

namespace steel_sweep {

struct FittedValue {
  double value = 0;
  double low = 0, high = 0;  // A 95% interval, within the bounds.
  bool is_identifiable = true;
  bool is_on_bound = false;
  Names confused_with =
      {};  // If it is not identifiable and this is empty, the logs do not excite it.

  // A value that the logs do not excite stays as the scene has it. Those that they cannot tell
  // apart are handed on, since together they are right.
  bool is_written() const { return is_identifiable || !confused_with.empty(); }
};

// A log's predictions, by channel and then by row. Rows that no window has are NaN, and those after
// a blow-up are infinite.
using Predictions = std::vector<std::vector<double>>;

struct Fit {
  std::vector<FittedValue> values;         // In the order of the unknowns.
  std::vector<Predictions> before, after;  // By log: under the scene's own values, and the fitted.
  double excess_over_noise = 0;            // The greatest ratio of a channel's misfit to its noise.
  std::size_t windows = 0;
  bool is_global = false;  // The global search ran.

  double wall_seconds = 0;

  bool has_converged = true;
  bool has_blown_up = false;  // The simulation does so even with the fitted values.
  Names faults;               // Each makes the values worthless.
  Names doubts;               // Each makes the intervals too narrow.

  bool is_sound() const { return faults.empty(); }
};

Fit fit(const FitTask& task, const Catalog& catalog, const RunContext& context);

}  // namespace steel_sweep
