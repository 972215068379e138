// One entry of a sweep's `randomize`.
#pragma once

#include <array>

#include "lib/io/yaml/expression.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

struct Distribution {
  enum class Kind { kUniform, kScale, kAdd, kNormal, kLogUniform };
  static constexpr double kWidest = 3;  // Standard deviations. A normal distribution ends there.

  std::string key;
  SourceLocation place;
  Kind kind = Kind::kUniform;
  // The bounds, or the mean and the standard deviation, for each component of a vector.
  std::array<std::array<double, 3>, 2> numbers = {};
  bool is_by_component = false;
  bool is_shared = false;  // One draw serves all that the key matches.

  bool is_relative() const { return kind == Kind::kScale || kind == Kind::kAdd; }
  // Returns a draw that follows from `identity` alone.
  double draw(const std::string& identity, std::size_t component) const;
  double end(bool is_upper, std::size_t component) const;
};

// In the order of Distribution::Kind.
const Names& distribution_names();

// Throws InputError.
Distribution read_distribution(const Node& entry, const Scope& params);

}  // namespace steel_sweep
