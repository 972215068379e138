// The files that a sweep leaves behind.
#pragma once

#include <filesystem>

#include "lib/plan/plan.h"
#include "lib/run/results.h"

namespace steel_sweep {

// Writes results.json, results.csv, table.md and, if any run was recorded, replay.json.
// Throws RunError.
void write_results(const std::filesystem::path& folder, const Plan& plan, const Results& results);

// An earlier run's file would pass for this one's. One that lacks our mark near its start is
// someone else's, and is left alone.
void remove_if_marked(const std::filesystem::path& path, const std::string& mark);

}  // namespace steel_sweep
