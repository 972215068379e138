// Compares new results with old ones.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "lib/base/text.h"

namespace steel_sweep {

// What the command line asks for. A metric may change by absolute + relative·|old| + its noise.
struct Tolerances {
  std::map<std::string, double> absolute, relative;  // The entry for "" is for all other metrics.
  std::optional<double> time;  // The fraction by which a step may slow. If unset, time is ignored.
  bool allows_noise = true;
  bool worse_only = false;
};

struct Change {
  std::string what, before, after;
  std::string remark = {};
  bool fails = false;
};

struct RunComparison {
  std::string label;
  std::vector<Change> changes;

  bool passed() const;
};

struct Comparison {
  std::vector<RunComparison> runs;  // One for each old run.
  Names new_runs;                   // Runs that match no old run. They are not failures.
  std::vector<Change> faults;       // Problems with a whole file, not with one run.
  std::size_t matched = 0, figures = 0, times = 0;
  bool worse_only = false;

  bool passed() const;
};

// Each path is a results folder or file. Throws InputError.
Comparison compare_results(const std::filesystem::path& before, const std::filesystem::path& after,
                           const Tolerances& tolerances);

}  // namespace steel_sweep
