// What `compare` prints.
#pragma once

#include "lib/report/compare/compare.h"
#include "lib/report/tables/table.h"

namespace steel_sweep {

// A row for each change.
Table comparison_table(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
std::string comparison_junit(const Comparison& comparison);

}  // namespace steel_sweep
