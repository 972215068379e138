// One point of a sweep: a scene, a solver and its settings, and the limits that it must meet.
#pragma once

#include <memory>

#include <map>
#include "lib/io/scene/compile_scene.h"
#include "lib/io/yaml/node.h"
#include "lib/measure/metric.h"
#include "lib/sim/world_config.h"

namespace steel_sweep {

constexpr const char* kFreeBodyRows = "free_body_constraint_max";
constexpr const char* kArticulationRows = "articulation_constraint_max";

struct Randomization;

// What a run simulates and measures. Runs that override the scene alike share one.
struct CompiledScene {
  std::string scene_name;
  std::string fingerprint;  // A hash of the scene's content, whatever its comments and layout.
  SceneModel model;
  Metrics metrics;
  std::shared_ptr<const Node> document = {};  // The scene as written.
  std::string metrics_fingerprint = {};       // The text of the metrics that the sweep adds.
  std::string data_fingerprint =
      {};  // The text of `randomize`, and hashes of the files that a controller is given.
  std::shared_ptr<const Randomization> random = {};  // Null unless each world has its own numbers.
};

struct Run;

// A limit that is `within` a distance `of` another run's figure.
struct Closeness {
  double distance = 0;
  bool is_share = false;  // Of that figure. Otherwise it is in the metric's unit.
  std::string label;      // Of the other run, or empty for the converged one.
  SourceLocation place;
  std::shared_ptr<const Run> run = {};  // The one with that label.
  std::string obstacle = {};            // Why there is no such figure.
  // With `randomize`, each world is also held to the world with the same draws.
  std::map<int, std::pair<double, double>> world_bounds = {};
};

struct Limit {
  std::string metric;
  std::optional<double> min, max;
  // The metric's index in the run's metrics, if it is there.
  std::optional<std::size_t> place = {};
  std::optional<Closeness> closeness = {};  // LimitReferences turns it into `min` and `max`.

  bool lacks_bounds() const { return closeness && !min; }
};

// The worst values over a run's drives, springs and penalty contacts.
struct Stiffness {
  double omega_n_dt = 0;  // The greatest.
  double zeta = 0;        // The least; NaN if nothing has a stiffness.
  double step_ratio = 0;  // The step divided by the longest that is stable with explicit springs.
};

struct ErrorFinding {
  std::string code, message;
};

// The model file that a run's engine loads by itself.
struct OwnFile : ModelFile {
  Features features;  // What the engine takes from the file, though it could not take it from us.
  bool is_whole = false;  // The solver is the file's own, so what we drop is not lost.
  std::size_t first_dropped = 0, dropped_count = 0;  // The file's lines in the scene's `dropped`.
  bool is_as_written = false;  // It is whole, and the run changes nothing in its model.
};

struct Run {
  std::string id;  // Follows from the scene and the settings.
  std::string label;
  Settings settings;
  std::shared_ptr<const CompiledScene> compiled;
  std::vector<Limit> limits;
  Clock clock;
  int worlds = 1;
  int first_world = 0;
  double pass_rate = 1;
  Jitter jitter;
  std::uint64_t draw_seed = 0;
  Cadence pd_ticks;            // When explicit PD drives are worked out.
  bool has_delay = false;      // In some world.
  bool is_randomised = false;  // It stays set in the run of one world, whose scene has been drawn.
  bool is_steered = false;     // Its controls come from a ControlLoop, not straight from its table.
  std::shared_ptr<const Solver> solver;
  std::shared_ptr<const ControlTable> controls;
  std::shared_ptr<const OwnFile> file;   // May be null.
  std::optional<Stiffness> stiffness;    // Filled in by the checks.
  Names assigned;                        // The settings that the sweep or the command line gives.
  Names defaulted;                       // The settings that the target of a tuning gives.
  Names automatic;                       // The solver's settings that were left at `auto`.
  Names allowed;                         // The codes of the findings that the user accepts.
  std::vector<ErrorFinding> errors;      // Filled in by the checks, accepted or not.
  bool is_reference = false;             // Another run's `deviation` or limit names this run.
  bool has_other_variants = false;       // The sweep has several variants.
  std::size_t variant = 0;               // An index into Sweep::variants.
  std::optional<double> modelled_cost;   // ms for a simulated second; see run/cost_model.h.
  std::shared_ptr<const Run> reference;  // The run that `deviation` metrics compare with.

  const SceneModel& model() const { return compiled->model; }
  const Metrics& metrics() const { return compiled->metrics; }
};

inline bool is_built_in(const Run& run) { return run.solver->is_built_in(); }

inline bool is_on_mujoco_lanes(const Run& run) { return is_built_in(run) && run.solver->is_mujoco; }

inline bool has_controller(const Run& run) { return run.model().scene.controller.has_value(); }

// Whether one world, run again alone, is sure to do just the same.
inline bool repeats_exactly(const Run& run) { return is_built_in(run) && !has_controller(run); }

// Whether results list the worlds that failed.
inline bool lists_worlds(const Run& run) { return run.compiled->random || run.pass_rate < 1; }

// How many of so many worlds may fail.
inline std::size_t allowed_failures(const Run& run, std::size_t worlds) {
  constexpr double kRounding = 1e-9;
  return std::min(
      static_cast<std::size_t>((1 - run.pass_rate) * static_cast<double>(worlds) + kRounding),
      worlds - 1);
}

inline bool has_feature(const Run& run, Feature feature) {
  return run.solver->has(feature) || (run.file && contains(run.file->features, feature));
}

// The run's settings as typed options.
SolverOptions options_of(const Run& run);
// What the simulator needs to step the run's worlds. It has no Monitor.
WorldConfig config_of(const Run& run);
// Like config_of, but with every setting by name, for a script or for lines to paste into another
// engine.
WorldConfig exported_config_of(const Run& run);
// World 0 starts as written, and the others are jittered.
State start_of(const Run& run, int world);

}  // namespace steel_sweep
