#include "lib/study/tune/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/io/yaml/read_values.h"
#include "lib/sim/contact_query.h"
#include "lib/sim/engine.h"
#include "lib/study/check/check.h"
#include "lib/study/sweep/references.h"

namespace steel_sweep {
namespace {

// Returns the default search axes. None changes the physical model, and settings that the scenes
// have no use for are left out.
Names usual_knobs(const Solver& solver, const Plan& written, bool with_momentum) {
  const auto any_run = [&](auto test) { return std::ranges::any_of(written.runs, test); };
  const bool collides =
      any_run([](const Run& run) { return workload_of(run.model()).contacts > 0; });
  const bool has_loops =
      any_run([](const Run& run) { return workload_of(run.model()).bilateral_rows > 0; });
  const bool overlaps = collides && any_run([](const Run& run) {
                          return std::ranges::any_of(
                              list_start_contacts(run.model()), [](const StartContact& contact) {
                                return contact.separation < -kNoticeableOverlap;
                              });
                        });
  const auto has = [&](const char* name) { return find_option(solver.options, name) != nullptr; };
  if (has("inner_steps"))
    return {"substeps=1,2,3,4,6,8,12,16", "inner_steps=1,2,3,4,6,8,10,12,16,20,24,28,32,40,48,64"};
  if (solver.explicit_parts.contacts)
    return {"substeps={from: 4, to: 1024, count: 33, scale: log}"};
  Names knobs = {"substeps=1,2,3,4,6,8,12,16,24,32"};
  if (has("iterations")) knobs.emplace_back("iterations=1,2,4,6,8,12,16,24,32,48");
  const auto add = [&](bool wanted, const std::string& name, const char* values) {
    if (wanted && has(name.c_str())) knobs.push_back(name + "=" + values);
  };
  add(collides || has_loops, "relaxation", "1,1.2,1.4,1.6");
  add(collides, "contact_warmstart", "false,true");
  add((collides || has_loops) && with_momentum, "nesterov_momentum", "false,true");
  add(has_loops, "enable_bilateral_preelimination", "false,true");
  add(overlaps, "velocity_iterations", "0,2,4");
  return knobs;
}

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

}  // namespace

SearchSpace::SearchSpace(Sweep sweep, TuneRequest request, const Catalog& catalog)
    : sweep_(std::move(sweep)),
      request_(std::move(request)),
      catalog_(&catalog),
      written_(make_plan(sweep_, request_.overrides, catalog)) {
  const SourceLocation file = place_named(sweep_.inputs[0].path);
  if (std::ranges::all_of(written_.runs, [](const Run& run) { return run.limits.empty(); })) {
    const Metrics& metrics = written_.runs[0].metrics();
    throw InputError(file, "there are no limits, so there is nothing to tune for",
                     is_model_file(sweep_.inputs[0].path)
                         ? "`steel-sweep init` on this model writes sweeps that have some"
                         : fmt::format("in a sweep, add {}`limits: {{{}: {{max: 2}}}}`",
                                       metrics.empty() ? "`metrics` and " : "",
                                       metrics.empty() ? "NAME" : metrics[0].name));
  }
  if (sweep_.search) check_search(*sweep_.search);
  note_references(sweep_, written_);
  const Names names = solvers_to_search(sweep_, written_, read_command_line(request_.overrides));
  const bool names_solver =
      names.size() > 1 || (sweep_.search && sweep_.search->find("solver") != nullptr);
  std::vector<std::vector<Node>> axes;
  for (const std::string& name : names) {
    if (request_.objective == Objective::kSteelGpu && !solver_named(name, file).is_steel)
      throw InputError(
          {}, fmt::format("the objective `steel-gpu` says nothing of the `{}` solver", name),
          "search `steel` alone, or use `cpu`");
    axes.push_back(axes_for(*catalog.find(name, file), names));
    for (const std::string& key : keys_of(axes.back())) searched_.push_back(key);
  }
  if (names_solver) searched_.emplace_back("solver");
  for (std::size_t index = 0; index < names.size() && !searched_.empty(); ++index) {
    for (Candidate& candidate :
         expand(names_solver ? Names{"solver=" + names[index]} : Names{}, axes[index]))
      candidates_.push_back(std::move(candidate));
  }
  if (candidates_.empty()) {
    throw InputError(sweep_.search ? sweep_.search->key_place : file,
                     "there is nothing left to search",
                     "add settings to `search` that --set does not fix, `exclude` allows and the "
                     "solver accepts together, in every run of the sweep");
  }
  std::ranges::stable_sort(candidates_, {}, &Candidate::cost);
  find_defaults();
  if (!request_.confirm_with.empty())
    cases_to_confirm(candidates_[0]);  // Refuse now, not after the search.
}

// What the command line sets stays fixed. Among several solvers, each skips the others' options.
std::vector<Node> SearchSpace::axes_for(const Solver& solver, const Names& solvers) const {
  std::vector<Node> axes = sweep_.search ? sweep_.search->items : std::vector<Node>();
  std::erase_if(axes, [](const Node& axis) { return axis.key == "solver"; });
  if (axes.empty()) {
    // Newton has momentum only on a GPU.
    const auto lacks_momentum = [](const Solver& one) {
      return !one.is_built_in() && one.gpu.empty();
    };
    const bool with_momentum =
        !lacks_momentum(solver) && (request_.confirm_with.empty() ||
                                    !lacks_momentum(*catalog_->find(request_.confirm_with, {})));
    axes = read_command_line(usual_knobs(solver, written_, with_momentum)).grid;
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
  std::size_t most = 0;
  for (const Candidate& candidate : found) most = std::max(most, candidate.cases.size());
  Names replaced = keys;
  replaced.insert(replaced.end(), searched_.begin(), searched_.end());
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
  }
  return found;
}

void SearchSpace::find_defaults() {
  const Solver& solver = *written_.runs[0].solver;
  Names fixed;
  for (const std::string& key : searched_) {
    const Option* option = find_option(solver.options, key);
    if (option == nullptr) option = find_option(run_options(), key == "dt" ? "substeps" : key);
    if (option == nullptr) continue;
    fixed.push_back(option->name + "=" +
                    (key == "solver" ? solver.name : to_text(default_of(*option))));
  }
  std::vector<Candidate> found = expand(fixed, {});
  if (!found.empty()) defaults_ = std::move(found[0]);
}

std::vector<Run> SearchSpace::cases_to_confirm(const Candidate& candidate) const {
  Names fixed;
  for (const std::string& key : candidate.keys) {
    if (key != "solver") fixed.push_back(assignment_of(candidate.cases[0], key));
  }
  fixed.push_back("solver=" + request_.confirm_with);
  std::vector<Candidate> found = expand(fixed, {});
  if (found.empty())
    throw InputError({}, fmt::format("`{}` cannot run {}", request_.confirm_with, candidate.label),
                     "confirm with another solver");
  return std::move(found[0].cases);
}

}  // namespace steel_sweep
