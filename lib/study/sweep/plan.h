// A sweep, expanded into runs that are ready to simulate. Making one finds every input error.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/precise/clock.h"
#include "lib/io/yaml/yaml.h"
#include "lib/measure/metric.h"
#include "lib/sim/solvers.h"
#include "lib/study/sweep/shard.h"

namespace steel_sweep {

// What a run simulates and measures. Runs that override the scene alike share one.
struct CompiledScene {
  std::string scene_name;
  std::string fingerprint;  // Of the scene's content, whatever its comments and layout.
  Model model;
  Metrics metrics;
  std::shared_ptr<const Node> document = {};  // The scene as written.
  std::string metrics_fingerprint = {};       // Of those that the sweep adds.
};

struct Limit {
  std::string metric;
  std::optional<double> min, max;
  std::optional<std::size_t> place = {};  // Of the metric among the run's, if it has it.
};

// The worst over a run's drives, springs and penalty contacts.
struct Stiffness {
  double omega_n_dt = 0;  // The greatest.
  double zeta = 0;        // The least; NaN if nothing has a stiffness.
  double step_ratio = 0;  // The step over the longest that explicit ones would stand.
};

struct ErrorFinding {
  std::string code, message;
};

struct Run {
  std::string id;  // Follows from the scene and the settings.
  std::string label;
  Settings settings;
  std::shared_ptr<const CompiledScene> compiled;
  std::vector<Limit> limits;
  Clock clock;
  int worlds = 1;
  Jitter jitter;
  std::shared_ptr<const Solver> solver;
  std::shared_ptr<const ControlTable> controls;
  std::optional<Stiffness> stiffness;  // Filled in by the checks.
  Names assigned;                      // The settings that the sweep or the command line gives.
  Names automatic;                     // The solver's settings that were left at `auto`.
  Names allowed;                       // The codes of the findings that the user accepts.
  std::vector<ErrorFinding> errors;    // Filled in by the checks, accepted or not.
  bool is_reference = false;           // Another run's `deviation` names it.
  bool has_other_variants = false;     // Its sweep has several.
  std::size_t variant = 0;             // In Sweep::variants.
  std::optional<double>
      modelled_cost;  // ms for a simulated second; see lib/study/run/cost_model.h.
  std::shared_ptr<const Run> reference;  // Of its `deviation` metrics.

  const Model& model() const { return compiled->model; }
  const Metrics& metrics() const { return compiled->metrics; }
};

inline bool is_native(const Run& run) {
  return !run.solver || run.solver->family == Family::kNative;
}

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
  Names only;                     // Likewise: the ids or labels that it is narrowed to.
  ImportOptions import_options;
  Names allowed;  // The codes of the findings that the user accepts.
  std::vector<Run> runs;
  Gate gate = Gate::kAll;
  std::optional<CostRequest> cost;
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

// The runs of a sweep with `trial` laid over it in place of the command line. Labels leave the
// `searched` settings out. So are combinations that the solver rejects left out, and references,
// which stay as they are in `written`.
std::vector<Run> plan_trials(const Sweep& sweep, const Layer& trial, const Names& searched,
                             const Plan& written, const Catalog& catalog);

}  // namespace steel_sweep
