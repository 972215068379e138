#include "lib/study/tune/sampling.h"

#include <algorithm>

#include "lib/io/yaml/write_yaml.h"
#include "lib/study/sweep/grid.h"

namespace steel_sweep {
namespace {

// The digits resolve about a ten-thousandth of the range, so that a label is the very value.
std::string rounded_text(const ValueRange& bounds, double share) {
  const double value = bounds.value_at(share);
  if (bounds.is_whole || value == bounds.min || value == bounds.max) return format_exact(value);
  const double decades = portable::log(std::max(std::abs(value) / (bounds.max - bounds.min), 1.0)) /
                         portable::log(10.0);
  const int digits = std::min(4 + static_cast<int>(decades), 15);
  const std::string text = format_rounded(value, digits);
  const double rounded = std::stod(text);
  return format_exact(std::clamp(rounded, bounds.min, bounds.max));
}

Node axis_of_one_value(const Node& value, const Node& entry, const std::string& key) {
  Node axis = list_node({value});
  place_all(axis, entry.place);
  set_key(axis, key, entry.key_place);
  return axis;
}

}  // namespace

bool is_continuous(const Node& axis) {
  return axis.find("min") != nullptr || axis.find("max") != nullptr;
}

SampledAxes::SampledAxes(const Sweep& sweep, const std::vector<Node>& axes, const Scope& params) {
  Layer variant;
  variant.scene = sweep.variants[0].scene;
  for (const Node& entry : axes) {
    Axis& axis = axes_.emplace_back(Axis{entry, {}, {}});
    if (is_continuous(entry)) {
      expect_keys(entry, {"min", "max", "scale"}, "a continuous range");
      const Option* option = find_any_option(entry.key);
      axis.bounds = read_bounds(entry, params, kAnyNumber,
                                option != nullptr && option->type == Option::Type::kInteger);
      continue;
    }
    Layer alone;
    alone.grid = {entry};
    const Grid grid({}, variant, alone);
    for (std::size_t index = 0; index < grid.size(); ++index) {
      std::vector<Node>& settings = axis.listed.emplace_back();
      for (const Node* value : grid.point(index).assignments)
        settings.push_back(axis_of_one_value(*value, entry, value->key));
    }
  }
}

double SampledAxes::size() const {
  double size = 1;
  for (const Axis& axis : axes_)
    size *= axis.bounds ? kInfinity : static_cast<double>(axis.listed.size());
  return size;
}

// The additive recurrence frac(½ + n/φᵏ), with φᵈ⁺¹ = φ + 1, is even in any number d of dimensions.
// The first cube is the whole space. A later one may reach past it, and so tries the bounds
// themselves.
Point SampledAxes::point(std::size_t index, const Point& centre, double width) const {
  double ratio = 2;
  for (int pass = 0; pass < 64; ++pass)
    ratio = portable::exp(portable::log(1 + ratio) / static_cast<double>(axes_.size() + 1));
  Point point;
  double stride = 1;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    stride /= ratio;
    const double offset = std::fmod(0.5 + static_cast<double>(index) * stride, 1) - 0.5;
    // A listed axis always reaches the values next to the centre's.
    const double least = axes_[axis].bounds
                             ? 0
                             : std::min(2.0 / static_cast<double>(axes_[axis].listed.size()), 1.0);
    point.push_back(std::clamp(centre[axis] + std::max(width, least) * offset, 0.0, 1.0));
  }
  return point;
}

std::vector<Node> SampledAxes::grid_at(const Point& point) const {
  std::vector<Node> grid;
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const auto& [entry, bounds, listed] = axes_[index];
    if (bounds) {
      grid.push_back(
          axis_of_one_value(text_node(rounded_text(*bounds, point[index])), entry, entry.key));
      continue;
    }
    const auto place = static_cast<std::size_t>(point[index] * static_cast<double>(listed.size()));
    const std::vector<Node>& settings = listed[std::min(place, listed.size() - 1)];
    grid.insert(grid.end(), settings.begin(), settings.end());
  }
  return grid;
}

}  // namespace steel_sweep
