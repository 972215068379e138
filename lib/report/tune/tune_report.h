// What a tuning prints and writes.
#pragma once

#include <filesystem>

#include "lib/io/files/output_folder.h"
#include "lib/report/tables/table.h"
#include "lib/study/tune/tune.h"

namespace steel_sweep {

// The first table lists the finalists, or the nearest miss if no candidate passed.
std::vector<Table> tune_tables(const SearchSpace& space, const Tuning& tuning);
std::string tune_json(const SearchSpace& space, const Tuning& tuning);

// Says on which engine the winner held, or why it is unconfirmed.
std::string describe_confirmation(const SearchSpace& space, const Tuning& tuning);

// A sweep of the winner's cases, for a file in `folder`.
std::string tuned_sweep(const SearchSpace& space, const Candidate& winner,
                        const std::filesystem::path& folder);

// Writes tune.json, tune.md and, if there is a winner, tuned.yaml and apply.py. Without a winner,
// those that we wrote earlier are removed.
void write_tuning(OutputFolder& folder, const SearchSpace& space, const Tuning& tuning);
// Copies the folder's last tuning, if it has one, to the folder of previous results.
void keep_previous_tuning(const OutputFolder& folder);

void claim_for_tuning(const OutputFolder& folder);

}  // namespace steel_sweep
