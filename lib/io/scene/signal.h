// Numbers that may depend on the time `t`.
#pragma once

#include <functional>

#include <array>
#include "lib/io/yaml/expression.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

struct Signal {
  double start = 0;                            // The value at t = 0.
  std::function<double(double)> of_time = {};  // Empty if the signal is constant.

  bool varies() const { return static_cast<bool>(of_time); }
  bool is_set() const { return start != 0 || varies(); }

  // Throws InputError if the value is not finite.
  double at(double time) const { return varies() ? of_time(time) : start; }
};

// Reads a number, an expression in `t`, or `{times, values}`, where each value holds from its time
// on.
Signal read_signal(const Node& node, const Scope& scope);

// Reads a list of three signals. Without a node they are zero.
std::array<Signal, 3> read_signals(const Node* node, const Scope& scope);

// Joins samples by straight lines, or else holds each until the next. The first and the last hold
// beyond their times, which must not fall.
Signal sampled_signal(std::vector<double> times, std::vector<double> values, bool is_linear);

}  // namespace steel_sweep
