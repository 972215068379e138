// One run as results.json holds it. Whatever writes, compares or shows a run's results goes through
// this record.
#pragma once

#include <filesystem>
#include <map>

#include "lib/study/run/results.h"
#include "lib/study/sweep/run.h"
#include "lib/study/sweep/tolerances.h"

namespace steel_sweep {

// A metric over a run's worlds. A number that is missing is NaN.
struct FigureRecord {
  std::string name, unit;
  double mean = kMissing, min = kMissing, max = kMissing;
  std::string kind = {};  // Empty in results that do not say.
};

// The external engine that made a run.
struct EngineRecord {
  std::string device;
  Versions versions;
  std::string loader = {};  // The call by which it loaded the user's own file, if it did.
};

struct WorldRecord {
  long long world = 0;
  std::string reason;  // Empty if it passed.
  Draws draws;
};

// The worlds of a run with `randomize` or a `pass_rate`.
struct WorldsRecord {
  long long passed = 0, failed = 0;
  std::vector<WorldRecord> listed = {};  // The first that failed, or the one that ran alone.
};

struct RunRecord {
  // These fields are known before the run is simulated.
  std::string id, label;
  std::string scene, scene_key;  // The scene's name, and a digest of its content.
  std::vector<Settings::Entry> settings;
  std::vector<Limit> limits;

  std::string status = {}, message = {};
  bool passed = false;
  Names broken_limits = {};
  std::vector<FigureRecord> figures = {};
  std::vector<ErrorFinding> allowed = {};  // The errors that the user accepted.
  std::optional<Stiffness> stiffness = {};
  std::optional<double> modelled_cost = {};  // ms per simulated second
  std::optional<EngineRecord> engine = {};
  Names warnings = {};
  std::optional<Watermarks> watermarks = {};
  std::optional<WorldsRecord> worlds = {};

  // Returns why the run failed, or an empty string.
  std::string reason() const { return message.empty() ? join(broken_limits, "; ") : message; }
};

RunRecord planned_record_of(const Run& run);
RunRecord record_of(const Run& run, const RunResult& result);
WorldsRecord worlds_record_of(const Run& run, const WorldTally& tally, std::size_t most);
EngineRecord engine_record_of(const Solver& solver);

// One cell of a cost table.
struct TimeRecord {
  std::string label;  // The label of the run that was timed.
  long long worlds = 0;
  double ms_per_step = kMissing, spread = kMissing;
  bool rows_ok = true;
};

struct StoredResults {
  std::vector<RunRecord> runs;
  std::vector<TimeRecord> times;
  std::string machine;
  MetricTolerances tolerances;
  bool is_complete = true;  // False for an interrupted sweep or a shard.
};

// `path` is a results folder or its results.json. Throws InputError.
StoredResults load_results(const std::filesystem::path& path);

}  // namespace steel_sweep
