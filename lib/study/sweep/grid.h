// The axes of a variant, and the points of their product.
#pragma once

#include <vector>

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// `dt` and `substeps` both give the step, so either overrides the other.
bool is_same_setting(const std::string& a, const std::string& b);

// A `set` entry, which has one point, or a `grid` entry. A point assigns each of the axis's keys.
struct Axis {
  std::vector<std::vector<Node>> points;
  bool in_label = false;
};

struct GridPoint {
  Assignments assignments;  // Each key at most once, in the order in which they apply.
  Names label_parts;
};

class Grid {
 public:
  // Later layers win: the sweep's `set` and `grid`, the variant's, then the command line's. An axis
  // whose key is set again later is dropped, since it would only repeat runs.
  Grid(const Layer& top, const Layer& variant, const Layer& command_line);

  std::size_t size() const { return size_; }

  // The last axis runs fastest. The point refers to this grid's nodes.
  GridPoint point(std::size_t index) const;

 private:
  void add(Axis axis);

  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace steel_sweep
