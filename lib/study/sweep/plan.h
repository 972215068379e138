// A sweep, expanded into runs that are ready to simulate. Making one finds every input error.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/precise/clock.h"
#include "lib/io/settings/catalog.h"
#include "lib/io/yaml/yaml.h"
#include "lib/measure/metric.h"
#include "lib/sim/solvers.h"
#include "lib/study/sweep/run.h"
#include "lib/study/sweep/shard.h"
#include "lib/study/sweep/tolerances.h"

namespace steel_sweep {

enum class Gate { kAll, kAny, kNone };

const Names& gate_names();

struct CostRequest {
  std::vector<int> worlds = {1, 64, 1024};
  int rounds = 7;
};

struct Plan {
  std::string name;
  std::vector<InputFile> inputs;  // The sweep first.
  Names overrides;                // From the command line.
  Names only;                     // The run ids or labels given to --only.
  ImportOptions import_options;
  Names allowed;  // The codes of the findings that the user accepts.
  std::vector<Run> runs;
  Gate gate = Gate::kAll;
  std::optional<CostRequest> cost;
  MetricTolerances tolerances;
  Names notes;  // What is allowed, but may not be what the user meant.
};

// `overrides` are the command line's KEY=VALUE arguments. A scene file counts as a sweep of one
// run. Throws InputError.
Plan make_plan(const std::filesystem::path& file, const Names& overrides,
               const Catalog& catalog = {});
Plan make_plan(Document document, const Names& overrides, const Catalog& catalog);

struct Sweep;
struct Layer;

Plan make_plan(const Sweep& sweep, const Names& overrides, const Catalog& catalog);

// Returns the sweep's runs with `trial` applied in place of the command line. Labels omit the
// `searched` settings. Combinations that the solver rejects are skipped, and so are reference runs,
// which stay as they are in `written`.
std::vector<Run> plan_trials(const Sweep& sweep, const Layer& trial, const Names& searched,
                             const Plan& written, const Catalog& catalog);

}  // namespace steel_sweep
