#include "lib/study/sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/caps.h"
#include "lib/base/hash_set.h"
#include "lib/base/stopwatch.h"
#include "lib/io/files/digest.h"
#include "lib/io/scene/control_table.h"
#include "lib/io/scene/read_metrics.h"
#include "lib/study/sweep/automatic.h"
#include "lib/study/sweep/compile_variant.h"
#include "lib/study/sweep/features.h"
#include "lib/study/sweep/grid.h"
#include "lib/study/sweep/limits.h"
#include "lib/study/sweep/notes.h"
#include "lib/study/sweep/other_solver.h"
#include "lib/study/sweep/own_file.h"
#include "lib/study/sweep/randomize.h"
#include "lib/study/sweep/references.h"
#include "lib/study/sweep/resolve.h"
#include "lib/study/sweep/run_source.h"

namespace steel_sweep {
namespace {

void add_steering(Run& run) {
  run.pd_ticks = endless_cadence(run.settings.number_or("pd_hz", run.settings.number("control_hz")),
                                 run.clock.dt);
  run.has_delay = any_dof_of(run, [](const ModelDof& dof) { return dof.delay > 0; });
  // An external engine follows one table for all its worlds.
  run.is_steered = has_controller(run) || run.has_delay ||
                   any_dof_of(run, &ModelDof::has_explicit_pd) ||
                   (run.compiled->random && !is_built_in(run));
}

}  // namespace

class Planner {
 public:
  // With `searched`, the planner makes tuning trials: see plan_trials.
  Planner(const Sweep& sweep, Layer command_line, const Catalog& catalog,
          const Names* searched = nullptr, const Plan* written = nullptr)
      : catalog_(&catalog),
        sweep_(sweep),
        command_line_(std::move(command_line)),
        searched_(searched) {
    const std::filesystem::path file = sweep_.inputs[0].path;
    plan_.name = file.stem().string();
    plan_.inputs = sweep_.inputs;
    plan_.import_options = sweep_.import_options;
    plan_.allowed = sweep_.allowed;
    plan_.gate = sweep_.gate;
    plan_.cost = sweep_.cost;
    plan_.tolerances = sweep_.tolerances;
    const ImportOptions& models = sweep_.import_options;
    if ((models.repair || models.floating || !models.keyframe.empty()) &&
        std::ranges::none_of(sweep_.inputs, is_model_file, &InputFile::path))
      plan_.notes.emplace_back(
          "--floating, --keyframe and --repair do nothing, since no model is imported");
    for (const Layer& variant : sweep_.variants) {
      several_scenes_ = several_scenes_ || variant.scene != sweep_.variants[0].scene;
      if (written != nullptr && is_reference(variant.label, *written)) continue;
      variants_.push_back(&variant);
      points_ += Grid(sweep_.top, variant, command_line_).size();
      if (static_cast<double>(points_) > cap(Cap::kRuns))
        refuse_excess(Cap::kRuns, variant.place,
                      fmt::format("by here the sweep has {} runs", points_), "use fewer values");
    }
  }

  std::size_t points() const { return points_; }
  bool is_finished() const { return next_variant_ == variants_.size(); }
  Plan& outline() { return plan_; }

  std::vector<Run> next(std::size_t count, std::size_t most_bodies = SIZE_MAX) {
    forget_scenes();
    while (!is_finished() && runs_.size() < count && bodies_ < most_bodies) {
      const Layer& variant = *variants_[next_variant_];
      if (!grid_) grid_.emplace(sweep_.top, variant, command_line_);
      ErrorList errors;
      if (!errors.attempt([&] { add_point(variant, grid_->point(next_point_)); }))
        refuse_with_the_rest(errors);
      if (++next_point_ == grid_->size()) end_variant(variant);
    }
    return std::exchange(runs_, {});
  }

  // Returns every run at once, for the commands that do not stream.
  std::vector<Run> all() {
    constexpr double kPlannedRunBytes = 6e3;
    check_memory(kPlannedRunBytes * static_cast<double>(points_), sweep_.top.place,
                 "holding every run", "use fewer values");
    return next(points_);
  }

 private:
  // Checks a few more points of each remaining variant, and throws all the errors together.
  void refuse_with_the_rest(ErrorList& errors) {
    constexpr std::size_t kMaxPoints = 256;
    constexpr double kPatience = 0.3;  // s
    const Stopwatch stopwatch;
    for (; !is_finished(); ++next_variant_, next_point_ = 0) {
      const Layer& variant = *variants_[next_variant_];
      const Grid grid(sweep_.top, variant, command_line_);
      forget_scenes();
      for (std::size_t point = next_point_;
           point < std::min(grid.size(), next_point_ + kMaxPoints) &&
           stopwatch.seconds() < kPatience;
           ++point)
        errors.attempt([&] { check_point(variant, grid.point(point)); });
      if (!compiled_scenes_.empty() && compiled_scenes_.begin()->second) {
        Names names;
        for (const Metric& metric : compiled_scenes_.begin()->second->metrics)
          names.push_back(metric.name);
        errors.attempt([&] { check_limited_metrics(variant, names); });
        if (variants_.size() == 1)
          errors.attempt([&] { check_limited_metrics(sweep_.top, names); });
      }
    }
    errors.raise();
  }

  // The scene and the limits may have errors besides those of the settings.
  void check_point(const Layer& variant, const GridPoint& point) {
    ErrorList errors;
    if (errors.attempt([&] { add_point(variant, point); })) return;
    errors.attempt([&] {
      const auto compiled = compiled_scene_for(variant, point.assignments, kDefaultAngularDamping);
      read_limits(sweep_.top, variant, compiled->model.scene.params, compiled->metrics);
    });
    check_metric_keys(metric_blocks(sweep_, variant), errors);
    errors.raise();
  }

  void forget_scenes() {
    compiled_scenes_.clear();
    control_tables_.clear();
    files_.clear();
    bodies_ = 0;
  }

  void end_variant(const Layer& variant) {
    if (metrics_) {
      check_limited_metrics(variant, *metrics_);
      all_metrics_.insert(metrics_->begin(), metrics_->end());
    }
    metrics_.reset();
    compiled_scenes_.clear();
    grid_.reset();
    next_point_ = 0;
    if (++next_variant_ == variants_.size() && searched_ == nullptr) end_sweep();
  }

  void end_sweep() {
    if (made_ == 0)
      throw InputError((*used_exclusions_.begin())->place, "`exclude` leaves no run",
                       "exclude less");
    check_limited_metrics(sweep_.top, {all_metrics_.begin(), all_metrics_.end()});
    note_idle_exclusions(sweep_.top);
    for (const Layer& variant : sweep_.variants) note_idle_exclusions(variant);
  }

  // Returns the point without the options that were written for another solver.
  GridPoint carried_over(const Layer& variant, GridPoint point, const Solver& solver) {
    const std::string& name = (variant.options_for.empty() ? sweep_.top : variant).options_for;
    if (name.empty()) return point;
    const Names dropped =
        drop_other_options(point.assignments, command_line_, solver_named(name, {}), solver);
    if (dropped.empty()) return point;
    const std::string note = fmt::format("`{}` runs without these options of `{}`: {}", solver.name,
                                         name, join(dropped, ", "));
    if (!contains(plan_.notes, note)) plan_.notes.push_back(note);
    return point;
  }

  // Returns the point's assignments, after the defaults of the target and of the scene.
  Assignments with_defaults(const Node& scene, const GridPoint& point, Run& run) const {
    Assignments given = solver_defaults(scene, *run.solver, point.assignments);
    given.insert(given.end(), point.assignments.begin(), point.assignments.end());
    Assignments assignments = applicable_defaults(sweep_, scene, *run.solver, given);
    for (const Node* assignment : assignments) run.defaulted.push_back(assignment->key);
    assignments.insert(assignments.end(), given.begin(), given.end());
    return assignments;
  }

  void add_point(const Layer& variant, const GridPoint& written) {
    const Node& scene = variant.scene->root;
    const Scope params = read_params(scene, written.assignments);
    Run run;
    run.solver = choose_solver(written.assignments, *catalog_);
    const GridPoint point = carried_over(variant, written, *run.solver);
    const Assignments assignments = with_defaults(scene, point, run);
    run.settings = resolve_settings(scene, assignments, params, *run.solver, *catalog_);
    if (excluded(variant, run, params)) return;
    if (searched_ != nullptr && is_rejected(*run.solver, run.settings)) return;
    check_solver_settings(run.settings, assignments);
    for (const Node* assignment : point.assignments) run.assigned.push_back(assignment->key);
    run.variant = static_cast<std::size_t>(&variant - sweep_.variants.data());
    run.has_other_variants = sweep_.variants.size() > 1;

    run.clock = make_clock(run.settings, scene, assignments);
    run.worlds = static_cast<int>(run.settings.integer("worlds"));
    run.jitter = {run.settings.number("jitter_xy"), run.settings.number("jitter_yaw"),
                  static_cast<std::uint64_t>(run.settings.integer("seed"))};
    run.draw_seed = run.jitter.seed;
    run.first_world = static_cast<int>(run.settings.number_or("first_world", 0));
    run.pass_rate = run.settings.number_or("pass_rate", 1);
    run.compiled = compiled_scene_for(variant, assignments, run.solver->angular_damping);
    run.is_randomised = run.compiled->random != nullptr;
    add_steering(run);
    resolve_automatic(run, assignments);
    if (searched_ != nullptr && is_rejected(*run.solver, run.settings)) return;
    check_solver_settings(run.settings, assignments);
    run.allowed = sweep_.allowed;
    run.controls = control_table_for(run);
    run.file = file_for(run, point.assignments);
    refuse_missing_features(run, place_of_solver(point.assignments, scene));
    for (Run& extreme : extremes_of(run)) {
      if (run.file) extreme.file = file_for(extreme, point.assignments);
      if (!extreme.file) run.file = nullptr;
      refuse_missing_features(extreme, place_of_solver(point.assignments, scene));
    }
    run.limits = read_limits(sweep_.top, variant, params, run.metrics());
    refuse_windows_past_end(run);
    run.label = label_for(variant, point.label_parts);
    run.id = id_for(run);
    if (searched_ == nullptr) add_notes(run, scene, point.assignments, plan_.notes);

    if (run.worlds > cap(Cap::kWorlds))
      refuse_excess(Cap::kWorlds, variant.place, fmt::format("a run has {} worlds", run.worlds),
                    "use fewer");
    if (!metrics_) {
      metrics_.emplace();
      for (const Metric& metric : run.metrics()) metrics_->push_back(metric.name);
    }
    runs_.push_back(std::move(run));
    ++made_;
  }

  std::shared_ptr<const OwnFile> file_for(const Run& run, const Assignments& assignments) {
    const auto [entry, is_new] = files_.try_emplace({run.compiled, run.solver->name, run.controls});
    if (!is_new) return entry->second;
    FileChoice choice = choose_file(run, assignments);
    if (!choice.note.empty() && !contains(plan_.notes, choice.note))
      plan_.notes.push_back(choice.note);
    return entry->second = std::move(choice.file);
  }

  bool excluded(const Layer& variant, const Run& run, const Scope& params) {
    if (sweep_.top.exclude.empty() && variant.exclude.empty()) return false;
    for (const auto& entry : run.settings.entries()) setting_names_.insert(entry.first);
    bool found = false;
    for (const Layer* layer : {&sweep_.top, &variant}) {
      for (const Node& exclusion : layer->exclude) {
        if (!is_excluded(exclusion, run.settings, params, *run.solver)) continue;
        used_exclusions_.insert(&exclusion);
        found = true;
      }
    }
    return found;
  }

  void note_idle_exclusions(const Layer& layer) {
    for (const Node& exclusion : layer.exclude) {
      for (const Node& entry : exclusion.items) {
        if (setting_names_.contains(entry.key)) continue;
        throw InputError(entry.key_place, fmt::format("no run has a setting `{}`", entry.key),
                         suggest(entry.key, {setting_names_.begin(), setting_names_.end()}));
      }
      if (used_exclusions_.contains(&exclusion)) continue;
      plan_.notes.push_back(describe(exclusion.place) + ": this exclusion matches no run");
    }
  }

  std::shared_ptr<const CompiledScene> compiled_scene_for(const Layer& variant,
                                                          const Assignments& assignments,
                                                          double angular_damping) {
    Assignments overrides = assignments;
    std::erase_if(overrides, [](const Node* node) { return !is_scene_setting(node->key); });
    std::shared_ptr<const CompiledScene>& shared = compiled_scenes_[{overrides, angular_damping}];
    if (!shared) {
      shared = std::make_shared<const CompiledScene>(
          compile_variant(sweep_, variant, overrides, angular_damping));
      bodies_ += shared->model.scene.bodies.size();
    }
    return shared;
  }

  std::shared_ptr<const ControlTable> control_table_for(const Run& run) {
    std::shared_ptr<const ControlTable>& shared =
        control_tables_[{run.compiled, run.clock.controls.hz, run.clock.controls.ticks}];
    if (shared) return shared;
    // Scenes that differ in their gains or masses have the same controls.
    ControlTable table = make_control_table(run.model(), run.clock.controls);
    std::shared_ptr<const ControlTable>& latest = control_tables_[{nullptr, table.hz, table.ticks}];
    if (!latest || *latest != table)
      latest = std::make_shared<const ControlTable>(std::move(table));
    return shared = latest;
  }

  std::string label_for(const Layer& variant, Names parts) {
    std::erase_if(parts, [&](const std::string& part) {
      return searched_ != nullptr && contains(*searched_, part.substr(0, part.find('=')));
    });

    if (!variant.label.empty()) {
      parts.insert(parts.begin(), variant.label);
    } else if (several_scenes_) {
      parts.insert(parts.begin(), variant.scene->name + (parts.empty() ? "" : ":"));
    }
    const std::string wanted = parts.empty() ? "default" : join(parts, " ");
    std::string label = wanted;
    while (searched_ == nullptr && !labels_.insert(label))
      label = fmt::format("{} #{}", wanted, ++repeats_[wanted] + 1);
    return label;
  }

  std::string id_for(const Run& run) {
    std::string identity = run.compiled->fingerprint + run.compiled->data_fingerprint;
    for (const auto& [name, value] : run.settings.entries())
      identity += "\n" + name + "=" + to_text(value);
    std::string id;
    // If the id is taken, by an identical run or a hash collision, hash again with the run's
    // number.
    do {
      id = sha256_hex(identity).substr(0, 8);
      identity += std::to_string(made_);
    } while (!ids_.insert(id));
    return id;
  }

  const Catalog* catalog_;
  const Sweep& sweep_;
  const Layer command_line_;
  const Names* searched_;
  Plan plan_;
  std::vector<const Layer*> variants_;
  bool several_scenes_ = false;
  std::size_t points_ = 0;

  // The planner's position in the sweep, and the number of runs made.
  std::size_t next_variant_ = 0, next_point_ = 0, made_ = 0;
  std::optional<Grid> grid_;
  std::optional<Names> metrics_;  // The current variant's metric names, once it has a run.
  std::set<std::string> all_metrics_;
  std::vector<Run> runs_;
  std::size_t bodies_ = 0;  // The number of bodies in the scenes of `runs_`.

  // The current variant's scenes, keyed by their overrides and their solver's default damping.
  std::map<std::pair<Assignments, double>, std::shared_ptr<const CompiledScene>> compiled_scenes_;
  std::map<std::tuple<std::shared_ptr<const CompiledScene>, double, int>,
           std::shared_ptr<const ControlTable>>
      control_tables_;
  std::map<std::tuple<std::shared_ptr<const CompiledScene>, std::string,
                      std::shared_ptr<const ControlTable>>,
           std::shared_ptr<const OwnFile>>
      files_;
  std::set<const Node*> used_exclusions_;
  std::set<std::string> setting_names_;
  HashSet labels_, ids_;
  std::map<std::string, int> repeats_;
};

RunSource::RunSource(const Sweep& sweep, const Names& overrides, const Catalog& catalog)
    : planner_(std::make_unique<Planner>(sweep, read_command_line(overrides), catalog)) {
  planner_->outline().overrides = overrides;
}

RunSource::~RunSource() = default;
std::size_t RunSource::points() const { return planner_->points(); }
bool RunSource::is_finished() const { return planner_->is_finished(); }
const Plan& RunSource::outline() const { return planner_->outline(); }

std::vector<Run> RunSource::next(std::size_t count) {
  constexpr std::size_t kMaxBodies = 500'000;
  return planner_->next(count, kMaxBodies);
}

Plan make_plan(const Sweep& sweep, const Names& overrides, const Catalog& catalog) {
  Planner planner(sweep, read_command_line(overrides), catalog);
  std::vector<Run> runs = planner.all();
  Plan plan = planner.outline();
  plan.overrides = overrides;
  plan.runs = std::move(runs);
  link_references(plan.runs, plan.runs);
  return plan;
}

std::vector<Run> plan_trials(const Sweep& sweep, const Layer& trial, const Names& searched,
                             const Plan& written, const Catalog& catalog) {
  std::vector<Run> runs = Planner(sweep, trial, catalog, &searched, &written).all();
  link_references(runs, written.runs);
  return runs;
}

Plan make_plan(Document document, const Names& overrides, const Catalog& catalog) {
  return make_plan(read_sweep(std::move(document), catalog.importer), overrides, catalog);
}

Plan make_plan(const std::filesystem::path& file, const Names& overrides, const Catalog& catalog) {
  return make_plan(read_sweep(file, catalog.importer), overrides, catalog);
}

}  // namespace steel_sweep
