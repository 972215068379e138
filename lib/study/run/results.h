// What came of a plan.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lib/measure/outcome.h"
#include "lib/sim/frame.h"
#include "lib/study/sweep/shard.h"

namespace steel_sweep {

// One metric over a run's worlds. All are NaN if any world has no figure.
struct MetricStats {
  double mean = 0, min = 0, max = 0;
  double least = min, greatest = max;  // Of any one body, joint or loop. Limits hold these.
};

struct RunResult {
  Diagnosis diagnosis;
  std::vector<MetricStats> figures;  // In the order of the run's metrics.
  Watermarks watermarks{};
  Names broken_limits;
  double wall_seconds = 0;  // Of the batch that held world 0; not a benchmark.
  std::optional<Recording> recording;
  Names warnings;                                          // The engine's own.
  std::map<std::string, long long> grown_capacities = {};  // Of those that were left at `auto`.

  bool passed() const { return diagnosis.status == Status::kOk && broken_limits.empty(); }
};

// Why it failed, or else empty.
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
  std::string failure = {};  // If the engine failed, how. There is then no time.
};

struct Machine {
  std::string device;
  std::string instruction_set;
  int threads = 1;
};

// How much of a sweep was run.
struct Coverage {
  std::size_t planned = 0, finished = 0, passed = 0;  // The first counts every shard's.
  std::size_t recalled = 0;                           // From the journal, by --resume.
  Shard shard = {};
  bool is_interrupted = false;
  std::size_t passed_references = 0;  // Of `passed`. They cannot open a gate.

  bool is_complete() const { return !is_interrupted && shard.count == 1; }
};

struct Results {
  std::vector<RunResult> runs;  // In the plan's order.
  std::vector<CostRow> cost;    // By world count, then by run.
  Machine machine;
  bool gate_holds = false;
  bool is_undecided = false;  // Of a shard: nothing fails the gate yet, and the merge will tell.
  double wall_seconds = 0;
  std::optional<Coverage> coverage;  // Without it, `runs` are all that there are.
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
  double seconds = 0;  // By the model that `tune` ranks with.
  double memory_bytes = 0, disk_bytes = 0;
  bool has_external_runs = false;  // Their time is not counted.
};

}  // namespace steel_sweep
