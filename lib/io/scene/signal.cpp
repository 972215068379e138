#include "lib/io/scene/signal.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "kernels/precise/list.h"
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

Signal read_steps(const Node& node, const Scope& scope) {
  expect_keys(node, {"times", "values"}, "a recorded signal");
  const Node& listed = require(node, "times", "list the times at which the value changes");
  const std::size_t count = std::max<std::size_t>(listed.items.size(), 1);
  const auto times = std::make_shared<const std::vector<double>>(
      read_numbers(listed, count, "a list of times", scope, kNotNegative));
  const auto values = std::make_shared<const std::vector<double>>(
      read_numbers(require(node, "values", "list a value for each time"), count,
                   "a value for each time", scope));
  if (times->front() != 0 || !std::ranges::is_sorted(*times))
    throw InputError(listed.place, "`times` must start at 0 and rise", "put them in order");
  const auto of_time = [times, values](double time) {
    constexpr double kRounding =
        1e-9;  // A share of the time. A step may fall just short of its time.
    return at(*values, static_cast<int>(std::ranges::upper_bound(*times, time * (1 + kRounding)) -
                                        times->begin()) -
                           1);
  };
  return {of_time(0), of_time};
}

}  // namespace

Signal read_signal(const Node& node, const Scope& scope) {
  if (node.is_map()) return read_steps(node, scope);
  if (!node.is_scalar() || !contains(names_in(node.text, node.place), "t"))
    return {read_number(node, scope)};
  if (scope.find("t") != nullptr)
    throw InputError(node.place, "`t` has two meanings here",
                     "it is the time; rename the param or index `t`");
  const auto of_time = [expression = node.text, place = node.place,
                        scope = std::make_shared<const Scope>(scope)](double time) {
    Scope timed = *scope;
    timed.set("t", time);
    const double value = evaluate(expression, timed, place);
    if (std::abs(value) <= kLargestNumber) return value;
    throw InputError(
        place,
        fmt::format("`{}` is not a finite number at t = {}", expression, format_rounded(time)),
        "check for a division by zero or the root of a negative");
  };
  return {of_time(0), of_time};
}

}  // namespace steel_sweep
