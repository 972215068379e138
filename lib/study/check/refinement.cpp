#include "lib/study/check/refinement.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/check/check.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

// The step is halved from the first. Below the shortest, 62.5 µs, a slow body moves by only a few
// units of float32's last place in a step, and rounding takes over from the step's own error.
constexpr double kFirstRefinedStep = 2e-3;  // s
constexpr std::size_t kRefinedSteps = 6;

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

// An error of first order halves with the step, and what is left of it is as large as the last
// change. One small change may be chance, so the one before it counts too. Coarse steps may also
// agree because all of them miss something, so every finer one must stay near; the finest is
// allowed more, for its rounding. The coarsest step that settles is taken, since it has the least
// rounding.
std::optional<MetricStats> settled_figure(const Run& run, const std::vector<RunResult>& results,
                                          const Limit& limit, const Closeness& closeness) {
  const auto agree = [&](std::size_t first, std::size_t second, double share) {
    const auto a = sound_figure(run, results[first], limit);
    const auto b = sound_figure(run, results[second], limit);
    return a && b && std::abs(a->least - b->least) <= share * tolerance_at(closeness, b->least) &&
           std::abs(a->greatest - b->greatest) <= share * tolerance_at(closeness, b->greatest);
  };
  for (std::size_t index = 2; index < kRefinedSteps; ++index) {
    bool is_settled = agree(index - 2, index - 1, 0.5) && agree(index - 1, index, 0.25);
    for (std::size_t finer = index + 1; finer < kRefinedSteps; ++finer)
      is_settled = is_settled && agree(index, finer, finer + 1 == kRefinedSteps ? 0.75 : 0.5);
    if (is_settled) return sound_figure(run, results[index], limit);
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

std::string why_unsound(const RunResult& result) {
  return result.passed() ? "that run has no such figure" : "that run fails: " + reason_for(result);
}

}  // namespace

Names refined_settings(const Run& run, double dt) {
  constexpr long long kIterations = 48;
  Names settings = {"dt=" + format_exact(dt)};
  if (contains(run.assigned, "collide_every")) settings.emplace_back("collide_every=1");
  for (const std::string& name : effort_settings()) {
    const Option* option = find_option(run.solver->options, name);
    if (option == nullptr) continue;
    const bool is_raised = name == "iterations" && !run.solver->is_mujoco;
    settings.push_back(name + "=" + to_text(is_raised ? Value(kIterations) : default_of(*option)));
  }
  return settings;
}

// The flag is set if the reference is new.
std::pair<LimitReferences::Reference*, bool> LimitReferences::reference_for(
    const Run& run, const Closeness& closeness, const Replanner& replanner) {
  const Run& source = closeness.run ? *closeness.run : run;
  Reference reference = {
      {}, source.first_world, source.worlds, run.compiled->random || source.compiled->random};
  if (reference.is_by_world) {
    reference.first_world = least_worlds_ > 0 ? 0 : run.first_world;
    reference.worlds =
        std::max(run.first_world + run.worlds, least_worlds_) - reference.first_world;
  }
  const std::string key =
      fmt::format("{} {} {} {} {}", closeness.label, reference.first_world, reference.worlds,
                  reference.is_by_world, identity_of(source, closeness.run != nullptr));
  if (const auto known = references_.find(key); known != references_.end())
    return {&known->second, false};
  for (std::size_t index = 0; index < (closeness.run ? 1 : kRefinedSteps); ++index) {
    const std::optional<Run> next =
        closeness.run ? source
                      : replanner.changed(source, refined_settings(source, step_number(index)));
    if (!next)
      throw RunError(
          fmt::format("`{}` cannot be refined, since its solver rejects the settings", run.label));
    reference.plan.runs.emplace_back(*next).limits.clear();
  }
  add_checks(reference.plan);
  return {&references_.emplace(key, std::move(reference)).first->second, true};
}

void LimitReferences::run_all(const std::vector<Reference*>& references,
                              const RunContext& context) {
  std::vector<Job> jobs;
  std::vector<std::vector<RunResult>*> owners;
  for (Reference* reference : references) {
    const int together = reference->is_by_world ? 1 : reference->worlds;
    reference->results.resize(static_cast<std::size_t>(reference->worlds / together));
    for (const Run& run : reference->plan.runs) {
      for (int world = 0; world < reference->worlds; world += together) {
        jobs.push_back({&run, together, false, reference->first_world + world});
        owners.push_back(&at(reference->results, world));
      }
    }
  }
  std::vector<RunResult> results = simulate(jobs, context, "running what the limits refer to");
  for (std::size_t job = 0; job < jobs.size(); ++job)
    owners[job]->push_back(std::move(results[job]));
}

void LimitReferences::bound(Limit& limit, Closeness& closeness, const Reference& reference) {
  const Run& run = reference.plan.runs[0];
  double low = kInfinity;
  double high = -kInfinity;
  int world = reference.first_world;
  for (const std::vector<RunResult>& results : reference.results) {
    const std::optional<MetricStats> figure = closeness.run
                                                  ? sound_figure(run, results[0], limit)
                                                  : settled_figure(run, results, limit, closeness);
    if (!figure) {
      closeness.obstacle =
          (reference.is_by_world ? fmt::format("in world {}, ", world) : "") +
          (closeness.run ? why_unsound(results[0]) : why_unsettled(run, results, limit));
      return;
    }
    const std::pair own = {figure->least - tolerance_at(closeness, figure->least),
                           figure->greatest + tolerance_at(closeness, figure->greatest)};
    if (reference.is_by_world) closeness.world_bounds[world++] = own;
    low = std::min(low, own.first);
    high = std::max(high, own.second);
  }
  limit.min = low;
  limit.max = high;
}

void LimitReferences::resolve(const std::vector<Run*>& runs, const Replanner& replanner,
                              const RunContext& context) {
  std::vector<std::tuple<Limit*, Closeness*, const Reference*>> needs;
  std::vector<Reference*> fresh;
  for (Run* run : runs) {
    for (Limit& limit : run->limits) {
      if (!limit.closeness || limit.min) continue;
      const auto [reference, is_new] = reference_for(*run, *limit.closeness, replanner);
      needs.emplace_back(&limit, &*limit.closeness, reference);
      if (is_new) fresh.push_back(reference);
    }
  }
  if (!fresh.empty()) run_all(fresh, context);
  for (const auto& [limit, closeness, reference] : needs) bound(*limit, *closeness, *reference);
}

}  // namespace steel_sweep
