// Union-find over the numbers from 0 up to a count.
#pragma once

#include <numeric>
#include <vector>

#include "lib/model/shape.h"

namespace steel_sweep {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int find(int item) {
    while (at(parents_, item) != item) item = at(parents_, item) = at(parents_, at(parents_, item));
    return item;
  }
  void unite(int first, int second) { at(parents_, find(first)) = find(second); }

 private:
  std::vector<int> parents_;
};

}  // namespace steel_sweep
