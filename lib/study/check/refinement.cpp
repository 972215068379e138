#include "lib/study/check/refinement.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/study/check/check.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

// The step is halved from the first. Below the shortest, 62.5 µs, a slow body moves by only a few
// units of float32's last place in a step, and rounding takes over from the step's own error.
constexpr double kFirstRefinedStep = 2e-3;  // s
constexpr std::size_t kSteps = 6;

double step_number(std::size_t index) {
  return std::ldexp(kFirstRefinedStep, -static_cast<int>(index));
}

// These say how hard the solver works, and not what it works towards.
const Names& effort_settings() {
  static const Names names = {"iterations",        "velocity_iterations", "relaxation",
                              "contact_warmstart", "nesterov_momentum",   "contact_order",
                              "inner_steps",       "ls_iterations"};
  return names;
}

std::string identity_of(const Run& run, bool with_effort) {
  std::string identity = run.compiled->fingerprint + run.compiled->data_fingerprint +
                         run.compiled->metrics_fingerprint;
  for (const auto& [name, value] : run.settings.entries()) {
    const bool is_effort =
        contains(effort_settings(), name) || contains({"dt", "substeps", "collide_every"}, name);
    if (with_effort || !is_effort) identity += "\n" + name + "=" + to_text(value);
  }
  return identity;
}

double tolerance_at(const Closeness& closeness, double figure) {
  return closeness.is_share ? closeness.distance * std::abs(figure) : closeness.distance;
}

std::optional<MetricStats> sound_figure(const Run& run, const RunResult& result,
                                        const Limit& limit) {
  const MetricStats* figure = find_figure(run, result, limit.metric);
  if (result.diagnosis.status != Status::kOk || figure == nullptr || std::isnan(figure->mean))
    return std::nullopt;
  return *figure;
}

void bound_by(Limit& limit, const Closeness& closeness, const MetricStats& figure) {
  limit.min = figure.least - tolerance_at(closeness, figure.least);
  limit.max = figure.greatest + tolerance_at(closeness, figure.greatest);
}

// An error of first order halves with the step, and what is left of it is as large as the last
// change. One small change may be chance, so the one before it counts too. The coarsest step that
// settles is taken, since it has the least rounding.
std::optional<MetricStats> settled_figure(const Run& run, const std::vector<RunResult>& results,
                                          const Limit& limit, const Closeness& closeness) {
  const auto differ_by = [&](const MetricStats& coarse, const MetricStats& fine, double share) {
    return std::abs(coarse.least - fine.least) <= share * tolerance_at(closeness, fine.least) &&
           std::abs(coarse.greatest - fine.greatest) <=
               share * tolerance_at(closeness, fine.greatest);
  };
  for (std::size_t index = 2; index < results.size(); ++index) {
    const auto coarse = sound_figure(run, results[index - 2], limit);
    const auto middle = sound_figure(run, results[index - 1], limit);
    const auto fine = sound_figure(run, results[index], limit);
    if (coarse && middle && fine && differ_by(*coarse, *middle, 0.5) &&
        differ_by(*middle, *fine, 0.25))
      return fine;
  }
  return std::nullopt;
}

std::string why_unsettled(const Run& run, const std::vector<RunResult>& results,
                          const Limit& limit) {
  if (results.back().diagnosis.status != Status::kOk)
    return "the refined run fails: " + results.back().diagnosis.message;
  Names figures;
  for (const RunResult& result : results) {
    const std::optional<MetricStats> figure = sound_figure(run, result, limit);
    figures.push_back(figure ? format_rounded(figure->mean, 3) : "none");
  }
  return fmt::format(
      "it does not settle as the step is halved from {} ms ({}); widen `within`, or give it in the "
      "metric's unit",
      1e3 * kFirstRefinedStep, join(figures, ", "));
}

// Returns false if the reference must run further.
bool try_to_bound(Limit& limit, Closeness& closeness, const Run& run,
                  const std::vector<RunResult>& results) {
  if (results.empty()) return false;
  const std::optional<MetricStats> figure = closeness.run
                                                ? sound_figure(run, results[0], limit)
                                                : settled_figure(run, results, limit, closeness);
  if (figure) {
    bound_by(limit, closeness, *figure);
  } else if (closeness.run) {
    closeness.obstacle = results[0].passed() ? "that run has no such figure"
                                             : "that run fails: " + reason_for(results[0]);
  } else if (results.size() == kSteps) {
    closeness.obstacle = why_unsettled(run, results, limit);
  }
  return figure || !closeness.obstacle.empty();
}

}  // namespace

Names refined_settings(const Run& run, double dt) {
  constexpr long long kIterations = 48;
  Names settings = {"dt=" + format_exact(dt)};
  if (contains(run.assigned, "collide_every")) settings.emplace_back("collide_every=1");
  for (const std::string& name : effort_settings()) {
    const Option* option = find_option(run.solver->options, name);
    if (option == nullptr) continue;
    const bool is_raised = name == "iterations" && run.solver->family != Family::kMujoco;
    settings.push_back(name + "=" + to_text(is_raised ? Value(kIterations) : default_of(*option)));
  }
  return settings;
}

LimitReferences::Reference& LimitReferences::reference_for(const Run& run, const Limit& limit) {
  const bool is_labelled = limit.closeness && limit.closeness->run;
  const Run& source = is_labelled ? *limit.closeness->run : run;
  const std::string key = (is_labelled ? "run " : "converged ") + identity_of(source, is_labelled);
  auto found = references_.find(key);
  if (found == references_.end())
    found = references_.emplace(key, Reference{source, !is_labelled}).first;
  return found->second;
}

void LimitReferences::run_further(const std::vector<Reference*>& references,
                                  const Replanner& replanner, const RunContext& context) {
  Plan plan;
  for (const Reference* reference : references) {
    const Run& run = reference->run;
    const std::optional<Run> next =
        reference->is_refined
            ? replanner.changed(run, refined_settings(run, step_number(reference->results.size())))
            : run;
    if (!next)
      throw RunError(
          fmt::format("`{}` cannot be refined, since its solver rejects the settings", run.label));
    plan.runs.push_back(*next);
    plan.runs.back().limits.clear();
  }
  add_checks(plan);
  std::vector<Job> jobs;
  jobs.reserve(plan.runs.size());
  for (const Run& run : plan.runs) jobs.push_back({&run, run.worlds, false, run.first_world});
  std::vector<RunResult> results = simulate(jobs, context, "running what the limits refer to");
  for (std::size_t index = 0; index < references.size(); ++index)
    references[index]->results.push_back(std::move(results[index]));
}

void LimitReferences::resolve(const std::vector<Run*>& runs, const Replanner& replanner,
                              const RunContext& context) {
  std::vector<std::pair<Limit*, Reference*>> needs;
  for (Run* run : runs) {
    for (Limit& limit : run->limits) {
      if (limit.lacks_bounds()) needs.emplace_back(&limit, &reference_for(*run, limit));
    }
  }
  while (!needs.empty()) {
    std::erase_if(needs, [](const auto& need) {
      const auto& [limit, reference] = need;
      return !limit->closeness ||
             try_to_bound(*limit, *limit->closeness, reference->run, reference->results);
    });
    std::vector<Reference*> unfinished;
    std::set<const Reference*> seen;
    for (const auto& [limit, reference] : needs) {
      if (seen.insert(reference).second) unfinished.push_back(reference);
    }
    run_further(unfinished, replanner, context);
  }
}

}  // namespace steel_sweep
