#include "lib/io/scene/signal.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include <cmath>
#include "lib/io/yaml/read_values.h"

namespace steel_sweep {
namespace {

Signal read_steps(const Node& node, const Scope& scope) {
  expect_keys(node, {"times", "values"}, "a recorded signal");
  const Node& listed = require(node, "times", "list the times at which the value changes");
  const std::size_t count = std::max<std::size_t>(listed.items.size(), 1);
  std::vector<double> times = read_numbers(listed, count, "a list of times", scope, kNotNegative);
  std::vector<double> values = read_numbers(require(node, "values", "list a value for each time"),
                                            count, "a value for each time", scope);
  if (times.front() != 0 || !std::ranges::is_sorted(times))
    throw InputError(listed.place, "`times` must start at 0 and rise", "put them in order");
  return sampled_signal(std::move(times), std::move(values), false);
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

std::array<Signal, 3> read_signals(const Node* node, const Scope& scope) {
  if (node == nullptr) return {};
  if (node->items.size() != 3 || !node->is_list()) read_vector(*node, scope);
  return {read_signal(node->items[0], scope), read_signal(node->items[1], scope),
          read_signal(node->items[2], scope)};
}

Signal sampled_signal(std::vector<double> times, std::vector<double> values, bool is_linear) {
  if (std::ranges::count(values, values[0]) == std::ssize(values)) return {values[0]};
  const auto samples = std::make_shared<const std::array<std::vector<double>, 2>>(
      std::array{std::move(times), std::move(values)});
  const auto of_time = [samples, is_linear](double time) {
    constexpr double kRounding =
        1e-9;  // A share of the time. A step may fall just short of its time.
    const auto& [t, y] = *samples;
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(t, time * (1 + kRounding)) - t.begin());
    if (next == 0) return y[0];
    if (next == t.size() || !is_linear) return y[next - 1];
    return std::lerp(y[next - 1], y[next],
                     std::max(time - t[next - 1], 0.0) / (t[next] - t[next - 1]));
  };
  return {of_time(0), of_time};
}

}  // namespace steel_sweep
