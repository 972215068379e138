// What `fit` is asked to do: a model, its logs, and the numbers to find.
#pragma once

#include "lib/study/fit/log.h"
#include "lib/study/sweep/bounds.h"
#include "lib/study/sweep/replan.h"

namespace steel_sweep {

// A number to find.
struct Unknown : ValueRange {
  std::string key;                     // A setting.
  std::optional<double> written = {};  // The scene's own value, if the key stands for just one.
  // It was not asked for, and is fitted only so that it biases nothing else.
  bool is_nuisance = false;
};

using Shares = std::vector<double>;  // One for each unknown.

enum class Method { kAuto, kLocal, kGlobal };

struct FitTask {
  std::string name;
  Sweep sweep;  // It has a variant for each log.
  Plan plan;    // A run for each log, with the scene's own values.
  std::vector<Log> logs;
  std::vector<Unknown> unknowns;
  double window = 1;         // s
  double longest_delay = 0;  // s, between the bounds.
  Method method = Method::kAuto;
  // The values are to be those of the continuous model, and not those that suit one step.
  bool is_continuous = false;

  // Returns the unknowns as KEY=VALUE.
  Names settings_at(const Shares& shares) const;
};

const Names& fit_keys();

// Runs the references among the logs. Throws InputError.
FitTask read_fit(const std::filesystem::path& file, const Names& overrides, const Names& allowed,
                 const Catalog& catalog, const RunContext& context);

}  // namespace steel_sweep
