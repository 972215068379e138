// The files that a sweep leaves behind.
#pragma once

#include "lib/io/files/output_folder.h"
#include "lib/study/run/results.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

constexpr const char* kReplayName = "replay.json";

// Those that every sweep writes, but for its journal.
Names result_file_names();

// Every function throws RunError. Until `finish` ends, the folder's old files are as they were.
class ResultFiles {
 public:
  // The outline's runs have between them every setting and metric. Both must outlive this.
  ResultFiles(OutputFolder& folder, const Plan& outline, bool records);

  // The next runs of results.json and results.csv.
  void add(const Plan& stretch, const Results& results);

  // The other files, from these runs, which may be only a selection of those added.
  void finish(const Plan& plan, const Results& results);

 private:
  OutputFolder* folder_;
  const Plan* outline_;
  std::size_t runs_added_ = 0;
  bool has_started_ = false;
};

}  // namespace steel_sweep
