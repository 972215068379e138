#include "lib/study/sweep/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lib/base/caps.h"
#include "lib/io/yaml/read_values.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {
namespace {

bool takes_whole_numbers(const std::string& key) {
  const Option* option = find_any_option(key);
  return option != nullptr && option->type == Option::Type::kInteger;
}

std::vector<double> range_numbers(const Node& range, const Scope& params, double& expanded) {
  const std::string remedy = "a range is {from, to, count} or {from, to, step}";
  expect_keys(range, {"from", "to", "count", "step", "scale"}, "a range");
  expect_at_most_one(range, "count", "step");
  const Node* scale = range.find("scale");
  const bool is_log = scale != nullptr && read_choice(*scale, {"linear", "log"}) == "log";
  const auto read = [&](const Node& node) {
    return is_log ? portable::log(read_number(node, params, kPositive)) : read_number(node, params);
  };
  const double from = read(require(range, "from", remedy));
  const double span = read(require(range, "to", remedy)) - from;

  double step = 0;
  double count = 0;
  if (const Node* node = range.find("step")) {
    step = read(*node);
    count = std::floor(span / step + 1e-9) + 1;
    if (!(count >= 1)) {
      throw InputError(node->place, "this step does not reach `to`",
                       "check its size and sign; on a log scale it is a factor");
    }
  } else {
    count = static_cast<double>(read_integer(require(range, "count", remedy), params, {2, 1e15}));
    step = span / (count - 1);
  }
  if (count > cap(Cap::kRuns))
    refuse_excess(Cap::kRuns, range.place,
                  fmt::format("this range has {} values", format_rounded(count)),
                  "use fewer; on a log scale `step` is a factor");
  expanded += count;
  if (expanded > cap(Cap::kValues))
    refuse_excess(Cap::kValues, range.place,
                  fmt::format("the ranges expand to {:.0f} values", expanded), "use fewer");
  std::vector<double> numbers;
  for (int index = 0; index < static_cast<int>(count); ++index) {
    const double number = from + index * step;
    const bool is_zero = std::abs(number) < 1e-12 * std::abs(step);
    numbers.push_back(is_log ? portable::exp(number) : number * (is_zero ? 0 : 1));
  }
  return numbers;
}

// Rounds to twelve digits, so that 0.1 + 2·0.1 is 0.3 in labels and in the run alike.
std::vector<Node> range_values(const Node& range, const Scope& params, double& expanded) {
  std::vector<Node> values;
  const bool whole = takes_whole_numbers(range.key);
  for (const double number : range_numbers(range, params, expanded)) {
    Node value;
    value.kind = Node::Kind::kScalar;
    value.place = range.place;
    value.text = format_rounded(whole ? std::round(number) : number, 12);
    if (values.empty() || values.back().text != value.text) values.push_back(std::move(value));
  }
  return values;
}

// `a, b: [[1, 2], [3, 4]]` pairs its keys: they move together instead of being crossed.
Axis read_axis(const Node& entry, const Scope& params, double& expanded) {
  const Names keys = split_list(entry.key);
  std::vector<Node> values;
  if (entry.is_map()) {
    values = range_values(entry, params, expanded);
  } else {
    for (const Node* value : one_or_many(entry)) values.push_back(*value);
  }
  Axis axis;
  axis.in_label = true;
  for (Node& value : values) {
    if (keys.size() > 1 && (!value.is_list() || value.items.size() != keys.size())) {
      throw InputError(
          value.place,
          fmt::format("each value of `{}` must be a list of {}", entry.key, keys.size()),
          "write paired axes as `substeps, iterations: [[4, 24], [8, 12]]`");
    }
    std::vector<Node>& point = axis.points.emplace_back();
    if (keys.size() > 1) {
      point = std::move(value.items);
    } else {
      point.push_back(std::move(value));
    }
    for (std::size_t i = 0; i < keys.size(); ++i) set_key(point[i], keys[i], entry.key_place);
  }
  return axis;
}

void refuse_repeated_settings(const std::vector<Node>& entries) {
  Names seen;
  for (const Node& entry : entries) {
    for (const std::string& key : split_list(entry.key)) {
      const auto earlier =
          std::ranges::find_if(seen, [&](const auto& old) { return is_same_setting(old, key); });
      if (earlier != seen.end()) {
        throw InputError(entry.key_place,
                         fmt::format("`{}` and `{}` set the same thing", *earlier, key),
                         "keep one of them");
      }
      seen.push_back(key);
    }
  }
}

}  // namespace

bool is_same_setting(const std::string& a, const std::string& b) {
  const auto is_step = [](const std::string& key) { return key == "dt" || key == "substeps"; };
  return a == b || (is_step(a) && is_step(b));
}

Grid::Grid(const Layer& top, const Layer& variant, const Layer& command_line) {
  Assignments fixed;
  for (const Layer* layer : {&top, &variant, &command_line}) {
    for (const Node& entry : layer->set) fixed.push_back(&entry);
  }
  const Scope params = read_params(variant.scene->root, fixed);
  double expanded = 0;  // Values that ranges have made.
  for (const Layer* layer : {&top, &variant, &command_line}) {
    refuse_repeated_settings(layer->set);
    refuse_repeated_settings(layer->grid);
    for (const Node& entry : layer->set)
      add({{{entry}}, layer == &variant && variant.label.empty()});
    for (const Node& entry : layer->grid) add(read_axis(entry, params, expanded));
  }
  double size = 1;
  for (const Axis& axis : axes_) size *= static_cast<double>(axis.points.size());
  if (size > cap(Cap::kRuns))
    refuse_excess(Cap::kRuns, axes_.back().points[0][0].key_place,
                  fmt::format("the grid has {:.0f} runs", size),
                  "use fewer values, or pair some axes");
  size_ = static_cast<std::size_t>(size);
}

void Grid::add(Axis axis) {
  const auto overridden = [&](const Node& old) {
    return std::ranges::any_of(
        axis.points[0], [&](const Node& node) { return is_same_setting(old.key, node.key); });
  };
  for (Axis& earlier : axes_) {
    if (std::ranges::none_of(earlier.points[0], overridden)) continue;
    // If a variant was labelled by a value that is now overridden, the new value labels it.
    axis.in_label = axis.in_label || (earlier.in_label && earlier.points.size() == 1);
    for (std::vector<Node>& point : earlier.points) std::erase_if(point, overridden);
  }
  std::erase_if(axes_, [](const Axis& earlier) { return earlier.points[0].empty(); });
  axes_.push_back(std::move(axis));
}

GridPoint Grid::point(std::size_t index) const {
  GridPoint point;
  std::size_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.points.size();
    for (const Node& node : axis.points[index / stride % axis.points.size()]) {
      point.assignments.push_back(&node);
      if (axis.in_label) point.label_parts.push_back(node.key + "=" + to_text(node));
    }
  }
  return point;
}

}  // namespace steel_sweep
