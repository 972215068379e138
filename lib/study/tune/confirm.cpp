#include "lib/study/tune/confirm.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/tune/mujoco_warp.h"

namespace steel_sweep {
namespace {

Confirmation not_run(std::string obstacle) { return {std::nullopt, nullptr, std::move(obstacle)}; }

// Returns the engine to confirm on, or else the obstacle.
Confirmation find_engine(const SearchSpace& space, const Candidate& candidate) {
  const TuneRequest& request = space.request();
  if (!request.confirms) return not_run("--no-confirm was given");
  std::string name = request.confirm_with;
  if (name.empty()) {
    if (space.target().family == Family::kNative) return not_run("it is for our own solver");
    const Solver& outline = *engine_for(space.target(), *candidate.cases[0].solver);
    if (std::string obstacle = space.catalog().obstacle_to_running(outline); !obstacle.empty())
      return not_run(
          fmt::format("`{}` cannot run here: {}. `steel-sweep engines install` installs it",
                      outline.name, obstacle));
    name = outline.name;
  }
  const std::shared_ptr<const Solver> engine = space.catalog().find(name, {});
  for (const Run& run : candidate.cases) {
    const std::string feature = what_needs_cuda(run);
    if (!feature.empty() && engine->is_steel && !engine->is_built_in() && engine->gpu.empty())
      return not_run(fmt::format("Newton has {} only on CUDA, and it finds no GPU here", feature));
  }
  return {std::nullopt, engine};
}

bool is_beyond_settings(const Trial& trial) {
  return trial.result.diagnosis.status == Status::kError ||
         std::ranges::any_of(trial.run.errors, [&](const ErrorFinding& error) {
           return contains({"ignored-by-solver", "dropped"}, error.code) &&
                  !contains(trial.run.allowed, error.code);
         });
}

bool is_sized_here(const Solver& engine, const Run& run) {
  return engine.name == "newton.mujoco" && is_on_mujoco_lanes(run);
}

// Returns the finalist's runs on the engine, or none if that rejects them. Throws InputError.
std::vector<Run> cases_on(const Solver& engine, const SearchSpace& space,
                          const EvaluatedCandidate& finalist) {
  std::vector<Run> cases;
  for (const Run& run : finalist.candidate->cases) {
    Names settings = {"solver=" + engine.name};
    if (is_sized_here(engine, run)) {
      const Run there = on_mujoco_warp(finalist, run);
      for (const Option& option : there.solver->options)
        settings.push_back(option.name + "=" + to_text(there.settings.at(option.name)));
    }
    std::optional<Candidate> changed = space.changed({"", {}, {run}}, settings);
    if (!changed) return {};
    cases.push_back(std::move(changed->cases[0]));
  }
  return cases;
}

void rerun(const std::vector<Run>& cases, EvaluatedCandidate& finalist, const RunContext& context) {
  finalist.confirmation.clear();
  for (int stage = 0; stage <= 1 && !finalist.is_refuted(); ++stage) {
    std::vector<Trial> trials = trials_of(cases, stage);
    run_trials(trials, context, false);
    std::ranges::move(trials, std::back_inserter(finalist.confirmation));
  }
}

// MuJoCo Warp also counts the pairs of its broad phase against `nconmax`, which no trial here
// shows.
bool needs_more_room(const EvaluatedCandidate& finalist) {
  constexpr double kMostRoom = 64;
  return finalist.room < kMostRoom &&
         std::ranges::any_of(finalist.confirmation, [&](const Trial& trial) {
           return trial.result.diagnosis.status == Status::kOverflow &&
                  is_sized_here(*trial.run.solver, finalist.candidate->cases[0]);
         });
}

}  // namespace

Confirmation confirm(const SearchSpace& space, EvaluatedCandidate& finalist,
                     const RunContext& context) {
  const Candidate& candidate = *finalist.candidate;
  if (!is_built_in(candidate.cases[0]) && space.request().confirm_with.empty())
    return {true, candidate.cases[0].solver};
  Confirmation confirmation = find_engine(space, candidate);
  if (!confirmation.engine) return confirmation;
  const std::string& name = confirmation.engine->name;
  std::vector<Run> cases;
  try {
    cases = cases_on(*confirmation.engine, space, finalist);
  } catch (const InputError& error) {
    return not_run(error.first_line());
  }
  if (cases.empty()) return not_run(fmt::format("`{}` rejects these settings", name));

  const std::string activity = fmt::format("confirming {} on {}", candidate.label, name);
  const RunContext reporting = {
      context.engine, context.threads,
      [&](std::string_view, double done) { context.progress(activity, done); },
      context.controller_seconds};
  rerun(cases, finalist, reporting);
  while (needs_more_room(finalist)) {
    finalist.room *= 2;
    rerun(cases_on(*confirmation.engine, space, finalist), finalist, reporting);
  }
  if (finalist.is_refuted())
    space.request().note(fmt::format("{} fails on `{}`: {}", candidate.label, name,
                                     first_failure(finalist.confirmation)));
  const Family wanted = space.target().family;
  const bool is_targets = !confirmation.engine->is_built_in() &&
                          (wanted == Family::kNative || wanted == confirmation.engine->family) &&
                          (!space.target().is_mujoco() || name == space.target().mujoco_solver);
  if (!is_targets && !finalist.is_refuted())
    return not_run(fmt::format("it was rerun only on `{}`", name));
  confirmation.holds = !finalist.is_refuted();
  confirmation.is_hopeless = std::ranges::any_of(finalist.confirmation, is_beyond_settings);
  return confirmation;
}

}  // namespace steel_sweep
