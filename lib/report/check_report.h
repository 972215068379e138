// What `steel-sweep check` prints.
#pragma once

#include "lib/report/tables/table.h"
#include "lib/study/check/check_sweep.h"

namespace steel_sweep {

// Returns every figure of a single run, or a row for each run of a sweep, and then the findings.
std::vector<Table> check_tables(const Plan& plan, const CheckReport& report);

// Returns a row for each file, and then the findings of them all.
std::vector<Table> check_tables(const std::vector<CheckedSweep>& files);

// The gains of a run's drives and springs, with their ω_n and ζ.
Table drive_table(const Run& run);

// The top-level keys hold the first run's figures. A sweep also lists each run's under `runs`.
std::string check_json(const Plan& plan, const CheckReport& report);
// Has that of each file under `files`.
std::string check_json(const std::vector<CheckedSweep>& files);

}  // namespace steel_sweep
