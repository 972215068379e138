// What `steel-sweep diff` prints.
#pragma once

#include "lib/report/tables/table.h"
#include "lib/study/diff/diff.h"

namespace steel_sweep {

// Returns the changes with the verdict, and then their effect on the joints if they have any.
std::vector<Table> diff_tables(const ModelDiff& diff);
std::string diff_json(const ModelDiff& diff);

// "hip, knee", or "hip and 11 more"
std::string describe_subjects(const ModelChange& change);

}  // namespace steel_sweep
