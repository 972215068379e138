#include "lib/study/sweep/tolerances.h"

#include <fmt/core.h>

#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

double read_relative_tolerance(Node node) {
  const bool is_percent = node.text.ends_with('%');
  if (is_percent) node.text.pop_back();
  return tolerance_as_share(read_number(node, {}, kNotNegative), is_percent, node.text, "this",
                            node.place);
}

}  // namespace

double tolerance_as_share(double value, bool is_percent, const std::string& text,
                          const std::string& subject, const SourceLocation& place) {
  if (!is_percent && value >= 1)
    throw InputError(place, fmt::format("{} would allow a change of {}%", subject, 100 * value),
                     fmt::format("write {}% or {}%", text, 100 * value));
  return is_percent ? value / 100 : value;
}

MetricTolerances read_metric_tolerances(const Node& block, const Names& metrics) {
  expect_map(block, "metrics and their tolerances");
  MetricTolerances tolerances;
  for (const Node& entry : block.items) {
    if (!contains(metrics, entry.key))
      throw InputError(entry.key_place,
                       fmt::format("there is no metric `{}` to give a tolerance", entry.key),
                       suggest(entry.key, metrics));
    expect_keys(entry, {"abs", "rel"}, "a tolerance");
    MetricTolerance& own = tolerances[entry.key];
    if (const Node* absolute = entry.find("abs"))
      own.absolute = read_number(*absolute, {}, kNotNegative);
    if (const Node* relative = entry.find("rel")) own.relative = read_relative_tolerance(*relative);
  }
  return tolerances;
}

}  // namespace steel_sweep
