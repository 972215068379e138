#include "lib/study/sweep/bounds.h"

#include <algorithm>

namespace steel_sweep {

double ValueRange::value_at(double share) const {
  const double value = is_logarithmic ? min * portable::exp(share * portable::log(max / min))
                                      : std::lerp(min, max, share);
  if (share >= 1) return max;
  return std::clamp(is_whole ? std::round(value) : value, min, max);
}

double ValueRange::share_of(double value) const {
  return is_logarithmic ? portable::log(value / min) / portable::log(max / min)
                        : (value - min) / (max - min);
}

ValueRange read_bounds(const Node& entry, const Scope& params, const Interval& range,
                       bool is_whole) {
  const auto read = [&](const char* key) {
    const Node& node = require(entry, key, "give both bounds, as in `{min: 0, max: 1}`");
    return is_whole ? static_cast<double>(read_integer(node, params, range))
                    : read_number(node, params, range);
  };
  const Node* scale = entry.find("scale");
  const ValueRange bounds = {read("min"), read("max"),
                             scale != nullptr && read_choice(*scale, {"linear", "log"}) == "log",
                             is_whole};
  if (!(bounds.min < bounds.max))
    throw InputError(entry.place, "`min` must be less than `max`",
                     "to fix a value, put it under `set`");
  if (bounds.is_logarithmic && bounds.min <= 0)
    throw InputError(entry.find("min")->place, "a log scale cannot reach zero",
                     "raise `min`, or remove `scale`");
  return bounds;
}

}  // namespace steel_sweep
