#include "lib/plan/limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

Limit read_limit(const Node& entry, const Scope& params) {
  if (!entry.is_map() || entry.items.empty()) {
    throw InputError(entry.place, fmt::format("the limit on `{}` has no `min` or `max`", entry.key),
                     fmt::format("write it as `{}: {{max: 5}}`", entry.key));
  }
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
void refuse_converted_bounds(const Node& entry, const Metrics& metrics) {
  const auto metric = std::ranges::find(metrics, entry.key, &Metric::name);
  if (metric == metrics.end()) return;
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

}  // namespace

std::vector<Limit> read_limits(const Layer& top, const Layer& variant, const Scope& params,
                               const Metrics& metrics) {
  std::vector<Limit> limits;
  for (const Layer* layer : {&top, &variant}) {
    for (const Node& entry : layer->limits) {
      std::erase_if(limits, [&](const Limit& limit) { return limit.metric == entry.key; });
      // Only the word lifts a limit: a value left empty by mistake must not open the gate.
      if (entry.text == "none") continue;
      limits.push_back(read_limit(entry, params));
      refuse_converted_bounds(entry, metrics);
    }
  }
  return limits;
}

void check_limited_metrics(const Layer& layer, const Names& known) {
  for (const Node& entry : layer.limits) {
    if (contains(known, entry.key) || entry.text == "none") continue;
    throw InputError(entry.key_place, fmt::format("there is no metric `{}` to limit", entry.key),
                     known.empty() ? "define it under `metrics`" : suggest(entry.key, known));
  }
}

}  // namespace steel_sweep
