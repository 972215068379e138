// The results of running a plan.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/measure/outcome.h"
#include "lib/sim/frame.h"
#include "lib/study/sweep/randomize.h"
#include "lib/study/sweep/shard.h"

namespace steel_sweep {

// One metric over a run's worlds. All are NaN if any world has no figure.
struct MetricStats {
  double mean = 0, min = 0, max = 0;
  // Extremes over single bodies, joints or loops. Limits apply to these, so they leave out the
  // failing worlds that `pass_rate` excuses.
  double least = min, greatest = max;
};

struct FailedWorld {
  int world = 0;
  std::string reason;
};

// The worlds of a run for which lists_worlds holds.
struct WorldTally {
  static constexpr std::size_t kMaxListed = 100;
  int passed = 0, failed = 0;
  std::vector<FailedWorld> first_failures = {};
};

struct RunResult {
  Diagnosis diagnosis;
  std::vector<MetricStats> figures;  // In the order of the run's metrics.
  Watermarks watermarks{};
  Names broken_limits;
  double wall_seconds = 0;  // Of the batch that held world 0; not a benchmark.
  std::optional<Recording> recording;
  Names warnings;  // Warnings from the engine itself.
  // New sizes of the row capacities left at `auto`.
  std::map<std::string, long long> grown_capacities = {};
  std::optional<WorldTally> tally = {};
  double controller_seconds = 0;  // Spent waiting for the controller, in all its batches.

  bool passed() const { return diagnosis.status == Status::kOk && broken_limits.empty(); }
};

// Returns why the run failed, or an empty string if it passed.
inline std::string reason_for(const RunResult& result) {
  return result.diagnosis.status == Status::kOk ? join(result.broken_limits, "; ")
                                                : result.diagnosis.message;
}

struct CostRow {
  std::size_t run = 0;
  int worlds = 0;
  double ms_per_step = 0;  // The median round. NaN if a world blew up, and so stopped costing.
  double spread = 0;       // ms per step, from the fastest round to the slowest
  int steps_per_round = 0;
  double memory_mb = 0;  // 10⁶ bytes
  bool rows_ok = true;
  std::string failure = {};  // How the engine failed, if it did. The row then has no time.
};

struct Machine {
  std::string device;
  std::string instruction_set;
  int threads = 1;
};

// How much of a sweep was run.
struct Coverage {
  std::size_t planned = 0, finished = 0, passed = 0;  // `planned` counts all shards' runs.
  std::size_t recalled = 0;                           // From the journal, by --resume.
  Shard shard = {};
  bool is_interrupted = false;
  // Reference runs among `passed`. They cannot satisfy `gate: any`.
  std::size_t passed_references = 0;

  bool is_complete() const { return !is_interrupted && shard.count == 1; }
};

// A remark on one run.
struct Advice {
  std::string label, text;
};

struct Recommendation {
  std::string label;            // Empty if no run can be recommended.
  std::string needs_cuda;       // What that run has that Newton has only on CUDA, or empty.
  std::vector<Advice> fragile;  // The cheaper runs that passed, and how they then failed.
};

struct Results {
  std::vector<RunResult> runs;  // In the plan's order.
  std::vector<CostRow> cost;    // By world count, then by run.
  Machine machine;
  bool gate_holds = false;
  bool is_undecided = false;  // This shard alone cannot decide the gate; the merge will.
  double wall_seconds = 0;
  std::optional<Coverage> coverage;  // If unset, `runs` is the whole sweep.
  std::vector<Advice> advice;        // The causes and remedies of some failures.
  Recommendation recommendation;
};

inline bool has_recording(const Results& results) {
  return std::ranges::any_of(results.runs,
                             [](const RunResult& run) { return run.recording.has_value(); });
}

inline Coverage coverage_of(const Results& results) {
  const auto passed =
      static_cast<std::size_t>(std::ranges::count_if(results.runs, &RunResult::passed));
  return results.coverage.value_or(Coverage{results.runs.size(), results.runs.size(), passed});
}

// What a dry run expects.
struct Forecast {
  std::size_t runs = 0;
  double world_steps = 0;
  double seconds = 0;  // From the cost model that `tune` ranks with.
  double memory_bytes = 0, disk_bytes = 0;
  bool has_external_runs = false;  // Their time is not counted.
};

}  // namespace steel_sweep
