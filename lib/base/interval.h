// The range that a number must lie in.
#pragma once

#include <string>

namespace steel_sweep {

// The solvers work in float, so no input may exceed what one holds.
constexpr double kLargestNumber = 3e38;

struct Interval {
  double low = -kLargestNumber;
  double high = kLargestNumber;
  bool excludes_low = false;
};

constexpr Interval kAnyNumber = {};
constexpr Interval kNotNegative = {0, kLargestNumber};
constexpr Interval kPositive = {0, kLargestNumber, true};

// "at least 0", "from 0 to 1"; empty for kAnyNumber.
std::string describe(const Interval& interval);

}  // namespace steel_sweep
