// Notices a body passing into or through something that should have stopped it. It needs only
// poses, so it works the same for any engine.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "lib/model/frame.h"

namespace steel_sweep {

class FallThroughWatch {
 public:
  // Indices in Model::shapes: the one that moves, and the one that it entered.
  using Pair = std::pair<std::size_t, std::size_t>;

  FallThroughWatch(const Model& model, double least_depth)
      : model_(&model), least_depth_(least_depth) {}

  // Takes the frames in order, the start first.
  std::optional<Pair> observe(const Frame& frame);

 private:
  struct Placement {
    Transform pose;
    Vector velocity;  // m/s, of the shape's body
  };

  void place_shapes(const Frame& frame);
  bool is_inside(const Pair& pair);
  bool has_crossed(const Pair& pair, double elapsed) const;

  const Model* model_;
  double least_depth_;  // m
  std::optional<double> previous_time_;
  std::vector<Placement> now_, before_;
  std::vector<std::pair<double, std::size_t>> movers_;  // Sorted along one direction.
  std::map<Pair, double> allowances_;                   // m, for shapes that start deep in another
};

}  // namespace steel_sweep
