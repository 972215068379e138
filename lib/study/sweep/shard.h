// One of several parts of a sweep, which run apart and are merged.
#pragma once

#include <cstddef>

namespace steel_sweep {

struct Shard {
  std::size_t index = 0, count = 1;
};

}  // namespace steel_sweep
