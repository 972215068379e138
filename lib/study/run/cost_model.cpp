#include "lib/study/run/cost_model.h"

#include <map>

#include "lib/sim/engine.h"
#include "lib/sim/topology.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
// Runs of one variant with equal numbers of shapes and dofs, and equal meshes, reuse the first such
// run's workload.
void add_modelled_costs(std::vector<Run>& runs) {
  std::map<std::array<std::uint64_t, 4>, Workload> loads;
  for (Run& run : runs) {
    if (!is_built_in(run)) continue;
    std::uint64_t meshes = 0;
    for (const ModelShape& shape : run.model().shapes)
      meshes += shape.mesh ? shape.mesh->digest : 0;
    const auto [load, is_new] = loads.try_emplace(
        {run.variant, run.model().shapes.size(), run.model().dofs.size(), meshes});
    if (is_new) load->second = workload_of(run.model());
    run.modelled_cost = modelled_cost(run, load->second, Objective::kCpu);
  }
}

double modelled_cost(const Run& run, const Workload& load, Objective objective) {
  const double step_ms = objective == Objective::kCpu ? cpu_step_cost(config_of(run), load) / 1e3
                                                      : steel_gpu_step_cost(options_of(run), load);
  return step_ms / run.clock.dt;
}

}  // namespace steel_sweep
