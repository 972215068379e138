#include "lib/study/run/cost_model.h"

#include <map>

#include "lib/sim/engine.h"
#include "lib/sim/topology.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

// The formulas go by the names of options, so they cover any solver that has some of them.
double number_or(const Run& run, const char* name, double absent) {
  const Value* value = run.settings.find(name);
  return value != nullptr && is_numeric(*value) && std::isfinite(run.settings.number(name))
             ? run.settings.number(name)
             : absent;
}

bool has_choice(const Run& run, const char* name, const char* choice) {
  const Value* value = run.settings.find(name);
  return value != nullptr && *value == Value(std::string(choice));
}

// A sweep without friction costs about half of one with it.
double sweeps_of(const Run& run) {
  const double iterations = number_or(run, "iterations", 0);
  const double late = number_or(run, "contact_friction_position_iterations", -1);
  return (late < 0 ? iterations : (iterations + std::min(late, iterations)) / 2) +
         number_or(run, "velocity_iterations", 0) + number_or(run, "relax_iterations", 0);
}

double kinds_of_dof_row(const Run& run) {
  if (run.settings.find("inner_steps") != nullptr) return 4;
  return number_or(run, "enable_joint_limits", 0) + number_or(run, "enable_joint_friction", 0) +
         number_or(run, "enable_joint_velocity_limits", 0) +
         (has_choice(run, "drive_mode", "rows") ? 1 : 0);
}

// In µs a step. The weights are rounded fits to eight AVX2 lanes.
double cpu_step(const Run& run, const Workload& load) {
  const double inner_steps = number_or(run, "inner_steps", 1);
  const bool is_jointed = load.dofs > 0;
  const bool sweeps_rows = run.solver->has(Feature::kRowsMetric);
  // Some solvers look only for the contacts that are about to touch.
  const bool looks_near =
      run.solver->explicit_parts.contacts || run.settings.find("speculative_distance") != nullptr;
  const double contacts = looks_near ? std::min(load.contacts, 4 * load.bodies) : load.contacts;
  const double collision =
      (0.03 * load.bodies + 0.035 * contacts) / run.settings.number("collide_every");
  const double dof_rows = kinds_of_dof_row(run) * load.dof_entries;
  double rows = 0.04 * load.bodies + 0.03 * load.dofs + 0.002 * load.dof_entries;
  double sweep = 0.012 * load.bodies + 0.007 * contacts + 0.05 * load.dofs;
  if (sweeps_rows) {
    rows += (0.03 + 0.012 * number_or(run, "contact_warmstart", 0)) * contacts +
            0.006 * load.link_entries + 0.002 * dof_rows +
            0.01 * number_or(run, "enable_bilateral_preelimination", 0) * load.bilateral_rows;
    sweep = 0.002 + (looks_near ? 0.01 : 0.004) * contacts +
            0.0005 * (load.link_entries + dof_rows) + 0.001 * load.bilateral_rows;
    sweep *= 1 + 0.25 * number_or(run, "nesterov_momentum", 0) +
             (has_choice(run, "friction_mode", "coulomb_newton") ? 2 : 0);
  }
  const double sweeps =
      sweeps_of(run) * inner_steps * (is_jointed ? number_or(run, "joint_iterations", 1) : 1);
  return collision + rows * (is_jointed ? inner_steps : 1) + sweep * sweeps;
}

// In ms a step. The stack's rows give the weights, and the pile and the chain how they scale.
double steel_gpu_step(const Run& run, const Workload& load) {
  constexpr double kStackContacts = 64;
  const double size =
      (load.contacts + 1.4 * (load.bilateral_rows + kinds_of_dof_row(run) * load.dofs)) /
      kStackContacts;
  const double sweep = 0.072 * (1 + 0.24 * number_or(run, "nesterov_momentum", 0));
  const double extras = 0.4 * number_or(run, "contact_warmstart", 0) +
                        (number_or(run, "friction_anchor_beta", 1) == 0 ? 0.12 : 0);
  return 0.33 + size * (0.47 + extras + sweep * sweeps_of(run));
}

}  // namespace

Workload workload_of(const Run& run) {
  const Model& model = run.model();
  Workload load = {static_cast<double>(model.bodies.size()), 0,
                   static_cast<double>(model.dofs.size())};
  for (const Articulation& articulation : model.articulations) {
    const auto dofs = static_cast<double>(articulation.dof_count);
    load.dof_entries += dofs * dofs;
    load.bilateral_rows += bilateral_rows_of(articulation);
    load.link_entries += dofs * bilateral_rows_of(articulation);
  }
  for (const StartContact& contact :
       model.bodies.empty() ? std::vector<StartContact>() : list_start_contacts(run)) {
    ++load.contacts;
    for (const std::size_t shape : {contact.shape_a, contact.shape_b}) {
      const int articulation = model.shapes[shape].body == kNoBody
                                   ? kernels::kNoArticulation
                                   : model.body_of(model.shapes[shape]).info.articulation;
      if (articulation != kernels::kNoArticulation)
        load.link_entries += static_cast<double>(at(model.articulations, articulation).dof_count);
    }
  }
  // What starts in the air will land.
  if (model.scene.ground) load.contacts = std::max(load.contacts, load.bodies);
  return load;
}

// Runs of one variant with as many shapes and axes take the first one's workload.
void add_modelled_costs(std::vector<Run>& runs) {
  std::map<std::array<std::size_t, 3>, Workload> loads;
  for (Run& run : runs) {
    if (!is_native(run)) continue;
    const auto [load, is_new] =
        loads.try_emplace({run.variant, run.model().shapes.size(), run.model().dofs.size()});
    if (is_new) load->second = workload_of(run);
    run.modelled_cost = modelled_cost(run, load->second, Objective::kCpu);
  }
}

double modelled_cost(const Run& run, const Workload& load, Objective objective) {
  return (objective == Objective::kCpu ? cpu_step(run, load) / 1e3 : steel_gpu_step(run, load)) /
         run.clock.dt;
}

}  // namespace steel_sweep
