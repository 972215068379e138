// Runs a sweep's shards as a Slurm job array, with a job that merges them.
#pragma once

#include "lib/study/run/simulate.h"

namespace steel_sweep {

struct SlurmRequest {
  std::filesystem::path folder;  // The shards go in its subfolder `shards`.
  std::size_t tasks = 1;
  Names sbatch_options;
  Names shard_command;  // Lacks only --shard, --out and --resume.
  Names merge_command;  // Lacks only the folders and --out.
  bool resume = false;
  std::function<void(const std::string&)> note;
};

// What the merge job printed, and its exit code.
struct MergeOutcome {
  int code = 0;
  std::string out, err;
};

// Waits for the end, and submits again whatever did not finish. Throws RunError; or Interrupted,
// having cancelled its jobs. If this process is killed, the jobs go on.
MergeOutcome run_on_slurm(const SlurmRequest& request, const Plan& outline, std::size_t run_count,
                          const Progress& progress);

}  // namespace steel_sweep
