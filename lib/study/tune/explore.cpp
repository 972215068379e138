#include "lib/study/tune/explore.h"

#include <algorithm>

#include "lib/study/check/refinement.h"
#include "lib/study/run/verdict.h"
#include "lib/study/tune/evaluation.h"

namespace steel_sweep {
namespace {

// Lower is better: those that pass by their goal or cost, and then the rest by how near they come.
using Standing = std::tuple<bool, double, double>;

// Fills in the candidates' goal figures, from the sweep's own worlds.
std::vector<Standing> screen(std::span<Candidate> candidates, const std::optional<Goal>& goal,
                             const RunContext& context) {
  std::vector<EvaluatedCandidate> evaluations;
  std::vector<Trial*> trials;
  for (const Candidate& candidate : candidates)
    evaluations.push_back(screening_of(candidate, goal.has_value()));
  for (EvaluatedCandidate& evaluated : evaluations) {
    for (Trial& trial : evaluated.trials) trials.push_back(&trial);
  }
  run_trials(trials, context, false);
  std::vector<Standing> standings;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const EvaluatedCandidate& evaluated = evaluations[index];
    Candidate& candidate = candidates[index];
    if (goal) candidate.goal_figure = evaluated.mean_of(goal->metric);
    const double first = !goal                ? candidate.cost
                         : goal->is_maximized ? -candidate.goal_figure
                                              : candidate.goal_figure;
    standings.push_back(evaluated.passed() && !std::isnan(first)
                            ? Standing{false, first, goal ? candidate.cost : -evaluated.margin()}
                            : Standing{true, -evaluated.margin(), candidate.cost});
  }
  return standings;
}

}  // namespace

void explore(SearchSpace& space, const RunContext& context) {
  const std::optional<Goal>& goal = space.sweep().goal;
  LimitReferences references(kFreshWorlds + 1);
  const auto resolve = [&] {
    references.resolve(space.runs(), {space.sweep(), space.written(), space.catalog()}, context);
  };
  resolve();
  if (!goal && !space.is_sampled()) return;
  std::vector<Standing> standings;
  do {
    resolve();
    std::ranges::copy(screen(space.candidates_from(standings.size()), goal, context),
                      std::back_inserter(standings));
  } while (space.draw_near(
      static_cast<std::size_t>(std::ranges::min_element(standings) - standings.begin())));
  std::vector<Standing> order = standings;
  std::ranges::sort(order);
  const std::span<Candidate> all = space.candidates_from(0);
  for (std::size_t index = 0; index < all.size() && goal; ++index) {
    all[index].rank =
        1 + static_cast<double>(std::ranges::lower_bound(order, standings[index]) - order.begin());
    // A run without the figure must not win by default.
    for (Run& run :
         std::isnan(all[index].goal_figure) ? std::span(all[index].cases) : std::span<Run>())
      run.limits.push_back({goal->metric, {}, {}});
  }
  space.sort_by_rank();
}

}  // namespace steel_sweep
