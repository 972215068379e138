#include "lib/study/sweep/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

Closeness read_closeness(const Node& entry, const Scope& params) {
  constexpr const char* kRemedy =
      "write it as `{within: 5%, of: converged}`, or with a variant's label";
  expect_keys(entry, {"within", "of"}, "a limit with `within`");
  Node distance = require(entry, "within", kRemedy);
  const Node& of = require(entry, "of", kRemedy);
  const bool is_share = distance.text.ends_with('%');
  if (is_share) distance.text.pop_back();
  const std::string label = read_text(of);
  return {read_number(distance, params, kPositive) / (is_share ? 100 : 1), is_share,
          label == "converged" ? "" : label, of.place};
}

Limit read_limit(const Node& entry, const Scope& params) {
  if (!entry.is_map() || entry.items.empty()) {
    throw InputError(entry.place, fmt::format("the limit on `{}` has no `min` or `max`", entry.key),
                     fmt::format("write it as `{}: {{max: 5}}`", entry.key));
  }
  if (entry.find("within") != nullptr || entry.find("of") != nullptr)
    return {entry.key, {}, {}, {}, read_closeness(entry, params)};
  expect_keys(entry, {"min", "max"}, "a limit");
  Limit limit = {entry.key, {}, {}};
  if (const Node* min = entry.find("min")) limit.min = read_number(*min, params);
  if (const Node* max = entry.find("max")) limit.max = read_number(*max, params);
  if (limit.min && limit.max && *limit.min > *limit.max) {
    throw InputError(entry.place, "`min` is above `max`, so no run could pass", "swap them");
  }
  return limit;
}

// `2 * mm` is 0.002, and against a figure in millimetres that is a thousandth of what was meant.
void refuse_converted_bounds(const Node& entry, const Metric* metric) {
  for (const Node& bound : entry.items) {
    std::string text = bound.text;
    std::erase(text, ' ');
    for (const std::string constant : {"mm", "deg"}) {
      const bool converts = text.ends_with("*" + constant) || text.starts_with(constant + "*");
      if (!converts || (metric->scale == 1 && metric->unit != constant)) continue;
      throw InputError(bound.place,
                       fmt::format("a limit is in its metric's unit, and `{}` is in {}", entry.key,
                                   metric->unit),
                       fmt::format("leave out `{}`, which converts to SI", constant));
    }
  }
}

void refuse_several_subjects(const Node& entry, const Metric& metric) {
  if (metric.bodies.size() <= 1 || metric.across != measure::Across::kEach) return;
  throw InputError(
      entry.place,
      fmt::format("`within` needs one figure, and `{}` has one for each of {} bodies or joints",
                  entry.key, metric.bodies.size()),
      "give the metric `across: max`, or name one body or joint");
}

}  // namespace

std::vector<Limit> read_limits(const Layer& top, const Layer& variant, const Scope& params,
                               const Metrics& metrics) {
  std::map<std::string_view, std::size_t> indices;
  for (std::size_t index = 0; index < metrics.size(); ++index) indices[metrics[index].name] = index;
  std::set<std::string_view> replaced;
  for (const Node& entry : variant.limits) replaced.insert(entry.key);
  std::vector<Limit> limits;
  for (const Layer* layer : {&top, &variant}) {
    for (const Node& entry : layer->limits) {
      // Only `none` lifts a limit: a value left empty by mistake must not let a run pass.
      if (entry.text == "none") continue;
      Limit limit = read_limit(entry, params);
      if (const auto found = indices.find(entry.key); found != indices.end()) {
        limit.place = found->second;
        refuse_converted_bounds(entry, &metrics[found->second]);
        if (limit.closeness) refuse_several_subjects(entry, metrics[found->second]);
      }
      if (layer == &variant || !replaced.contains(entry.key)) limits.push_back(std::move(limit));
    }
  }
  return limits;
}

void refuse_windows_past_end(const Run& run) {
  const double duration = run.settings.number("duration");
  for (const Metric& metric : run.metrics()) {
    if (!is_past_end(metric, run.clock.samples, duration)) continue;
    // A sweep may cut a scene short. A metric that it does not judge then has no figure.
    if (contains(run.assigned, "duration") &&
        std::ranges::count(run.limits, metric.name, &Limit::metric) == 0)
      continue;
    const double latest = metric.to.value_or(metric.from.value_or(0));
    const char* key = metric.to ? "to" : "from";
    throw InputError(
        metric.place,
        fmt::format("`{}` has `{}: {}`, and the run ends at {} s", metric.name, key,
                    format_rounded(latest), format_rounded(duration)),
        fmt::format("lengthen `duration`, or {} `{}`", metric.to ? "leave out" : "lower", key));
  }
}

void check_limited_metrics(const Layer& layer, const Names& known) {
  const std::set<std::string_view> names(known.begin(), known.end());
  for (const Node& entry : layer.limits) {
    if (names.contains(entry.key) || entry.text == "none") continue;
    throw InputError(entry.key_place, fmt::format("there is no metric `{}` to limit", entry.key),
                     known.empty() ? "define it under `metrics`" : suggest(entry.key, known));
  }
}

}  // namespace steel_sweep
