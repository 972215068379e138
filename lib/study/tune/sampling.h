// A space that is too large to list: its points are drawn, each round nearer to the best so far.
#pragma once

#include "lib/study/sweep/bounds.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

using Point = std::vector<double>;  // A share of the way along each axis.

bool is_continuous(const Node& axis);

class SampledAxes {
 public:
  // `axes` are entries of `search`. Throws InputError.
  SampledAxes(const Sweep& sweep, const std::vector<Node>& axes, const Scope& params);

  double size() const;  // Infinite if an axis is continuous.

  // Returns point number `index` of an even sequence in a cube, as far as it is within the axes.
  Point point(std::size_t index, const Point& centre, double width) const;
  Point middle() const {
    Point point(axes_.size(), 0.5);
    return point;
  }

  // Returns the point as a grid whose axes have one value each.
  std::vector<Node> grid_at(const Point& point) const;

 private:
  struct Axis {
    Node entry;
    std::optional<ValueRange> bounds;
    std::vector<std::vector<Node>> listed;  // Without bounds: for each value, its settings.
  };

  std::vector<Axis> axes_;
};

}  // namespace steel_sweep
