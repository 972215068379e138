#include "lib/study/tune/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/io/import/loaded_from.h"
#include "lib/io/yaml/read_values.h"
#include "lib/sim/engine.h"
#include "lib/study/check/check.h"
#include "lib/study/sweep/other_solver.h"
#include "lib/study/sweep/references.h"
#include "lib/study/sweep/replan.h"
#include "lib/study/tune/knobs.h"

namespace steel_sweep {
namespace {

void check_search(const Node& search) {
  if (search.items.empty()) {
    throw InputError(search.key_place, "`search` is empty",
                     "list settings and their values, as in `iterations: [4, 8, 16]`, or leave it "
                     "out for the usual knobs");
  }
  for (const Node& entry : search.items) {
    for (const std::string& key : split_list(entry.key)) {
      if (!contains({"contact_order", "worlds", "seed", "jitter_xy", "jitter_yaw", "duration",
                     "sample_hz", "first_world", "pass_rate"},
                    key))
        continue;
      throw InputError(
          entry.key_place,
          fmt::format("`{}` says how a winner is tested, so it cannot be searched", key),
          "put it under `set`");
    }
  }
}

Names keys_of(const std::vector<Node>& entries) {
  Names keys;
  for (const Node& entry : entries) {
    for (const std::string& key : split_list(entry.key)) keys.push_back(key);
  }
  return keys;
}

// A variant that set only what is now searched repeats another.
void drop_repeats(std::vector<Run>& cases, const Sweep& sweep) {
  std::set<std::string> seen;
  std::erase_if(cases, [&](const Run& run) {
    const Layer& variant = sweep.variants[run.variant];
    std::string key = run.compiled->fingerprint + run.compiled->data_fingerprint +
                      (variant.metrics ? to_text(*variant.metrics) : "");
    for (const Node& limit : variant.limits) key += limit.key + to_text(limit);
    for (const auto& entry : run.settings.entries()) key += entry.first + to_text(entry.second);
    return !seen.insert(key).second;
  });
}

std::string assignment_of(const Run& run, const std::string& key) {
  return key + "=" + to_text(run.settings.at(key));
}

// Returns the assignments that tell the runs apart, ignoring the `replaced` settings.
std::set<Names> cases_in(const std::vector<Run>& runs, Names replaced) {
  if (contains(replaced, "dt") || contains(replaced, "substeps"))
    replaced.insert(replaced.end(), {"dt", "substeps"});
  std::set<Names> cases;
  for (const Run& run : runs) {
    Names parts = {std::to_string(run.variant)};
    for (const std::string& key : run.assigned) {
      if (!contains(replaced, key)) parts.push_back(assignment_of(run, key));
    }
    std::ranges::sort(parts);
    cases.insert(parts);
  }
  return cases;
}

// Returns the solvers that `search` lists, or else the solvers of the sweep's runs.
Names solvers_to_search(const Sweep& sweep, const Plan& written, const Layer& command_line) {
  Names names;
  const bool is_given = contains(keys_of(command_line.set), "solver") ||
                        contains(keys_of(command_line.grid), "solver");
  if (const Node* listed = sweep.search && !is_given ? sweep.search->find("solver") : nullptr) {
    for (const Node* item : one_or_many(*listed))
      names.push_back(solver_named(read_text(*item), item->place).name);
    return names;
  }
  for (const Run& run : written.runs) {
    if (!contains(names, run.solver->name) &&
        !is_reference(sweep.variants[run.variant].label, written))
      names.push_back(run.solver->name);
  }
  return names;
}

void note_references(const Sweep& sweep, Plan& written) {
  for (const Run& run : written.runs) {
    if (!run.limits.empty() && is_reference(sweep.variants[run.variant].label, written))
      written.notes.push_back(fmt::format(
          "`{}` is a reference, which `tune` neither searches nor holds to limits", run.label));
  }
}

// Turns axes that were written for one solver into axes for another: the other's usual knobs take
// the place of the first's options.
void replace_options(std::vector<Node>& axes, const Solver& written_for, const Solver& solver,
                     const std::vector<Node>& knobs) {
  std::erase_if(axes, [&](const Node& axis) {
    return std::ranges::any_of(split_list(axis.key), [&](const std::string& key) {
      return find_option(written_for.options, key) != nullptr &&
             !carries_over(key, written_for, solver);
    });
  });
  Names searched = keys_of(axes);
  if (contains(searched, "dt")) searched.emplace_back("substeps");
  std::ranges::copy_if(knobs, std::back_inserter(axes), [&](const Node& knob) {
    return std::ranges::none_of(split_list(knob.key),
                                [&](const std::string& key) { return contains(searched, key); });
  });
}

bool are_all_on_mujoco(const std::vector<Run>& runs) {
  return std::ranges::all_of(runs, [](const Run& run) { return run.solver->is_mujoco; });
}

// Whether the scene has a part of an MJCF that our reading drops, and MuJoCo's own keeps.
bool needs_mujoco_itself(const Run& run) {
  const std::optional<LoadedFrom> loaded = read_loaded_from(*run.compiled->document);
  return loaded && loaded->request.reader == Reader::kMujoco && loaded->dropped_count > 0;
}

// Lets the sweep run under another solver than its own.
void mark_options_as_written(Sweep& sweep, const Plan& written) {
  for (const Run& run : written.runs) {
    std::string& solver = sweep.variants[run.variant].options_for;
    if (solver.empty() && sweep.top.options_for.empty()) solver = run.solver->name;
  }
}

}  // namespace

std::string obstacle_to(const Target& target, const Candidate& candidate) {
  for (const Run& run : candidate.cases) {
    if (std::string obstacle = obstacle_to(target, run); !obstacle.empty()) return obstacle;
  }
  return "";
}

SearchSpace::SearchSpace(Sweep sweep, TuneRequest request, const Catalog& catalog)
    : sweep_(std::move(sweep)),
      request_(std::move(request)),
      catalog_(&catalog),
      written_(make_plan(sweep_, request_.overrides, catalog)) {
  check_purpose();
  if (sweep_.search) check_search(*sweep_.search);
  note_references(sweep_, written_);
  choose_target();
  find_defaults();
  if (!request_.confirm_with.empty())  // Refuse now, not after the search.
    changed(candidates_[0], {"solver=" + request_.confirm_with});
}

void SearchSpace::check_purpose() const {
  const SourceLocation file = place_named(sweep_.inputs[0].path);
  if (const std::optional<Goal>& goal = sweep_.goal) {
    for (const Run& run : written_.runs) {
      Names names;
      for (const Metric& metric : run.metrics()) names.push_back(metric.name);
      if (!contains(names, goal->metric))
        throw InputError(
            goal->place, fmt::format("`{}` has no metric `{}`", run.label, goal->metric),
            names.empty() ? "define it under `metrics`" : suggest(goal->metric, names));
    }
  } else if (std::ranges::all_of(written_.runs,
                                 [](const Run& run) { return run.limits.empty(); })) {
    const Metrics& metrics = written_.runs[0].metrics();
    throw InputError(file, "there are no limits, so there is nothing to tune for",
                     is_model_file(sweep_.inputs[0].path)
                         ? "`steel-sweep init` on this model writes sweeps that have some"
                         : fmt::format("in a sweep, add {}`limits: {{{}: {{max: 2}}}}`",
                                       metrics.empty() ? "`metrics` and " : "",
                                       metrics.empty() ? "NAME" : metrics[0].name));
  }
}

// Without `--for`, a sweep that asks for what Newton lacks is tuned for the first target that has
// it.
void SearchSpace::choose_target() {
  Names choices = {request_.target};
  if (request_.target.empty()) {
    choices = {"newton", "newton-cuda", "steel-sweep"};
    if (are_all_on_mujoco(written_.runs)) choices = {"mujoco"};
  }
  const auto has_mujocos_model = [](const Run& run) { return run.solver->has_soft_joints; };
  if (request_.target == "isaaclab" && std::ranges::all_of(written_.runs, has_mujocos_model))
    choices = {"isaaclab-mjwarp"};
  std::string obstacle;
  for (const std::string& choice : choices) {
    const Target& target = target_named(choice);
    const TargetDefaults defaults = defaults_for(target, written_.runs);
    sweep_.defaults = read_command_line(defaults.settings).set;
    target_ = &target;
    if (target.is_mujoco() && changes_engine()) {
      fill_for_mujoco();
    } else {
      fill(changes_engine() ? "steel" : "");
    }
    if (candidates_.empty() && ruled_out_.empty()) break;
    if (candidates_.empty()) {
      obstacle = obstacle_to(target, ruled_out_[0]);
      continue;
    }
    if (!obstacle.empty())
      written_.notes.push_back(fmt::format("{}, so the answer is for {}", obstacle, target.title));
    written_.notes.insert(written_.notes.end(), defaults.notes.begin(), defaults.notes.end());
    return;
  }
  const SourceLocation place =
      sweep_.search ? sweep_.search->key_place : place_named(sweep_.inputs[0].path);
  if (!obstacle.empty())
    throw InputError(place,
                     fmt::format("`--for {}` leaves nothing to search: {}", choices[0], obstacle),
                     "leave that out of the sweep, or name another target");
  throw InputError(place, "there is nothing left to search",
                   "add settings to `search` that --set does not fix, `exclude` allows and the "
                   "solver accepts together, in every run of the sweep");
}

bool SearchSpace::changes_engine() const {
  if (!target_->is_mujoco())
    return target_->family == Family::kNewton && are_all_on_mujoco(written_.runs);
  return !std::ranges::all_of(written_.runs, [&](const Run& run) {
    return contains({"mujoco_lanes", target_->mujoco_solver}, run.solver->name);
  });
}

// The search is on `mujoco_lanes`, unless the scene has something that only MuJoCo itself has.
void SearchSpace::fill_for_mujoco() {
  const std::string idle = fmt::format("under the `{}` solver", written_.runs[0].solver->name);
  std::erase_if(written_.notes, [&](const std::string& note) { return note.ends_with(idle); });
  std::string reason = "our reading of the MJCF drops a part of it";
  try {
    if (std::ranges::none_of(written_.runs, needs_mujoco_itself)) return fill("mujoco_lanes");
  } catch (const InputError& error) {
    reason = error.first_line();
  }
  fill(target_->mujoco_solver);
  written_.notes.push_back(
      fmt::format("the search is on `{}` itself, and not on `mujoco_lanes`: {}",
                  target_->mujoco_solver, reason));
}

void SearchSpace::fill(const std::string& other_solver) {
  const SourceLocation file = place_named(sweep_.inputs[0].path);
  Names names = solvers_to_search(sweep_, written_, read_command_line(request_.overrides));
  bool names_solver =
      names.size() > 1 || (sweep_.search && sweep_.search->find("solver") != nullptr);
  if (!other_solver.empty()) {
    names = {other_solver};
    names_solver = true;
    mark_options_as_written(sweep_, written_);
  }
  searched_.clear();
  candidates_.clear();
  ruled_out_.clear();
  sources_.clear();
  points_drawn_ = 0;
  std::vector<std::vector<Node>> axes;
  for (const std::string& name : names) {
    if (request_.objective == Objective::kSteelGpu && !solver_named(name, file).is_steel)
      throw InputError(
          {}, fmt::format("the objective `steel-gpu` says nothing of the `{}` solver", name),
          "search `steel` alone, or use `cpu`");
    axes.push_back(axes_for(*catalog_->find(name, file), names));
    for (const std::string& key : keys_of(axes.back())) searched_.push_back(key);
  }
  if (names_solver) searched_.emplace_back("solver");
  if (searched_.empty()) return;
  const auto fixed = [&](std::size_t index) {
    return names_solver ? Names{"solver=" + names[index]} : Names{};
  };
  const bool has_budget = sweep_.budget || (sweep_.goal && !sweep_.search) ||
                          std::ranges::any_of(axes, [](const auto& own) {
                            return std::ranges::any_of(own, is_continuous);
                          });
  double size = 0;
  for (std::size_t index = 0; index < names.size() && has_budget; ++index)
    size += sources_
                .emplace_back(Source{fixed(index),
                                     {sweep_, axes[index], written_.runs[0].model().scene.params}})
                .axes.size();
  if (size <= static_cast<double>(budget())) sources_.clear();
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (is_sampled()) {
      draw(index, sources_[index].axes.middle(), 1,
           std::max<std::size_t>(budget() / 2 / names.size(), 1));
    } else {
      add(expand(fixed(index), axes[index]));
    }
  }
  sort_by_rank();
}

void SearchSpace::add(std::vector<Candidate> candidates) {
  for (Candidate& candidate : candidates)
    (obstacle_to(*target_, candidate).empty() ? candidates_ : ruled_out_)
        .push_back(std::move(candidate));
}

void SearchSpace::sort_by_rank() {
  std::ranges::stable_sort(candidates_, {}, &Candidate::rank);
  std::ranges::stable_sort(ruled_out_, {}, &Candidate::rank);
}

std::vector<Run*> SearchSpace::runs() {
  std::vector<Run*> runs;
  for (const std::span<Candidate> some :
       {std::span(candidates_), std::span(ruled_out_),
        defaults_ ? std::span(&*defaults_, 1) : std::span<Candidate>()}) {
    for (Candidate& candidate : some) {
      for (Run& run : candidate.cases) runs.push_back(&run);
    }
  }
  return runs;
}

std::size_t SearchSpace::budget() const {
  constexpr std::size_t kUsualBudget = 256;
  return sweep_.budget.value_or(kUsualBudget);
}

void SearchSpace::draw(std::size_t source, const Point& centre, double width, std::size_t count) {
  std::set<std::string> labels;
  for (const std::vector<Candidate>* known : {&candidates_, &ruled_out_}) {
    for (const Candidate& candidate : *known) labels.insert(candidate.label);
  }
  const auto& [fixed, axes] = sources_[source];
  for (std::size_t drawn = 0; drawn < count; ++drawn) {
    const Point point = axes.point(points_drawn_++, centre, width);
    for (Candidate& candidate : expand(fixed, axes.grid_at(point))) {
      candidate.source = source;
      candidate.point = point;
      if (labels.insert(candidate.label).second) add({std::move(candidate)});
    }
  }
}

// Half the budget goes on the whole space. The rest goes in rounds, each on a smaller cube.
bool SearchSpace::draw_near(std::size_t candidate) {
  constexpr std::size_t kRounds = 8;
  constexpr double kShrinkage = 0.6;
  if (!is_sampled() || round_++ == kRounds) return false;
  double width = 1;
  for (std::size_t round = 0; round < round_; ++round) width *= kShrinkage;
  const std::size_t left = budget() - std::min(budget(), candidates_.size());
  draw(candidates_[candidate].source, Point(candidates_[candidate].point), width,
       left / (kRounds + 1 - round_));
  return true;
}

// What the command line sets stays fixed. Among several solvers, each skips the others' options.
std::vector<Node> SearchSpace::axes_for(const Solver& solver, const Names& solvers) const {
  std::vector<Node> axes = sweep_.search ? sweep_.search->items : std::vector<Node>();
  std::erase_if(axes, [](const Node& axis) { return axis.key == "solver"; });
  const auto usual = [&] {
    return read_command_line(usual_knobs(solver, *target_, written_.runs)).grid;
  };
  if (axes.empty()) {
    axes = usual();
  } else if (changes_engine()) {
    replace_options(axes, *written_.runs[0].solver, solver, usual());
  }
  const Layer command_line = read_command_line(request_.overrides);
  Names fixed = keys_of(command_line.set);
  for (const std::string& key : keys_of(command_line.grid)) fixed.push_back(key);
  if (contains(fixed, "dt") || contains(fixed, "substeps"))
    fixed.insert(fixed.end(), {"dt", "substeps"});
  const auto is_skipped = [&](const std::string& key) {
    const auto owns = [&](const std::string& name) {
      return find_option(catalog_->find(name, {})->options, key) != nullptr;
    };
    return contains(fixed, key) || (!owns(solver.name) && std::ranges::any_of(solvers, owns));
  };
  std::erase_if(axes, [&](const Node& axis) {
    return std::ranges::any_of(split_list(axis.key), is_skipped);
  });
  return axes;
}

// A choice under which any case is rejected or excluded is left out.
std::vector<Candidate> SearchSpace::expand(const Names& fixed,
                                           const std::vector<Node>& axes) const {
  Names overrides = request_.overrides;
  overrides.insert(overrides.end(), fixed.begin(), fixed.end());
  Layer trial = read_command_line(overrides);
  trial.grid.insert(trial.grid.end(), axes.begin(), axes.end());
  Names keys = keys_of(read_command_line(fixed).set);
  for (const std::string& key : keys_of(axes)) keys.push_back(key);

  std::vector<Candidate> found;
  std::map<std::string, std::size_t> indices;
  Plan trials;
  trials.runs = plan_trials(sweep_, trial, searched_, written_, *catalog_);
  add_checks(trials);
  for (Run& run : trials.runs) {
    Names parts;
    for (const std::string& key : keys) parts.push_back(assignment_of(run, key));
    const auto [entry, is_new] = indices.emplace(join(parts, " "), found.size());
    if (is_new) found.push_back({entry->first, keys, {}});
    found[entry->second].cases.push_back(std::move(run));
  }
  if (found.empty()) return found;
  std::size_t most = 0;
  for (const Candidate& candidate : found) most = std::max(most, candidate.cases.size());
  Names replaced = keys;
  replaced.insert(replaced.end(), searched_.begin(), searched_.end());
  // A case that differs only in an option that does not carry over is no case of its own.
  for (const Run& run : written_.runs) {
    for (const std::string& key : run.assigned) {
      if (!contains(replaced, key) && !carries_over(key, *run.solver, *found[0].cases[0].solver))
        replaced.push_back(key);
    }
  }
  std::vector<Run> needed = written_.runs;
  std::erase_if(needed, [&](const Run& run) {
    return is_reference(sweep_.variants[run.variant].label, written_);
  });
  const std::set<Names> cases = cases_in(needed, replaced);
  std::erase_if(found, [&](const Candidate& candidate) {
    return candidate.cases.size() < most ||
           !std::ranges::includes(cases_in(candidate.cases, replaced), cases);
  });
  std::map<const CompiledScene*, Workload> loads;
  for (Candidate& candidate : found) {
    drop_repeats(candidate.cases, sweep_);
    for (const Run& run : candidate.cases) {
      if (!loads.contains(run.compiled.get())) loads[run.compiled.get()] = workload_of(run.model());
      candidate.cost += modelled_cost(run, loads[run.compiled.get()], request_.objective);
    }
    candidate.rank = candidate.cost;
  }
  return found;
}

void SearchSpace::find_defaults() {
  const Solver& solver =
      changes_engine() ? *candidates_[0].cases[0].solver : *written_.runs[0].solver;
  Names fixed;
  for (const std::string& key : searched_) {
    const Option* option = find_option(solver.options, key);
    if (option == nullptr) option = find_option(run_options(), key == "dt" ? "substeps" : key);
    if (option == nullptr) continue;
    const auto own = std::ranges::find(sweep_.defaults, key, &Node::key);
    const std::string value =
        own != sweep_.defaults.end() ? own->text : to_text(default_of(*option));
    fixed.push_back(option->name + "=" + (key == "solver" ? solver.name : value));
  }
  std::vector<Candidate> found = expand(fixed, {});
  if (!found.empty()) defaults_ = std::move(found[0]);
}

std::optional<Candidate> SearchSpace::changed(const Candidate& candidate,
                                              const Names& settings) const {
  const Replanner replanner(sweep_, written_, *catalog_);
  Plan plan;
  for (const Run& run : candidate.cases) {
    std::optional<Run> other = replanner.changed(run, settings);
    if (!other) return std::nullopt;
    plan.runs.push_back(std::move(*other));
  }
  add_checks(plan);
  return Candidate{candidate.label, candidate.keys, std::move(plan.runs), candidate.cost,
                   candidate.rank};
}

}  // namespace steel_sweep
