#include "lib/study/tune/nearest_miss.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/advice/suspects.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

// Runs the candidates under limits that are widened to `margin`, so that each stops as soon as it
// is no nearer than that. Returns those that ran to their ends.
std::vector<EvaluatedCandidate> run_within(std::span<const Candidate* const> candidates, int stage,
                                           double margin, const RunContext& context) {
  std::vector<EvaluatedCandidate> evaluations;
  std::vector<Trial*> trials;
  for (const Candidate* candidate : candidates)
    evaluations.push_back(evaluation_of(*candidate, stage, stage));
  for (EvaluatedCandidate& evaluated : evaluations) {
    for (Trial& trial : evaluated.trials) {
      for (Limit& limit : trial.run.limits) limit = widened(limit, margin);
      trials.push_back(&trial);
    }
  }
  run_trials(trials, context, true);
  std::erase_if(evaluations, [](const EvaluatedCandidate& one) { return !one.passed(); });
  for (EvaluatedCandidate& evaluated : evaluations) {
    const std::vector<Trial> strict = trials_of(evaluated.candidate->cases, stage);
    for (std::size_t index = 0; index < strict.size(); ++index)
      evaluated.trials[index].run = strict[index].run;
  }
  return evaluations;
}

struct Cure {
  std::string text;
  bool suits_target = false;
};

// The solver's effort is raised from the nearest miss's, which may be less than the costliest
// candidate's, so only the other suspects are tried on both.
std::optional<Cure> try_suspect(const SearchSpace& space, const Candidate& nearest,
                                const Suspect& suspect, const RunContext& context) {
  std::vector<const Candidate*> candidates = {&nearest};
  if (!suspect.adds_effort && &nearest != &space.candidates().back())
    candidates.push_back(&space.candidates().back());
  for (const Candidate* candidate : candidates) {
    std::optional<Candidate> changed;
    ErrorList().attempt([&] { changed = space.changed(*candidate, suspect.settings); });
    if (!changed || search({&*changed, 1}, 1, context)[0] < kStageCount) continue;
    const std::string obstacle = obstacle_to(space.target(), *changed);
    std::string text = describe_cure(suspect);
    if (candidate != &nearest) text += fmt::format(" That was tried on {}.", candidate->label);
    if (!obstacle.empty()) text += fmt::format(" But {}.", obstacle);
    return Cure{text, obstacle.empty()};
  }
  return std::nullopt;
}

}  // namespace

EvaluatedCandidate find_nearest_miss(const SearchSpace& space, const std::vector<int>& passed,
                                     const RunContext& context) {
  const int stage = std::ranges::max(passed);
  std::vector<const Candidate*> furthest;  // The costliest, and so most converged, come first.
  for (std::size_t index = passed.size(); index-- > 0;) {
    if (passed[index] == stage) furthest.push_back(&space.candidates()[index]);
  }
  const auto in_full = [&](const Candidate& candidate) {
    EvaluatedCandidate evaluated = evaluation_of(candidate, stage, stage);
    run_trials(evaluated.trials, context, false);
    return evaluated;
  };
  EvaluatedCandidate nearest = in_full(*furthest[0]);
  constexpr std::size_t kAtATime = 64;
  for (std::size_t first = 1; first < furthest.size(); first += kAtATime) {
    const auto some =
        std::span(furthest).subspan(first, std::min(kAtATime, furthest.size() - first));
    for (EvaluatedCandidate& one : run_within(some, stage, nearest.margin(), context)) {
      if (one.margin() > nearest.margin()) nearest = std::move(one);
    }
  }
  return in_full(*nearest.candidate);
}

Names explain_miss(const SearchSpace& space, const EvaluatedCandidate& miss,
                   const RunContext& context) {
  const auto failed = std::ranges::find_if_not(miss.trials, &RunResult::passed, &Trial::result);
  const Run& run = failed != miss.trials.end() ? failed->run : miss.candidate->cases[0];
  Names advice = causes_in_model(run);
  std::vector<Suspect> suspects = suspects_of(run);
  if (is_built_in(run) && run.solver->name != "soft_step")
    suspects.push_back({fmt::format("The task can be done, but `{0}` needs more than was searched. "
                                    "To see that, put `options_for: {0}` in the sweep",
                                    run.solver->name),
                        {"solver=soft_step"},
                        true});
  bool has_cure = false;
  for (const Suspect& suspect : suspects) {
    const std::optional<Cure> cure = try_suspect(space, *miss.candidate, suspect, context);
    if (!cure || (has_cure && !cure->suits_target)) continue;
    advice.push_back(cure->text);
    has_cure = true;
    if (cure->suits_target) break;
  }
  return advice;
}

}  // namespace steel_sweep
