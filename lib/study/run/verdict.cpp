#include "lib/study/run/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include <functional>
#include <span>
#include "kernels/measure/meter.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

template <class Worlds>
MetricStats summarise(const Worlds& worlds, std::size_t metric, Reduce reduce) {
  MetricStats figure = {0, kInfinity, -kInfinity};
  for (const WorldOutcome& world : worlds) {
    const measure::Extremes& extremes = world.figures[metric];
    const double value = measure::worst_of(extremes, reduce);
    if (std::isnan(value)) return {kMissing, kMissing, kMissing};
    figure = {figure.mean + value, std::min(figure.min, value), std::max(figure.max, value),
              std::min(figure.least, extremes.least), std::max(figure.greatest, extremes.greatest)};
  }
  // Clamped so that rounding cannot move the mean of equal figures.
  figure.mean =
      std::clamp(figure.mean / static_cast<double>(worlds.size()), figure.min, figure.max);
  return figure;
}

// Doubles each `auto` capacity until the rows fit, and once more, since Newton finds slightly
// different contacts.
void grow_capacities(const Run& run, const std::vector<WorldOutcome>& worlds, RunResult& result) {
  const std::array<const char*, 2> names = {kFreeBodyRows, kArticulationRows};
  for (std::size_t kind = 0; kind < names.size() && is_built_in(run); ++kind) {
    if (!contains(run.automatic, names[kind])) continue;
    double needed = 0;
    for (const WorldOutcome& world : worlds) needed = std::max(needed, world.rows_needed[kind]);
    double capacity = run.settings.number(names[kind]);
    // The links' rows may have been counted only now and then, and so have peaked unseen.
    if ((kind == 1 ? 1.25 : 1) * needed <= capacity) continue;
    while (capacity < 2 * needed) capacity *= 2;
    const double most = find_option(run.solver->options, names[kind])->range.high;
    result.grown_capacities[names[kind]] = static_cast<long long>(std::min(capacity, most));
  }
}

Diagnosis first_fault(const std::vector<WorldOutcome>& worlds, int first_world) {
  const auto failed = [](const WorldOutcome& world) {
    return world.diagnosis.status != Status::kOk;
  };
  const auto first = std::ranges::find_if(worlds, failed);
  if (first == worlds.end()) return {};
  Diagnosis diagnosis = first->diagnosis;
  if (worlds.size() > 1) {
    diagnosis.message = fmt::format("{} of {} worlds failed; in world {}, {}",
                                    std::ranges::count_if(worlds, failed), worlds.size(),
                                    first_world + (first - worlds.begin()), diagnosis.message);
  }
  return diagnosis;
}

// Formats the comparison with as many digits as it takes to tell the figure from its bound.
std::string comparison(const std::string& metric, double figure, char sign, double bound) {
  int digits = 4;
  while (digits < 17 && format_rounded(figure, digits) == format_rounded(bound, digits)) ++digits;
  return fmt::format("{} {} {} {}", metric, format_rounded(figure, digits), sign,
                     format_rounded(bound, digits));
}

// Sag is signed, but a body that has risen by many times the sag that it is allowed was thrown.
std::optional<double> lower_bound_of(const Run& run, const Limit& limit) {
  constexpr double kFarAbove = 5;  // In multiples of the limit.
  const bool is_sag = limit.place && run.metrics()[*limit.place].kind->name == "sag";
  if (limit.min || !is_sag || !(limit.max > 0)) return limit.min;
  return -kFarAbove * limit.max.value_or(0);
}

// Returns the violation, or an empty string if the limit holds for every body or joint of every
// world.
std::string breach_of(const Run& run, const Limit& limit, const MetricStats* figure) {
  if (figure == nullptr) return limit.metric + " is not in this scene";
  if (std::isnan(figure->mean)) return limit.metric + " has no figure";
  if (limit.closeness && limit.lacks_bounds())
    return fmt::format(
        "{} has no reference: {}", limit.metric,
        limit.closeness->obstacle.empty() ? "it has not been run" : limit.closeness->obstacle);
  // The reported figure is either the greatest or the least, so say when the other broke the limit.
  const auto whose = [](double extreme, double shown) {
    return extreme == shown
               ? ""
               : " for one of those measured; a limit holds for each, unless its metric "
                 "has `across`";
  };
  if (limit.max && figure->greatest > *limit.max)
    return comparison(limit.metric, figure->greatest, '>', *limit.max) +
           whose(figure->greatest, figure->max);
  if (limit.min && figure->least < *limit.min)
    return comparison(limit.metric, figure->least, '<', *limit.min) +
           whose(figure->least, figure->min);
  if (figure->least < lower_bound_of(run, limit).value_or(-kInfinity))
    return fmt::format("{} {}: the body has risen; give the limit a `min` if it should",
                       limit.metric, format_rounded(figure->least));
  return "";
}

// Returns why a world fails by itself, or an empty string.
std::string failure_of(const Run& run, const WorldOutcome& world, int number) {
  if (world.diagnosis.status != Status::kOk) return world.diagnosis.message;
  RunResult alone;
  for (std::size_t metric = 0; metric < run.metrics().size(); ++metric)
    alone.figures.push_back(summarise(std::span(&world, 1), metric, run.metrics()[metric].reduce));
  hold_to_limits(run, alone);
  for (const Limit& limit : run.limits) {
    if (!alone.passed() || !limit.closeness || limit.closeness->world_bounds.empty()) continue;
    const auto own = limit.closeness->world_bounds.find(number);
    if (own == limit.closeness->world_bounds.end())
      return limit.metric + " has no reference in this world";
    std::string breach = breach_of(run, {limit.metric, own->second.first, own->second.second},
                                   find_figure(alone, limit));
    if (!breach.empty()) return breach;
  }
  return reason_for(alone);
}

// A world can be far from its own reference, and yet within the range of all the others'.
void hold_to_world_bounds(const Run& run, const std::vector<WorldOutcome>& worlds, int first_world,
                          RunResult& result) {
  const auto is_by_world = [](const Limit& limit) {
    return limit.closeness && !limit.closeness->world_bounds.empty();
  };
  if (!result.passed() || std::ranges::none_of(run.limits, is_by_world)) return;
  Names failures;
  for (int index = 0; index < std::ssize(worlds); ++index) {
    const std::string reason = failure_of(run, at(worlds, index), first_world + index);
    if (!reason.empty())
      failures.push_back(fmt::format("in world {}, {}", first_world + index, reason));
  }
  if (failures.size() > allowed_failures(run, worlds.size()))
    result.broken_limits.push_back(failures[0]);
}

// If `pass_rate` excuses the worlds that fail, the limits apply to the others. The figures still
// cover every world that ran soundly, unless one of those lacks the figure.
void tally_worlds(const Run& run, const std::vector<WorldOutcome>& worlds, int first_world,
                  RunResult& result) {
  WorldTally& tally = result.tally.emplace();
  std::vector<std::reference_wrapper<const WorldOutcome>> sound;
  std::vector<std::reference_wrapper<const WorldOutcome>> passing;
  bool has_error = false;
  for (const WorldOutcome& world : worlds) {
    std::string reason = failure_of(run, world, first_world + tally.passed + tally.failed);
    has_error = has_error || world.diagnosis.status == Status::kError;
    if (world.diagnosis.status == Status::kOk) sound.emplace_back(world);
    if (reason.empty()) passing.emplace_back(world);
    if (!reason.empty() && tally.first_failures.size() < WorldTally::kMaxListed)
      tally.first_failures.push_back({first_world + tally.passed + tally.failed, reason});
    ++(reason.empty() ? tally.passed : tally.failed);
  }
  if (has_error || worlds.size() - passing.size() > allowed_failures(run, worlds.size())) return;
  result.diagnosis = {};
  for (std::size_t metric = 0; metric < result.figures.size(); ++metric) {
    const Reduce reduce = run.metrics()[metric].reduce;
    const MetricStats judged = summarise(passing, metric, reduce);
    const MetricStats all = summarise(sound, metric, reduce);
    result.figures[metric] = std::isnan(all.mean) ? judged
                                                  : MetricStats{all.mean, all.min, all.max,
                                                                judged.least, judged.greatest};
  }
}

}  // namespace

Diagnosis first_error_finding(const Run& run) {
  for (const auto& [code, message] : run.errors) {
    if (!contains(run.allowed, code))
      return {Status::kInvalid, fmt::format("{}; `--allow {}` accepts it", message, code)};
  }
  return {};
}

void judge(const Run& run, const std::vector<WorldOutcome>& worlds, RunResult& result,
           int first_world) {
  assert(!worlds.empty() && result.figures.empty());
  result.diagnosis = first_fault(worlds, first_world);
  grow_capacities(run, worlds, result);
  for (std::size_t metric = 0; metric < run.metrics().size(); ++metric) {
    result.figures.push_back(summarise(worlds, metric, run.metrics()[metric].reduce));
  }
  for (const WorldOutcome& world : worlds) {
    for (std::size_t mark = 0; mark < kWatermarkCount; ++mark) {
      double& total = result.watermarks[mark];
      total = mark == kOverflowSteps || mark == kJointOverflowSteps
                  ? total + world.watermarks[mark]
                  : std::max(total, world.watermarks[mark]);
    }
  }
  if (lists_worlds(run)) tally_worlds(run, worlds, first_world, result);
  if (result.diagnosis.status == Status::kOk) result.diagnosis = first_error_finding(run);
  hold_to_limits(run, result);
  hold_to_world_bounds(run, worlds, first_world, result);
}

void hold_to_limits(const Run& run, RunResult& result) {
  for (const Limit& limit : run.limits) {
    std::string breach = breach_of(run, limit, find_figure(result, limit));
    if (!breach.empty()) result.broken_limits.push_back(std::move(breach));
  }
}

void settle_capacities(Run& run, const RunResult& result) {
  for (const auto& [name, rows] : result.grown_capacities)
    run.settings.set(name, std::max(rows, run.settings.integer(name)));
}

const MetricStats* find_figure(const Run& run, const RunResult& result, const std::string& metric) {
  for (std::size_t index = 0; index < run.metrics().size(); ++index) {
    if (run.metrics()[index].name == metric) return &result.figures[index];
  }
  return nullptr;
}

double margin_unit(const Limit& limit, double bound) {
  if (limit.min && limit.max && *limit.max > *limit.min) return (*limit.max - *limit.min) / 2;
  return bound == 0 ? 1 : std::abs(bound);
}

Limit widened(const Limit& limit, double margin) {
  Limit wide = limit;
  if (limit.max) wide.max = *limit.max - margin * margin_unit(limit, *limit.max);
  if (limit.min) wide.min = *limit.min + margin * margin_unit(limit, *limit.min);
  return wide;
}

double margin_of(const Limit& limit, const MetricStats* figure) {
  double least = std::numeric_limits<double>::infinity();
  if (figure == nullptr || std::isnan(figure->mean) || limit.lacks_bounds()) return -least;
  const auto consider = [&](double room, double bound) {
    least = std::min(least, room / margin_unit(limit, bound));
  };
  if (limit.max) consider(*limit.max - figure->greatest, *limit.max);
  if (limit.min) consider(figure->least - *limit.min, *limit.min);
  return least;
}

double least_margin(const Run& run, const RunResult& result) {
  double least = std::numeric_limits<double>::infinity();
  if (result.diagnosis.status != Status::kOk) return -least;
  for (Limit limit : run.limits) {
    const MetricStats* figure = find_figure(result, limit);
    const std::optional<double> lower = lower_bound_of(run, limit);
    if (figure != nullptr && figure->least < lower) limit.min = lower;
    least = std::min(least, margin_of(limit, figure));
  }
  return least;
}

std::size_t count_passed(const std::vector<RunResult>& runs) {
  return static_cast<std::size_t>(std::ranges::count_if(runs, &RunResult::passed));
}

std::size_t count_passed_references(const std::vector<Run>& runs,
                                    const std::vector<RunResult>& results) {
  std::size_t count = 0;
  for (std::size_t run = 0; run < runs.size(); ++run)
    count += runs[run].is_reference && results[run].passed() ? 1U : 0U;
  return count;
}

bool gate_holds(Gate gate, const Coverage& coverage) {
  if (gate == Gate::kAll) return coverage.passed == coverage.finished;
  return gate == Gate::kNone || coverage.passed > coverage.passed_references;
}

double badness(const Run& run, const RunResult& result) {
  if (!run.limits.empty() || !result.passed()) return -least_margin(run, result);
  const double first = result.figures.empty() ? 0 : std::abs(result.figures[0].mean);
  return std::isnan(first) ? std::numeric_limits<double>::infinity() : first;
}

}  // namespace steel_sweep
