// `steel-sweep check` of one file: which findings it lists, and which of them fail it.
#pragma once

#include <set>

#include "lib/study/check/check.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

struct CheckRequest {
  bool model_only = false;
  Names denied = {};        // "warning", or the codes of findings that are to be errors.
  std::string target = {};  // Of --for, or empty.
  // The codes and the bodies or joints of findings that are accepted.
  std::set<std::pair<std::string, std::string>> known = {};
};

struct CheckedSweep {
  std::string file;
  Plan plan = {};  // Has no runs if an inertia keeps the scene from being compiled.
  CheckReport report = {};
  std::string input_error = {};  // Why the file could not be read, or empty.

  bool passed() const { return input_error.empty() && !report.has_error(); }
};

// Throws InputError for what cannot be denied.
void expect_deniable(const Names& denied);

// Throws InputError.
CheckedSweep check_sweep(const Sweep& sweep, const Names& overrides, const Catalog& catalog,
                         const CheckRequest& request);

}  // namespace steel_sweep
