#include "lib/study/tune/evaluation.h"

#include <algorithm>

#include "lib/study/run/verdict.h"

namespace steel_sweep {

double EvaluatedCandidate::margin() const {
  double least = std::numeric_limits<double>::infinity();
  for (const Trial& trial : trials) least = std::min(least, least_margin(trial.run, trial.result));
  return least;
}

double EvaluatedCandidate::mean_of(const std::string& metric) const {
  double sum = 0;
  for (const Trial& trial : trials) {
    const MetricStats* figure = find_figure(trial.run, trial.result, metric);
    sum += figure != nullptr ? figure->mean : kMissing;
  }
  return sum / static_cast<double>(trials.size());
}

EvaluatedCandidate evaluation_of(const Candidate& candidate, int first_stage, int last_stage) {
  EvaluatedCandidate evaluated = {&candidate, {}};
  for (int stage = first_stage; stage <= last_stage; ++stage)
    std::ranges::move(trials_of(candidate.cases, stage), std::back_inserter(evaluated.trials));
  return evaluated;
}

EvaluatedCandidate screening_of(const Candidate& candidate, bool has_goal) {
  EvaluatedCandidate evaluated = evaluation_of(candidate, 0, 0);
  for (std::size_t index = 0; has_goal && index < candidate.cases.size(); ++index) {
    const Run& run = candidate.cases[index];
    evaluated.trials[index] = {run, run.first_world, run.worlds};
  }
  return evaluated;
}

}  // namespace steel_sweep
