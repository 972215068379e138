#include "lib/report/results_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "lib/base/files.h"
#include "lib/base/version.h"
#include "lib/report/json.h"
#include "lib/report/junit.h"
#include "lib/report/tables.h"

namespace steel_sweep {

void remove_if_marked(const std::filesystem::path& path, const std::string& mark) {
  std::array<char, 1024> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());

  if (std::string_view(start.data(), start.size()).find(mark) == std::string::npos) return;
  std::error_code error;
  std::filesystem::remove(path, error);
  if (error)
    throw RunError(fmt::format("cannot remove the old `{}`: {}", path.string(), error.message()));
}

void write_results(const std::filesystem::path& folder, const Plan& plan, const Results& results) {
  prepare_folder(folder);
  if (std::ranges::any_of(results.runs,
                          [](const RunResult& run) { return run.recording.has_value(); })) {
    write_file(folder / "replay.json", replay_json(plan, results));
  } else {
    remove_if_marked(folder / "replay.json", fmt::format(R"("program":"{}")", kProgramName));
  }
  write_file(folder / "results.csv", to_csv(flat_table(plan, results)));
  write_file(folder / "table.md", to_markdown(result_tables(plan, results)));
  write_file(folder / "junit.xml", junit_xml(plan, results));
  write_file(folder / "benchmark.json", benchmark_json(plan, results));
  write_file(folder / "results.json", results_json(plan, results));
}

}  // namespace steel_sweep
