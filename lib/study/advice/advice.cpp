#include "lib/study/advice/advice.h"

#include <algorithm>
#include <map>

#include "lib/study/advice/suspects.h"
#include "lib/study/check/check.h"
#include "lib/study/run/verdict.h"
#include "lib/study/tune/search.h"

namespace steel_sweep {
namespace {

// The further runs are not what the user asked for, so they may take only this long on one thread.
// The time is modelled, so that the results repeat.
constexpr double kAdviceBudget = 10;  // s

double modelled_seconds(const Run& run, int worlds) {
  constexpr int kPack = 8;  // A pack takes as long however few of its lanes are in use.
  return 1e-3 * modelled_cost(run, workload_of(run.model()), Objective::kCpu) * run.clock.steps *
         run.clock.dt * std::max(worlds, kPack);
}

// Returns the failed run that came nearest in each variant.
std::map<std::size_t, std::size_t> nearest_failures(const Plan& plan, const Results& results) {
  std::map<std::size_t, std::size_t> nearest;
  const auto badness_of = [&](std::size_t run) {
    return badness(plan.runs[run], results.runs[run]);
  };
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    if (results.runs[run].passed()) continue;
    std::size_t& held = nearest.try_emplace(plan.runs[run].variant, run).first->second;
    if (badness_of(run) < badness_of(held)) held = run;
  }
  return nearest;
}

// Returns the first suspect whose settings make the run pass, in words, or "".
std::string find_cure(const Run& run, const Replanner& replanner, const RunContext& context,
                      double& budget) {
  for (const Suspect& suspect : suspects_of(run)) {
    Plan trial;
    ErrorList().attempt([&] {
      if (std::optional<Run> changed = replanner.changed(run, suspect.settings))
        trial.runs.push_back(std::move(*changed));
    });
    if (trial.runs.empty()) continue;
    const double seconds = modelled_seconds(trial.runs[0], run.worlds);
    if (seconds > budget) continue;
    budget -= seconds;
    add_checks(trial);
    const Job job = {trial.runs.data(), run.worlds, false, run.first_world, true};
    if (simulate({job}, context, "seeking the cause")[0].passed()) return describe_cure(suspect);
  }
  return "";
}

}  // namespace

std::vector<Advice> explain_failures(const Plan& plan, const Results& results,
                                     const Replanner& replanner, const RunContext& context) {
  constexpr std::size_t kMaxExplained = 3;
  std::vector<Advice> advice;
  double budget = kAdviceBudget;
  std::size_t explained = 0;
  for (const auto& [variant, index] : nearest_failures(plan, results)) {
    if (explained++ == kMaxExplained) break;
    const Run& run = plan.runs[index];
    for (std::string& cause : causes_in_model(run)) advice.push_back({run.label, std::move(cause)});
    if (run.solver->family == Family::kNewton || has_controller(run)) continue;
    if (std::string cure = find_cure(run, replanner, context, budget); !cure.empty())
      advice.push_back({run.label, std::move(cure)});
  }
  return advice;
}

Recommendation recommend(const Plan& plan, const Results& results, const RunContext& context) {
  // Runs of different scenes or measurements are no alternatives to each other.
  const auto has_other_scene = [&](const Run& run) {
    return run.model().gravity != plan.runs[0].model().gravity ||
           run.settings.at("duration") != plan.runs[0].settings.at("duration") ||
           run.compiled->fingerprint != plan.runs[0].compiled->fingerprint ||
           run.compiled->metrics_fingerprint != plan.runs[0].compiled->metrics_fingerprint;
  };
  if (plan.runs.size() < 2 || std::ranges::any_of(plan.runs, has_other_scene)) return {};
  std::vector<std::pair<double, std::size_t>> passed;  // Each run's cost and index.
  for (std::size_t index = 0; index < plan.runs.size(); ++index) {
    const Run& run = plan.runs[index];
    if (results.runs[index].passed() && !run.limits.empty() && !run.is_reference &&
        repeats_exactly(run))
      passed.emplace_back(modelled_cost(run, workload_of(run.model()), Objective::kCpu), index);
  }
  std::ranges::sort(passed, {}, [&](const auto& entry) {
    return std::tuple(entry.first, badness(plan.runs[entry.second], results.runs[entry.second]),
                      entry.second);
  });
  Recommendation recommendation;
  double budget = kAdviceBudget;
  for (const auto& [cost, index] : passed) {
    const Run& run = plan.runs[index];
    std::string failure;
    for (int stage = 0; stage < kStageCount && failure.empty(); ++stage) {
      std::vector<Trial> trials = trials_of({run}, stage);
      for (const Trial& trial : trials) budget -= modelled_seconds(trial.run, trial.worlds);
      if (budget < 0) return recommendation;
      run_trials(trials, context, false);
      failure = first_failure(trials, false);
    }
    if (!failure.empty()) {
      recommendation.fragile.push_back({run.label, failure});
      continue;
    }
    recommendation.label = run.label;
    recommendation.needs_cuda = what_needs_cuda(run);
    break;
  }
  return recommendation;
}

}  // namespace steel_sweep
