#include "lib/tune/tune.h"

#include <algorithm>

#include "lib/check/check.h"
#include "lib/run/cost.h"
#include "lib/run/verdict.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kFinalists = 3;
constexpr std::size_t kMostTimed = 24;  // Finalists of an exhaustive search.
constexpr std::size_t kMostMisses = 12;

Entrant entrant_for(const Candidate& candidate, int first_stage, int last_stage) {
  Entrant entrant = {&candidate, {}};
  for (int stage = first_stage; stage <= last_stage; ++stage)
    std::ranges::move(trials_of(candidate.cases, stage), std::back_inserter(entrant.trials));
  return entrant;
}

void run_in_full(std::span<Entrant> entrants, std::vector<Trial> Entrant::*list,
                 const Workshop& workshop) {
  std::vector<Trial*> trials;
  for (Entrant& entrant : entrants) {
    for (Trial& trial : entrant.*list) trials.push_back(&trial);
  }
  run_trials(trials, workshop, false);
}

void rank(std::vector<Entrant>& entrants) {
  std::ranges::stable_sort(entrants, {}, [](const Entrant& entrant) {
    return std::pair(entrant.candidate->cost, -entrant.margin());
  });
}

std::vector<Entrant> find_finalists(const SearchSpace& space, const std::vector<int>& passed,
                                    const Workshop& workshop) {
  constexpr std::size_t kMostTied = 64;
  const std::size_t count = space.request().exhaustive ? kMostTimed : kFinalists;
  std::vector<Entrant> finalists;
  for (std::size_t index = 0; index < passed.size() && finalists.size() < kMostTied; ++index) {
    const Candidate& candidate = space.candidates()[index];
    if (finalists.size() >= count && candidate.cost > finalists[0].candidate->cost) break;
    if (passed[index] == kStageCount)
      finalists.push_back(entrant_for(candidate, 0, kStageCount - 1));
  }
  run_in_full(finalists, &Entrant::trials, workshop);
  rank(finalists);
  finalists.resize(std::min(finalists.size(), count));
  return finalists;
}

// Of the best's neighbours along each axis, those that nothing cheaper beats.
std::vector<Entrant> find_front(const SearchSpace& space, const Candidate& best,
                                const Workshop& workshop) {
  constexpr double kWidestRatio = 3;
  std::vector<Entrant> near;
  for (const Candidate& candidate : space.candidates()) {
    const auto differs = [&](const std::string& key) {
      return candidate.cases[0].settings.at(key) != best.cases[0].settings.at(key);
    };
    if (candidate.cost <= kWidestRatio * best.cost && candidate.keys == best.keys &&
        std::ranges::count_if(best.keys, differs) <= 1)
      near.push_back(entrant_for(candidate, 0, 0));
  }
  run_in_full(near, &Entrant::trials, workshop);
  rank(near);
  std::vector<Entrant> front;
  for (Entrant& entrant : near) {
    if (entrant.margin() > (front.empty() ? -kLargestNumber : front.back().margin()))
      front.push_back(std::move(entrant));
  }
  return front;
}

// Among those that came furthest, a spread from the cheapest to the dearest.
Entrant find_nearest_miss(const SearchSpace& space, const std::vector<int>& passed,
                          const Workshop& workshop) {
  const int stage = std::ranges::max(passed);
  std::vector<const Candidate*> furthest;
  for (std::size_t index = passed.size(); index-- > 0;) {
    if (passed[index] == stage) furthest.push_back(&space.candidates()[index]);
  }
  std::vector<Entrant> misses;
  for (std::size_t place = 0; place < furthest.size(); place += place < kMostMisses ? 1 : place)
    misses.push_back(entrant_for(*furthest[place], stage, stage));
  run_in_full(misses, &Entrant::trials, workshop);
  return std::move(*std::ranges::max_element(misses, {}, &Entrant::margin));
}

Names findings_on(const Candidate& candidate) {
  Plan plan;
  plan.runs = candidate.cases;
  add_checks(plan);
  return plan.notes;
}

// Without jitter, so that one warmed-up world serves a whole pack.
void time_entrants(const std::vector<Entrant*>& entrants, const Workshop& workshop) {
  const CostRequest request = {{8}, entrants.size() > kFinalists + 1 ? 15 : 3};
  std::vector<Run> runs;
  std::vector<Entrant*> owners;
  for (Entrant* entrant : entrants) {
    entrant->measured_cost = 0;
    for (const Run& run : entrant->candidate->cases) {
      runs.emplace_back(run).jitter = {};
      owners.push_back(entrant);
    }
  }
  for (const CostRow& row : measure_cost(runs, request, {workshop.engine, 1, workshop.progress}))
    owners[row.run]->measured_cost += row.ms_per_step / runs[row.run].clock.dt / row.worlds;
}

void confirm(const SearchSpace& space, std::span<Entrant> finalists, const Workshop& workshop) {
  for (Entrant& finalist : finalists) {
    const std::vector<Run> cases = space.cases_to_confirm(*finalist.candidate);
    for (const int stage : {0, 1})
      std::ranges::move(trials_of(cases, stage), std::back_inserter(finalist.confirmation));
  }
  run_in_full(finalists, &Entrant::confirmation, workshop);
}

}  // namespace

bool Entrant::passed() const {
  return std::ranges::all_of(trials, &RunResult::passed, &Trial::result);
}
bool Entrant::is_confirmed() const {
  return std::ranges::all_of(confirmation, &RunResult::passed, &Trial::result);
}

double Entrant::margin() const {
  double least = std::numeric_limits<double>::infinity();
  for (const Trial& trial : trials) least = std::min(least, least_margin(trial.run, trial.result));
  return least;
}

Tuning tune(const SearchSpace& space, const Workshop& workshop) {
  const Stopwatch stopwatch;
  const TuneRequest& request = space.request();
  const std::size_t wanted = request.confirm_with.empty() ? 1 : kFinalists;
  const std::vector<int> passed =
      search(space.candidates(), request.exhaustive ? space.candidates().size() : wanted, workshop);
  Tuning tuning;
  tuning.tried = passed.size();
  tuning.screened = passed.size() - static_cast<std::size_t>(std::ranges::count(passed, 0));
  tuning.accepted = static_cast<std::size_t>(std::ranges::count(passed, kStageCount));
  if (tuning.accepted == 0) {
    tuning.findings = findings_on(
        *tuning.nearest_miss.emplace(find_nearest_miss(space, passed, workshop)).candidate);
  } else {
    tuning.finalists = find_finalists(space, passed, workshop);
    tuning.front = find_front(space, *tuning.finalists[0].candidate, workshop);
    for (Entrant& entrant : tuning.front) {
      const auto index = static_cast<std::size_t>(entrant.candidate - space.candidates().data());
      if (index < passed.size()) entrant.stages_passed = passed[index];
    }
    std::vector<Entrant*> timed;
    for (Entrant& finalist : tuning.finalists) timed.push_back(&finalist);
    if (const std::optional<Candidate>& defaults = space.defaults()) {
      timed.push_back(&tuning.defaults.emplace(entrant_for(*defaults, 0, 0)));
      run_in_full({timed.back(), 1}, &Entrant::trials, workshop);
    }
    if (request.timed) time_entrants(timed, workshop);
    if (!request.confirm_with.empty()) confirm(space, tuning.finalists, workshop);
    const auto winner = std::ranges::find_if(tuning.finalists, &Entrant::is_confirmed);
    if (winner != tuning.finalists.end()) tuning.winner = winner - tuning.finalists.begin();
  }
  tuning.wall_seconds = stopwatch.seconds();
  return tuning;
}

}  // namespace steel_sweep
