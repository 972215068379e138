#include "lib/init/reach.h"

#include <algorithm>

#include "lib/check/mechanics.h"

namespace steel_sweep {

Reach find_reach(Model model, const std::vector<std::size_t>& hinges) {
  constexpr double kWorthTurning =
      1.05;                           // Joints that add less stay put, and so clear of each other.
  constexpr double kLimitRoom = 0.1;  // rad
  Reach reach = {{}, std::vector<double>(model.axes.size())};
  const auto total_load = [&] {
    const std::vector<double> forces = gravity_forces(model);
    for (std::size_t axis = 0; axis < forces.size(); ++axis)
      reach.loads[axis] = std::max(reach.loads[axis], std::abs(forces[axis]));
    double total = 1e-6;  // N·m, above rounding
    for (const std::size_t axis : hinges) total += std::abs(forces[axis]);
    return total;
  };
  const double at_start = total_load();
  double heaviest = at_start;
  for (const std::size_t index : hinges) {
    ModelAxis& axis = model.axes[index];
    const double start = axis.q;
    double best = start;
    for (const double turn : {0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.57, -1.57}) {
      axis.q = start + turn;
      if (axis.q < axis.lower + kLimitRoom || axis.q > axis.upper - kLimitRoom) continue;
      if (const double load = total_load(); load > kWorthTurning * heaviest) {
        heaviest = load;
        best = axis.q;
      }
    }
    axis.q = best;
  }
  for (const ModelAxis& axis : model.axes) reach.positions.push_back(axis.q);
  reach.is_far_heavier = heaviest > 1.5 * at_start;
  return reach;
}

}  // namespace steel_sweep
