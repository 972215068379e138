// Checks for a range of `randomize` that never reaches the motion.
#include "lib/study/check/faults.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {
namespace {

// Returns the least and greatest `mu` of each shape in any world.
std::vector<Bounds> friction_ranges(const Run& run) {
  std::vector<Bounds> ranges;
  for (const ModelShape& shape : run.model().shapes)
    ranges.push_back({shape.material.mu, shape.material.mu});
  for (const auto& extreme : run.compiled->random->extremes) {
    if (extreme->model.shapes.size() != ranges.size()) continue;
    for (std::size_t shape = 0; shape < ranges.size(); ++shape) {
      const double mu = extreme->model.shapes[shape].material.mu;
      ranges[shape] = {std::min(ranges[shape].lower, mu), std::max(ranges[shape].upper, mu)};
    }
  }
  return ranges;
}

// A robot's contacts with itself are not what a friction is drawn for.
bool are_of_one_robot(const Model& model, const ModelShape& a, const ModelShape& b) {
  if (a.body == kNoBody || b.body == kNoBody) return false;
  const int articulation = at(model.bodies, a.body).info.articulation;
  return articulation != kernels::kNoArticulation &&
         articulation == at(model.bodies, b.body).info.articulation;
}

}  // namespace

bool is_drawn_friction_overruled(const Run& run) {
  if (!run.compiled->random) return false;
  const Model& model = run.model();
  const std::vector<Bounds> mu = friction_ranges(run);
  const Combine mode = options_of(run).friction_combine;
  bool is_overruled = false;
  for (std::size_t own = 0; own < mu.size(); ++own) {
    for (std::size_t other = 0; mu[own].lower < mu[own].upper && other < mu.size(); ++other) {
      const auto [first, second] = std::minmax(own, other);
      const ModelShape& a = model.shapes[own];
      const ModelShape& b = model.shapes[other];
      if (own == other || !may_collide(model, first, second) || are_of_one_robot(model, a, b))
        continue;
      const bool yields = a.material.priority != b.material.priority
                              ? a.material.priority < b.material.priority
                              : (mode == Combine::kMax && mu[other].lower >= mu[own].upper) ||
                                    (mode == Combine::kMin && mu[other].upper <= mu[own].lower);
      if (!yields || model.pairs.contains({static_cast<int>(first), static_cast<int>(second)}))
        return false;
      is_overruled = true;
    }
  }
  return is_overruled;
}

}  // namespace steel_sweep
