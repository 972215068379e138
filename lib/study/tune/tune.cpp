#include "lib/study/tune/tune.h"

#include <algorithm>

#include <fmt/core.h>
#include "lib/study/check/check.h"
#include "lib/study/check/refinement.h"
#include "lib/study/run/cost.h"
#include "lib/study/tune/explore.h"
#include "lib/study/tune/nearest_miss.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kFinalists = 3;
constexpr std::size_t kMaxTimed = 24;  // Finalists of an exhaustive search.

void run_in_full(std::span<EvaluatedCandidate> evaluations, const RunContext& context) {
  std::vector<Trial*> trials;
  for (EvaluatedCandidate& evaluated : evaluations) {
    for (Trial& trial : evaluated.trials) trials.push_back(&trial);
  }
  run_trials(trials, context, false);
}

void rank(std::vector<EvaluatedCandidate>& evaluations) {
  std::ranges::stable_sort(evaluations, {}, [](const EvaluatedCandidate& evaluated) {
    return std::pair(evaluated.candidate->rank, -evaluated.margin());
  });
}

// Returns the best of the accepted candidates from index `first` on.
std::vector<EvaluatedCandidate> find_finalists(const SearchSpace& space,
                                               const std::vector<int>& passed, std::size_t first,
                                               AcceptedTrials accepted, const RunContext& context) {
  constexpr std::size_t kMaxTied = 64;
  const std::size_t count = space.request().exhaustive ? kMaxTimed : kFinalists;
  std::vector<EvaluatedCandidate> finalists;
  for (std::size_t index = first; index < passed.size() && finalists.size() < kMaxTied; ++index) {
    const Candidate& candidate = space.candidates()[index];
    if (finalists.size() >= count && candidate.rank > finalists[0].candidate->rank) break;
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
  run_in_full(near, context);
  rank(near);
  std::vector<EvaluatedCandidate> front;
  for (EvaluatedCandidate& evaluated : near) {
    if (evaluated.margin() > (front.empty() ? -kLargestNumber : front.back().margin()))
      front.push_back(std::move(evaluated));
  }
  return front;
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

// Confirms the finalists in turn, and moves them to the tuning. Returns whether the search is over.
bool confirm_in_turn(const SearchSpace& space, std::vector<EvaluatedCandidate> finalists,
                     std::size_t attempts, const RunContext& context, Tuning& tuning) {
  const Stopwatch stopwatch;
  for (EvaluatedCandidate& finalist : finalists) {
    if (!tuning.winner) {
      if (attempts-- == 0 || tuning.confirmation.is_hopeless) break;
      tuning.confirmation = confirm(space, finalist, context);
      if (!finalist.is_refuted()) tuning.winner = tuning.finalists.size();
    }
    tuning.finalists.push_back(std::move(finalist));
  }
  tuning.confirm_seconds += stopwatch.seconds();
  return tuning.winner || tuning.confirmation.is_hopeless;
}

// Searches on until a finalist holds on the real engine. Candidates of about one cost tend to fail
// there alike, and each attempt is slow, so after the first few the cost grows by a step each time.
// Returns the number of stages that each candidate passed.
std::vector<int> find_winner(const SearchSpace& space, const RunContext& context, Tuning& tuning) {
  constexpr double kCostStep = 1.25;
  const std::vector<Candidate>& candidates = space.candidates();
  std::vector<int> passed;
  for (std::size_t first = 0; first < candidates.size();) {
    AcceptedTrials accepted;
    search_on(candidates, first, space.request().exhaustive ? candidates.size() : 1, context,
              passed, &accepted);
    std::vector<EvaluatedCandidate> finalists =
        find_finalists(space, passed, first, std::move(accepted), context);
    if (finalists.empty() ||
        confirm_in_turn(space, std::move(finalists), first == 0 ? kFinalists : 1, context, tuning))
      break;
    const double least = kCostStep * tuning.finalists.back().candidate->rank;
    first = static_cast<std::size_t>(
        std::ranges::upper_bound(candidates, least, {}, &Candidate::rank) - candidates.begin());
  }
  return passed;
}

const Candidate* find_cheaper_elsewhere(const SearchSpace& space, const Tuning& tuning,
                                        const RunContext& context) {
  constexpr double kWorthALine = 0.95;  // Of the winner's cost.
  if (space.sweep().goal && tuning.winner) return nullptr;
  const std::vector<Candidate>& all = space.ruled_out();
  const double most =
      tuning.winner ? kWorthALine * tuning.finalists[*tuning.winner].candidate->cost : kInfinity;
  const std::span cheaper(all.begin(), std::ranges::lower_bound(all, most, {}, &Candidate::cost));
  const std::vector<int> passed = search(cheaper, 1, context);
  const auto found = std::ranges::find(passed, kStageCount);
  return found == passed.end() ? nullptr : &all[static_cast<std::size_t>(found - passed.begin())];
}

// Adds the winner's neighbours, the defaults, and their times.
void add_comparisons(const SearchSpace& space, const std::vector<int>& passed,
                     const RunContext& context, Tuning& tuning) {
  if (!space.sweep().goal)
    tuning.front = find_front(space, *tuning.finalists[*tuning.winner].candidate, context);
  for (EvaluatedCandidate& evaluated : tuning.front) {
    const auto index = static_cast<std::size_t>(evaluated.candidate - space.candidates().data());
    if (index < passed.size()) evaluated.stages_passed = passed[index];
  }
  std::vector<EvaluatedCandidate*> timed;
  for (EvaluatedCandidate& finalist : std::span(tuning.finalists).subspan(*tuning.winner))
    timed.push_back(&finalist);
  if (const std::optional<Candidate>& defaults = space.defaults()) {
    timed.push_back(&tuning.defaults.emplace(evaluation_of(*defaults, 0, 0)));
    run_in_full({timed.back(), 1}, context);
  }
  if (space.request().timed) time_candidates(timed, context);
}

// A coarse step can pass because it is wrong. Returns how the winner fails with a finer one, or "".
std::string failure_when_refined(const SearchSpace& space, const Candidate& winner,
                                 const RunContext& context) {
  constexpr double kLongestStep = 1e-3;  // s
  constexpr double kNotableLoss = 0.1;   // Of the goal's figure.
  const Run& finest =
      *std::ranges::min_element(winner.cases, {}, [](const Run& run) { return run.clock.dt; });
  const double dt = std::min(finest.clock.dt / 4, kLongestStep);
  const std::optional<Candidate> refined = space.changed(winner, refined_settings(finest, dt));
  if (!refined)
    return "The winner could not be tried with a finer step, so it may not have converged.";
  const std::optional<Goal>& goal = space.sweep().goal;
  EvaluatedCandidate evaluated = screening_of(*refined, goal.has_value());
  run_trials(evaluated.trials, context, false);
  std::string outcome = evaluated.passed() ? "" : "it fails: " + first_failure(evaluated.trials);
  if (goal && outcome.empty()) {
    const double figure = evaluated.mean_of(goal->metric);
    const double loss = (figure - winner.goal_figure) * (goal->is_maximized ? -1 : 1);
    if (!(loss <= kNotableLoss * std::abs(figure)))
      outcome = fmt::format("its {} is {}", goal->metric, format_rounded(figure, 3));
  }
  if (outcome.empty()) return "";
  return fmt::format(
      "The winner may do well only because it has not converged. With a step of {} ms and a solver "
      "near convergence, {}.",
      format_rounded(1e3 * dt, 3), outcome);
}

}  // namespace

Tuning tune(SearchSpace& space, RunContext context) {
  const Stopwatch stopwatch;
  std::atomic<double> controller_seconds = 0;
  context.controller_seconds = &controller_seconds;
  Tuning tuning;
  explore(space, context);
  const std::vector<int> passed = find_winner(space, context, tuning);
  const auto count_of_stages = [&](int stages) {
    return static_cast<std::size_t>(std::ranges::count(passed, stages));
  };
  tuning.tried = passed.size() - count_of_stages(kPassedOver);
  tuning.screened = tuning.tried - count_of_stages(0);
  tuning.accepted = count_of_stages(kStageCount);
  tuning.ruled_out = find_cheaper_elsewhere(space, tuning, context);
  if (tuning.winner) {
    tuning.unconverged =
        failure_when_refined(space, *tuning.finalists[*tuning.winner].candidate, context);
    add_comparisons(space, passed, context, tuning);
  }
  if (tuning.accepted == 0) {
    const EvaluatedCandidate& miss =
        tuning.nearest_miss.emplace(find_nearest_miss(space, passed, context));
    tuning.findings = findings_on(*miss.candidate);
    tuning.advice = explain_miss(space, miss, context);
  }
  tuning.wall_seconds = stopwatch.seconds();
  tuning.controller_seconds = controller_seconds;
  return tuning;
}

}  // namespace steel_sweep
