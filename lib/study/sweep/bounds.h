// A setting that may take any value between two bounds, for `fit` and for `tune`.
#pragma once

#include "lib/io/yaml/read_values.h"

namespace steel_sweep {

// A search sees a value as its share of the way from `min` to `max`.
struct ValueRange {
  double min = 0, max = 0;
  bool is_logarithmic = false, is_whole = false;

  double value_at(double share) const;
  double share_of(double value) const;
};

// Reads `min`, `max` and `scale`. Throws InputError.
ValueRange read_bounds(const Node& entry, const Scope& params, const Interval& range,
                       bool is_whole);

}  // namespace steel_sweep
