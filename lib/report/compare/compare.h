// Holds new results against old ones.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "lib/base/text.h"

namespace steel_sweep {

// A figure may move by absolute + relative·|old|. The entry for "" serves every other metric.
struct Tolerances {
  std::map<std::string, double> absolute = {{"", 1e-6}};
  std::map<std::string, double> relative = {{"", 1e-3}};
  std::optional<double> time;  // A share by which a step may slow. Without it, time is not judged.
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
  Names new_runs;                   // That match no old one; they fail nothing.
  std::vector<Change> faults;       // Of the two files as wholes.
  std::size_t matched = 0, figures = 0, times = 0;

  bool passed() const;
};

// Each path is a results folder or file. Throws InputError.
Comparison compare_results(const std::filesystem::path& before, const std::filesystem::path& after,
                           const Tolerances& tolerances);

}  // namespace steel_sweep
