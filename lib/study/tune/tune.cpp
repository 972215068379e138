#include "lib/study/tune/tune.h"

#include <algorithm>

#include "lib/study/check/check.h"
#include "lib/study/run/cost.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kFinalists = 3;
constexpr std::size_t kMaxTimed = 24;  // Finalists of an exhaustive search.
constexpr std::size_t kMaxMisses = 12;

EvaluatedCandidate evaluation_of(const Candidate& candidate, int first_stage, int last_stage) {
  EvaluatedCandidate evaluated = {&candidate, {}};
  for (int stage = first_stage; stage <= last_stage; ++stage)
    std::ranges::move(trials_of(candidate.cases, stage), std::back_inserter(evaluated.trials));
  return evaluated;
}

void run_in_full(std::span<EvaluatedCandidate> evaluations,
                 std::vector<Trial> EvaluatedCandidate::*list, const RunContext& context) {
  std::vector<Trial*> trials;
  for (EvaluatedCandidate& evaluated : evaluations) {
    for (Trial& trial : evaluated.*list) trials.push_back(&trial);
  }
  run_trials(trials, context, false);
}

void rank(std::vector<EvaluatedCandidate>& evaluations) {
  std::ranges::stable_sort(evaluations, {}, [](const EvaluatedCandidate& evaluated) {
    return std::pair(evaluated.candidate->cost, -evaluated.margin());
  });
}

std::vector<EvaluatedCandidate> find_finalists(const SearchSpace& space,
                                               const std::vector<int>& passed,
                                               AcceptedTrials accepted, const RunContext& context) {
  constexpr std::size_t kMaxTied = 64;
  const std::size_t count = space.request().exhaustive ? kMaxTimed : kFinalists;
  std::vector<EvaluatedCandidate> finalists;
  for (std::size_t index = 0; index < passed.size() && finalists.size() < kMaxTied; ++index) {
    const Candidate& candidate = space.candidates()[index];
    if (finalists.size() >= count && candidate.cost > finalists[0].candidate->cost) break;
    if (passed[index] == kStageCount)
      finalists.push_back(evaluation_of(candidate, 0, kStageCount - 1));
  }
  std::vector<Trial*> missing;
  for (EvaluatedCandidate& finalist : finalists) {
    const auto known =
        accepted.find(static_cast<std::size_t>(finalist.candidate - space.candidates().data()));
    if (known != accepted.end()) {
      finalist.trials = std::move(known->second);
      continue;
    }
    for (Trial& trial : finalist.trials) missing.push_back(&trial);
  }
  run_trials(missing, context, false);
  rank(finalists);
  finalists.resize(std::min(finalists.size(), count));
  return finalists;
}

// Returns the Pareto front of cost and margin among the best candidate's neighbours along each
// axis.
std::vector<EvaluatedCandidate> find_front(const SearchSpace& space, const Candidate& best,
                                           const RunContext& context) {
  constexpr double kWidestRatio = 3;
  std::vector<EvaluatedCandidate> near;
  for (const Candidate& candidate : space.candidates()) {
    const auto differs = [&](const std::string& key) {
      return candidate.cases[0].settings.at(key) != best.cases[0].settings.at(key);
    };
    if (candidate.cost <= kWidestRatio * best.cost && candidate.keys == best.keys &&
        std::ranges::count_if(best.keys, differs) <= 1)
      near.push_back(evaluation_of(candidate, 0, 0));
  }
  run_in_full(near, &EvaluatedCandidate::trials, context);
  rank(near);
  std::vector<EvaluatedCandidate> front;
  for (EvaluatedCandidate& evaluated : near) {
    if (evaluated.margin() > (front.empty() ? -kLargestNumber : front.back().margin()))
      front.push_back(std::move(evaluated));
  }
  return front;
}

// Returns the candidate with the best margin, from a sample of those that passed the most stages.
// The sample runs from the costliest to the cheapest.
EvaluatedCandidate find_nearest_miss(const SearchSpace& space, const std::vector<int>& passed,
                                     const RunContext& context) {
  const int stage = std::ranges::max(passed);
  std::vector<const Candidate*> furthest;
  for (std::size_t index = passed.size(); index-- > 0;) {
    if (passed[index] == stage) furthest.push_back(&space.candidates()[index]);
  }
  std::vector<EvaluatedCandidate> misses;
  for (std::size_t index = 0; index < furthest.size(); index += index < kMaxMisses ? 1 : index)
    misses.push_back(evaluation_of(*furthest[index], stage, stage));
  run_in_full(misses, &EvaluatedCandidate::trials, context);
  return std::move(*std::ranges::max_element(misses, {}, &EvaluatedCandidate::margin));
}

Names findings_on(const Candidate& candidate) {
  Plan plan;
  plan.runs = candidate.cases;
  add_checks(plan);
  return plan.notes;
}

// Times without jitter, so that one warmed-up world serves a whole pack.
void time_candidates(const std::vector<EvaluatedCandidate*>& evaluations,
                     const RunContext& context) {
  const CostRequest request = {{8}, evaluations.size() > kFinalists + 1 ? 15 : 3};
  std::vector<Run> runs;
  std::vector<EvaluatedCandidate*> owners;
  for (EvaluatedCandidate* evaluated : evaluations) {
    evaluated->measured_cost = 0;
    for (const Run& run : evaluated->candidate->cases) {
      runs.emplace_back(run).jitter = {};
      owners.push_back(evaluated);
    }
  }
  for (const CostRow& row : measure_cost(runs, request, {context.engine, 1, context.progress}))
    owners[row.run]->measured_cost += row.ms_per_step / runs[row.run].clock.dt / row.worlds;
}

void confirm(const SearchSpace& space, std::span<EvaluatedCandidate> finalists,
             const RunContext& context) {
  for (EvaluatedCandidate& finalist : finalists) {
    const std::vector<Run> cases = space.cases_to_confirm(*finalist.candidate);
    for (const int stage : {0, 1})
      std::ranges::move(trials_of(cases, stage), std::back_inserter(finalist.confirmation));
  }
  run_in_full(finalists, &EvaluatedCandidate::confirmation, context);
}

}  // namespace

bool EvaluatedCandidate::passed() const {
  return std::ranges::all_of(trials, &RunResult::passed, &Trial::result);
}
bool EvaluatedCandidate::is_confirmed() const {
  return std::ranges::all_of(confirmation, &RunResult::passed, &Trial::result);
}

double EvaluatedCandidate::margin() const {
  double least = std::numeric_limits<double>::infinity();
  for (const Trial& trial : trials) least = std::min(least, least_margin(trial.run, trial.result));
  return least;
}

Tuning tune(const SearchSpace& space, RunContext context) {
  const Stopwatch stopwatch;
  std::atomic<double> controller_seconds = 0;
  context.controller_seconds = &controller_seconds;
  const TuneRequest& request = space.request();
  const std::size_t wanted = request.confirm_with.empty() ? 1 : kFinalists;
  AcceptedTrials accepted;
  const std::vector<int> passed =
      search(space.candidates(), request.exhaustive ? space.candidates().size() : wanted, context,
             &accepted);
  Tuning tuning;
  tuning.tried = passed.size();
  tuning.screened = passed.size() - static_cast<std::size_t>(std::ranges::count(passed, 0));
  tuning.accepted = static_cast<std::size_t>(std::ranges::count(passed, kStageCount));
  if (tuning.accepted == 0) {
    tuning.findings = findings_on(
        *tuning.nearest_miss.emplace(find_nearest_miss(space, passed, context)).candidate);
  } else {
    tuning.finalists = find_finalists(space, passed, std::move(accepted), context);
    tuning.front = find_front(space, *tuning.finalists[0].candidate, context);
    for (EvaluatedCandidate& evaluated : tuning.front) {
      const auto index = static_cast<std::size_t>(evaluated.candidate - space.candidates().data());
      if (index < passed.size()) evaluated.stages_passed = passed[index];
    }
    std::vector<EvaluatedCandidate*> timed;
    for (EvaluatedCandidate& finalist : tuning.finalists) timed.push_back(&finalist);
    if (const std::optional<Candidate>& defaults = space.defaults()) {
      timed.push_back(&tuning.defaults.emplace(evaluation_of(*defaults, 0, 0)));
      run_in_full({timed.back(), 1}, &EvaluatedCandidate::trials, context);
    }
    if (request.timed) time_candidates(timed, context);
    if (!request.confirm_with.empty()) confirm(space, tuning.finalists, context);
    const auto winner = std::ranges::find_if(tuning.finalists, &EvaluatedCandidate::is_confirmed);
    if (winner != tuning.finalists.end()) tuning.winner = winner - tuning.finalists.begin();
  }
  tuning.wall_seconds = stopwatch.seconds();
  tuning.controller_seconds = controller_seconds;
  return tuning;
}

}  // namespace steel_sweep
