#include "lib/plan/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/digest.h"
#include "lib/plan/features.h"
#include "lib/plan/grid.h"
#include "lib/plan/limits.h"
#include "lib/plan/notes.h"
#include "lib/plan/references.h"
#include "lib/plan/resolve.h"

namespace steel_sweep {
namespace {

constexpr long long kMostWorlds = 1 << 24;  // Over all runs.

const Node* address_of(const std::optional<Node>& node) { return node ? &*node : nullptr; }

class Planner {
 public:
  Planner(Sweep sweep, Layer command_line, const Catalog& catalog)
      : catalog_(&catalog), sweep_(std::move(sweep)), command_line_(std::move(command_line)) {
    const std::filesystem::path file = sweep_.inputs[0].path;
    plan_ = {file.stem().string(), sweep_.inputs, {}, {}, sweep_.gate, sweep_.cost, {}};
    several_scenes_ = std::ranges::any_of(sweep_.variants, [&](const Layer& variant) {
      return variant.scene != sweep_.variants[0].scene;
    });
  }

  Plan make() {
    Names all_metrics;
    for (const Layer& variant : sweep_.variants) {
      const Names metrics = add_variant(variant);
      all_metrics.insert(all_metrics.end(), metrics.begin(), metrics.end());
    }
    if (plan_.runs.empty()) {
      throw InputError((*used_exclusions_.begin())->place, "`exclude` leaves no run",
                       "exclude less");
    }
    check_limited_metrics(sweep_.top, all_metrics);
    note_idle_exclusions(sweep_.top);
    for (const Layer& variant : sweep_.variants) note_idle_exclusions(variant);
    for (Run& run : plan_.runs) run.reference = find_reference(run, plan_);
    return std::move(plan_);
  }

  std::vector<Run> make_trials(const Names& searched, const Plan& written) {
    searched_ = &searched;
    for (const Layer& variant : sweep_.variants) {
      if (!is_reference(variant.label, written)) add_variant(variant);
    }
    for (Run& run : plan_.runs) run.reference = find_reference(run, written);
    return std::move(plan_.runs);
  }

 private:
  // Returns the names of the variant's metrics.
  Names add_variant(const Layer& variant) {
    const Grid grid(sweep_.top, variant, command_line_);
    subjects_.clear();
    for (std::size_t index = 0; index < grid.size(); ++index) add_point(variant, grid.point(index));
    Names metrics;
    if (subjects_.empty()) return metrics;
    for (const Metric& metric : subjects_.begin()->second->metrics) metrics.push_back(metric.name);
    check_limited_metrics(variant, metrics);
    return metrics;
  }

  void add_point(const Layer& variant, const GridPoint& point) {
    const Node& scene = variant.scene->root;
    const Scope params = read_params(scene, point.assignments);
    Run run;
    run.solver = choose_solver(point.assignments, *catalog_);
    run.settings = resolve_settings(scene, point.assignments, params, *run.solver, *catalog_);
    if (excluded(variant, run, params)) return;
    if (searched_ != nullptr && is_rejected(*run.solver, run.settings)) return;
    check_solver_settings(run.settings, point.assignments);
    for (const Node* assignment : point.assignments) run.assigned.push_back(assignment->key);
    run.variant = static_cast<std::size_t>(&variant - sweep_.variants.data());

    run.clock = make_clock(run.settings, scene, point.assignments);
    run.worlds = static_cast<int>(run.settings.integer("worlds"));
    run.jitter = {run.settings.number("jitter_xy"), run.settings.number("jitter_yaw"),
                  static_cast<std::uint64_t>(run.settings.integer("seed"))};
    run.subject = subject_for(variant, point.assignments, run.solver->angular_damping);
    refuse_missing_features(run, place_of_solver(point.assignments, scene));
    run.controls = timeline_for(run);
    run.limits = read_limits(sweep_.top, variant, params, run.metrics());
    run.label = label_for(variant, point.label_parts);
    run.id = id_for(run);
    if (searched_ == nullptr) add_notes(run, scene, point.assignments, plan_.notes);

    worlds_ += run.worlds;
    if (plan_.runs.size() >= kMostRuns || worlds_ > kMostWorlds) {
      throw InputError(
          variant.place,
          fmt::format("the sweep has over {} runs or {} worlds in all", kMostRuns, kMostWorlds),
          "split it into several sweeps");
    }
    plan_.runs.push_back(std::move(run));
  }

  bool excluded(const Layer& variant, const Run& run, const Scope& params) {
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

  std::shared_ptr<const Subject> subject_for(const Layer& variant, const Assignments& assignments,
                                             double angular_damping) {
    Assignments overrides = assignments;
    std::erase_if(overrides, [](const Node* node) { return !is_scene_setting(node->key); });
    std::shared_ptr<const Subject>& shared = subjects_[{overrides, angular_damping}];
    if (!shared) {
      const Node& root = variant.scene->root;
      Subject subject = {variant.scene->name,
                         sha256_hex(to_text(root)),
                         compile_model(read_scene(root, overrides, angular_damping)),
                         {},
                         {variant.scene, &root}};
      subject.metrics = read_metrics(
          {root.find("metrics"), address_of(sweep_.top.metrics), address_of(variant.metrics)},
          subject.model);
      shared = std::make_shared<const Subject>(std::move(subject));
    }
    return shared;
  }

  std::shared_ptr<const Timeline> timeline_for(const Run& run) {
    std::shared_ptr<const Timeline>& shared =
        timelines_[{run.subject, run.clock.fps, run.clock.frames}];
    if (!shared)
      shared = std::make_shared<const Timeline>(
          make_timeline(run.model(), run.clock.fps, run.clock.frames));
    return shared;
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
    while (searched_ == nullptr && !labels_.insert(label).second)
      label = fmt::format("{} #{}", wanted, ++repeats_[wanted] + 1);
    return label;
  }

  std::string id_for(const Run& run) {
    std::string identity = run.subject->fingerprint;
    for (const auto& [name, value] : run.settings.entries())
      identity += "\n" + name + "=" + to_text(value);
    std::string id;
    // A run that repeats another, or shares its eight digits, hashes on by its number.
    do {
      id = sha256_hex(identity).substr(0, 8);
      identity += std::to_string(plan_.runs.size());
    } while (!ids_.insert(id).second);
    return id;
  }

  const Catalog* catalog_;
  const Sweep sweep_;
  const Layer command_line_;
  const Names* searched_ = nullptr;  // Only while making trials.
  Plan plan_;

  bool several_scenes_ = false;
  long long worlds_ = 0;
  // Of the current variant, by their overrides and their solver's default damping.
  std::map<std::pair<Assignments, double>, std::shared_ptr<const Subject>> subjects_;
  std::map<std::tuple<std::shared_ptr<const Subject>, double, int>, std::shared_ptr<const Timeline>>
      timelines_;
  std::set<const Node*> used_exclusions_;
  std::set<std::string> setting_names_, labels_, ids_;
  std::map<std::string, int> repeats_;
};

}  // namespace

Plan make_plan(const Sweep& sweep, const Names& overrides, const Catalog& catalog) {
  Plan plan = Planner(sweep, read_command_line(overrides), catalog).make();
  plan.overrides = overrides;
  return plan;
}

std::vector<Run> plan_trials(const Sweep& sweep, const Layer& trial, const Names& searched,
                             const Plan& written, const Catalog& catalog) {
  return Planner(sweep, trial, catalog).make_trials(searched, written);
}

Plan make_plan(Document document, const Names& overrides, const Catalog& catalog) {
  return make_plan(read_sweep(std::move(document)), overrides, catalog);
}

Plan make_plan(const std::filesystem::path& file, const Names& overrides, const Catalog& catalog) {
  return make_plan(load_yaml(file, {}), overrides, catalog);
}

}  // namespace steel_sweep
