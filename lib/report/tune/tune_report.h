// What a tuning prints and writes.
#pragma once

#include <filesystem>

#include "lib/io/files/output_folder.h"
#include "lib/report/tables/table.h"
#include "lib/study/tune/tune.h"

namespace steel_sweep {

// The first is of the finalists, or of the nearest miss.
std::vector<Table> tune_tables(const SearchSpace& space, const Tuning& tuning);
std::string tune_json(const SearchSpace& space, const Tuning& tuning);

// A sweep of the winner's cases, for a file in `folder`.
std::string tuned_sweep(const SearchSpace& space, const Candidate& winner,
                        const std::filesystem::path& folder);

// tune.json, tune.md and, if there is a winner, tuned.yaml. Otherwise an old one of ours is
// removed.
void write_tuning(OutputFolder& folder, const SearchSpace& space, const Tuning& tuning);
// Copies the folder's last answer, if it has one, to the folder of previous results.
void keep_previous_tuning(const OutputFolder& folder);

void claim_for_tuning(const OutputFolder& folder);

}  // namespace steel_sweep
