#include "lib/base/interval.h"

#include <fmt/core.h>

#include "lib/base/text.h"

namespace steel_sweep {

std::string describe(const Interval& interval) {
  const std::string low = format_rounded(interval.low, 16);
  const std::string high = format_rounded(interval.high, 16);
  if (interval.high < kLargestNumber) {
    return fmt::format(fmt::runtime(interval.excludes_low ? "above {}, up to {}" : "from {} to {}"),
                       low, high);
  }
  if (interval.low <= -kLargestNumber) return "";
  return (interval.excludes_low ? "above " : "at least ") + low;
}

}  // namespace steel_sweep
