// Builds report.html, a self-contained page. Its source is in web/.
#pragma once

#include <filesystem>

#include "lib/report/compare/compare.h"
#include "lib/study/checkpoint/result_writer.h"
#include "lib/study/tune/tune.h"

namespace steel_sweep {

std::string results_page(const Plan& plan, const Results& results);

// Simulates the winner and its rivals once more, to record them for the page.
std::string tuning_page(const SearchSpace& space, const Tuning& tuning, const RunContext& context);

// Builds the page for a results folder, a results.json or any replay file. Throws InputError.
std::string stored_page(const std::filesystem::path& path);

// The new results' page, with the changes and the old recordings. Throws InputError.
std::string comparison_page(const Comparison& comparison, const std::filesystem::path& before,
                            const std::filesystem::path& after);

}  // namespace steel_sweep
