#include "lib/run/verdict.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

Figure summarise(const std::vector<WorldOutcome>& worlds, std::size_t metric) {
  Figure figure = {0, worlds[0].figures[metric], worlds[0].figures[metric]};
  for (const WorldOutcome& world : worlds) {
    const double value = world.figures[metric];
    if (std::isnan(value)) return {kMissing, kMissing, kMissing};
    figure = {figure.mean + value, std::min(figure.min, value), std::max(figure.max, value)};
  }
  // Clamped so that rounding cannot move the mean of equal figures.
  figure.mean =
      std::clamp(figure.mean / static_cast<double>(worlds.size()), figure.min, figure.max);
  return figure;
}

Diagnosis first_fault(const std::vector<WorldOutcome>& worlds) {
  const auto failed = [](const WorldOutcome& world) {
    return world.diagnosis.status != Status::kOk;
  };
  const auto first = std::ranges::find_if(worlds, failed);
  if (first == worlds.end()) return {};
  Diagnosis diagnosis = first->diagnosis;
  if (worlds.size() > 1) {
    diagnosis.message = fmt::format("{} of {} worlds failed; in world {}, {}",
                                    std::ranges::count_if(worlds, failed), worlds.size(),
                                    first - worlds.begin(), diagnosis.message);
  }
  return diagnosis;
}

// With as many digits as it takes to tell the figure from its bound.
std::string comparison(const std::string& metric, double figure, char sign, double bound) {
  int digits = 4;
  while (digits < 17 && format_rounded(figure, digits) == format_rounded(bound, digits)) ++digits;
  return fmt::format("{} {} {} {}", metric, format_rounded(figure, digits), sign,
                     format_rounded(bound, digits));
}

// Empty if the limit holds in every world.
std::string breach_of(const Limit& limit, const Figure* figure) {
  if (figure == nullptr) return limit.metric + " is not in this scene";
  if (std::isnan(figure->mean)) return limit.metric + " has no figure";
  if (limit.max && figure->max > *limit.max)
    return comparison(limit.metric, figure->max, '>', *limit.max);
  if (limit.min && figure->min < *limit.min)
    return comparison(limit.metric, figure->min, '<', *limit.min);
  return "";
}

}  // namespace

void judge(const Run& run, const std::vector<WorldOutcome>& worlds, RunResult& result) {
  result.diagnosis = first_fault(worlds);
  for (std::size_t metric = 0; metric < run.metrics().size(); ++metric) {
    result.figures.push_back(summarise(worlds, metric));
  }
  for (const WorldOutcome& world : worlds) {
    for (std::size_t mark = 0; mark < kWatermarkCount; ++mark) {
      double& total = result.watermarks[mark];
      total = mark == kOverflowSteps || mark == kJointOverflowSteps
                  ? total + world.watermarks[mark]
                  : std::max(total, world.watermarks[mark]);
    }
  }
  hold_to_limits(run, result);
}

void hold_to_limits(const Run& run, RunResult& result) {
  for (const Limit& limit : run.limits) {
    std::string breach = breach_of(limit, find_figure(run, result, limit.metric));
    if (!breach.empty()) result.broken_limits.push_back(std::move(breach));
  }
}

const Figure* find_figure(const Run& run, const RunResult& result, const std::string& metric) {
  for (std::size_t index = 0; index < run.metrics().size(); ++index) {
    if (run.metrics()[index].name == metric) return &result.figures[index];
  }
  return nullptr;
}

double margin_of(const Limit& limit, const Figure* figure) {
  double least = std::numeric_limits<double>::infinity();
  if (figure == nullptr || std::isnan(figure->mean)) return -least;
  const auto consider = [&](double room, double bound) {
    least = std::min(least, bound == 0 ? room : room / std::abs(bound));
  };
  if (limit.max) consider(*limit.max - figure->max, *limit.max);
  if (limit.min) consider(figure->min - *limit.min, *limit.min);
  return least;
}

double least_margin(const Run& run, const RunResult& result) {
  double least = std::numeric_limits<double>::infinity();
  if (result.diagnosis.status != Status::kOk) return -least;
  for (const Limit& limit : run.limits)
    least = std::min(least, margin_of(limit, find_figure(run, result, limit.metric)));
  return least;
}

std::string doubt_about(const Run& run, const RunResult& result) {
  constexpr double kFarAbove = 5;  // In limits.
  for (const Limit& limit : run.limits) {
    const Figure* figure = find_figure(run, result, limit.metric);
    if (!result.passed() || figure == nullptr || limit.min || !limit.max) continue;
    if (std::ranges::find(run.metrics(), limit.metric, &Metric::name)->kind->name == "sag" &&
        figure->min < -kFarAbove * std::abs(*limit.max))
      return fmt::format("`{}` passes with {} {}: the body has risen. Give that limit a `min`.",
                         run.label, limit.metric, format_rounded(figure->min));
  }
  return "";
}

std::size_t count_passed(const std::vector<RunResult>& runs) {
  return static_cast<std::size_t>(std::ranges::count_if(runs, &RunResult::passed));
}

bool gate_holds(Gate gate, std::size_t passed, std::size_t runs) {
  if (gate == Gate::kAll) return passed == runs;
  return gate == Gate::kNone || passed > 0;
}

bool gate_holds(Gate gate, const std::vector<RunResult>& runs) {
  return gate_holds(gate, count_passed(runs), runs.size());
}

double badness(const Run& run, const RunResult& result) {
  if (!run.limits.empty() || !result.passed()) return -least_margin(run, result);
  const double first = result.figures.empty() ? 0 : std::abs(result.figures[0].mean);
  return std::isnan(first) ? std::numeric_limits<double>::infinity() : first;
}

}  // namespace steel_sweep
