// Where a SweepRunner sends its results. lib/report has the writer of the usual files.
#pragma once

#include <functional>
#include <memory>

#include "lib/io/files/output_folder.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

constexpr const char* kReplayName = "replay.json";
constexpr const char* kPageName = "report.html";

// The files that every sweep writes, besides its journal.
inline Names result_file_names() {
  return {"results.json", "results.csv", "table.md", "junit.xml", "benchmark.json", kPageName};
}

// Every function throws RunError. Until `finish` ends, the folder's old files are as they were.
class ResultWriter {
 public:
  virtual ~ResultWriter() = default;

  // Takes the next runs of the sweep.
  virtual void add(const Plan& chunk, const Results& results) = 0;
  // Ends the sweep. These runs may be only a selection of those that were added.
  virtual void finish(const Plan& plan, const Results& results) = 0;
};

// Between them, the outline's runs have every setting and metric. Both arguments outlive the
// writer.
using MakeResultWriter = std::function<std::unique_ptr<ResultWriter>(
    OutputFolder& folder, const Plan& outline, bool records)>;

}  // namespace steel_sweep
