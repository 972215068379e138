// What `steel-sweep check` prints.
#pragma once

#include "lib/report/tables/table.h"
#include "lib/study/check/check.h"

namespace steel_sweep {

// Every figure of a lone run, or a row for each run of a sweep; then the findings.
std::vector<Table> check_tables(const Plan& plan, const CheckReport& report);

// The gains of a run's drives and springs, with their ω_n and ζ.
Table drive_table(const Run& run);

// The first run's figures stand at the top, and a sweep's under `runs` too.
std::string check_json(const Plan& plan, const CheckReport& report);

}  // namespace steel_sweep
