#include "lib/report/compare/figure_change.h"

#include <fmt/core.h>

namespace steel_sweep {
namespace {

double first_tolerance(const std::map<std::string, double>& given, const std::string& metric,
                       double otherwise) {
  if (given.contains(metric)) return given.at(metric);
  return given.contains("") ? given.at("") : otherwise;
}

// With `randomize` the worlds differ on purpose, and their spread is no noise.
double jittered_starts(const RunRecord& run) {
  const auto worlds = std::ranges::find(run.settings, "worlds", &Settings::Entry::first);
  if (run.worlds || worlds == run.settings.end()) return 1;
  const auto* count = std::get_if<long long>(&worlds->second);
  return count != nullptr ? static_cast<double>(*count) : 1;
}

// If neither the metric's kind nor its limit says which way is better, any move counts as worse.
bool is_worse(double old, double now, const std::string& kind, const Limit& limit) {
  if (is_best_at_zero(kind)) return std::abs(now) > std::abs(old) || (limit.min > 0 && now < old);
  if (limit.min.has_value() == limit.max.has_value()) return true;
  return limit.max ? now > old : now < old;
}

}  // namespace

std::string figure_text(double value) {
  return std::isfinite(value) ? format_rounded(value, 6) : "none";
}

std::string as_share(double before, double after) {
  return before == 0 ? "" : fmt::format("{:+.3g}%", 100 * (after - before) / std::abs(before));
}

FigureRule rule_for(const std::string& metric, const RunRecord& old, const Tolerances& given,
                    const MetricTolerances& stored) {
  constexpr double kAbsolute = 1e-6;
  constexpr double kRelative = 1e-3;
  const MetricTolerance own = stored.contains(metric) ? stored.at(metric) : MetricTolerance();
  const auto limit = std::ranges::find(old.limits, metric, &Limit::metric);
  return {first_tolerance(given.absolute, metric, own.absolute.value_or(kAbsolute)),
          first_tolerance(given.relative, metric, own.relative.value_or(kRelative)),
          given.allows_noise ? jittered_starts(old) : 1, given.worse_only,
          limit != old.limits.end() ? *limit : Limit()};
}

// The range R of 8 normal draws is about 2.8σ. So an extreme may move by R, and the mean of n by
// 2R/√n, which are each three to four standard deviations of the difference between two such runs.
std::optional<Change> figure_change(const FigureRecord& before, const FigureRecord& after,
                                    const FigureRule& rule) {
  if (before.unit != after.unit)
    return Change{"the unit of " + before.name, before.unit, after.unit, "", true};
  const double spread = rule.starts > 1 ? before.max - before.min : 0;
  std::optional<Change> first;
  for (const auto& [which, old, now, noise] :
       {std::tuple{"", before.mean, after.mean, std::min(2 / std::sqrt(rule.starts), 1.0) * spread},
        {" (least)", before.min, after.min, spread},
        {" (greatest)", before.max, after.max, spread}}) {
    if (old == now || (rule.worse_only && std::isnan(old))) continue;
    Change change = {before.name + which, figure_text(old), figure_text(now), "no figure", true};
    if (!std::isfinite(now - old)) return change;
    change.remark = as_share(old, now);
    const double excess = std::abs(now - old) - rule.absolute - rule.relative * std::abs(old);
    if (excess <= 0 && rule.worse_only) continue;
    const auto excuse = [&](const std::string& reason) {
      change.remark += (change.remark.empty() ? "" : ", ") + reason;
    };
    if (excess > 0 && excess <= noise) {
      excuse("within its noise of " + format_rounded(noise, 2));
    } else if (excess > 0 && rule.worse_only && !is_worse(old, now, after.kind, rule.limit)) {
      excuse("better");
    } else if (excess > 0) {
      return change;
    }
    change.fails = false;
    if (!first) first = change;
  }
  return first;
}

}  // namespace steel_sweep
