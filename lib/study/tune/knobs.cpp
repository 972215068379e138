#include "lib/study/tune/knobs.h"

#include <algorithm>

#include "lib/sim/contact_query.h"
#include "lib/sim/cost.h"
#include "lib/study/check/check.h"

namespace steel_sweep {
namespace {

bool starts_in_overlap(const Run& run) {
  return std::ranges::any_of(list_start_contacts(run.model()), [](const StartContact& contact) {
    return contact.separation < -kNoticeableOverlap;
  });
}

// MuJoCo ends its iterations once they converge, so their number saves nothing. Its contacts are
// springs, which hold a grasp better under an elliptic cone with a higher `impratio`.
Names mujoco_knobs(bool collides) {
  Names knobs = {"substeps=1,2,4,8,16,32,64", "integrator=euler,implicitfast"};
  if (collides) knobs.emplace_back("cone, impratio=[pyramidal,1],[elliptic,1],[elliptic,10]");
  return knobs;
}

}  // namespace

Names usual_knobs(const Solver& solver, const Target& target, const std::vector<Run>& runs) {
  const bool collides = std::ranges::any_of(
      runs, [](const Run& run) { return workload_of(run.model()).contacts > 0; });
  const bool has_loops = std::ranges::any_of(
      runs, [](const Run& run) { return workload_of(run.model()).bilateral_rows > 0; });
  const auto has = [&](const char* name) { return find_option(solver.options, name) != nullptr; };
  if (solver.has_soft_joints) return mujoco_knobs(collides);
  if (has("inner_steps"))
    return {"substeps=1,2,3,4,6,8,12,16", "inner_steps=1,2,3,4,6,8,10,12,16,20,24,28,32,40,48,64"};
  if (solver.explicit_parts.contacts)
    return {"substeps={from: 4, to: 1024, count: 33, scale: log}"};
  Names knobs = {"substeps=1,2,3,4,6,8,12,16,24,32"};
  const auto add = [&](bool wanted, const std::string& name, const char* values) {
    if (wanted && has(name.c_str()) && !contains(target.unlisted, name))
      knobs.push_back(name + "=" + values);
  };
  const bool can_run_momentum = solver.is_built_in() || !solver.gpu.empty();
  add(true, "iterations", "1,2,4,6,8,12,16,24,32,48");
  add(collides || has_loops, "relaxation", "1,1.2,1.4,1.6");
  add(collides, "contact_warmstart", "false,true");
  add((collides || has_loops) && can_run_momentum, "nesterov_momentum", "false,true");
  add(has_loops, "enable_bilateral_preelimination", "false,true");
  add(collides && std::ranges::any_of(runs, starts_in_overlap), "velocity_iterations", "0,2,4");
  return knobs;
}

}  // namespace steel_sweep
