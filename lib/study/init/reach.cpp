#include "lib/study/init/reach.h"

#include <algorithm>

#include "lib/study/check/mechanics.h"

namespace steel_sweep {

Reach find_reach(Model model, const std::vector<std::size_t>& hinges) {
  // A joint that raises the load by less than this factor stays put, which keeps the links apart.
  constexpr double kMinLoadGain = 1.05;
  constexpr double kLimitRoom = 0.1;  // rad
  Reach reach = {{}, std::vector<double>(model.dofs.size())};
  const auto total_load = [&] {
    const std::vector<double> forces = gravity_forces(model);
    for (std::size_t dof = 0; dof < forces.size(); ++dof)
      reach.loads[dof] = std::max(reach.loads[dof], std::abs(forces[dof]));
    double total = 1e-6;  // N·m, above rounding
    for (const std::size_t dof : hinges) total += std::abs(forces[dof]);
    return total;
  };
  const double at_start = total_load();
  double heaviest = at_start;
  for (const std::size_t index : hinges) {
    ModelDof& dof = model.dofs[index];
    const double start = dof.q;
    double best = start;
    for (const double angle : {0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.57, -1.57}) {
      dof.q = start + angle;
      if (dof.q < dof.lower + kLimitRoom || dof.q > dof.upper - kLimitRoom) continue;
      if (const double load = total_load(); load > kMinLoadGain * heaviest) {
        heaviest = load;
        best = dof.q;
      }
    }
    dof.q = best;
  }
  for (const ModelDof& dof : model.dofs) reach.positions.push_back(dof.q);
  reach.is_far_heavier = heaviest > 1.5 * at_start;
  return reach;
}

}  // namespace steel_sweep
