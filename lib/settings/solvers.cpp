#include "lib/settings/solvers.h"

#include <fmt/core.h>

#include "lib/scene/scene.h"

namespace steel_sweep {
namespace {

struct ForeignOptions {
  std::string owner;
  std::string names;
};

// Names from Newton's solver constructors. They serve only to make a refusal helpful.
const std::vector<ForeignOptions>& foreign_options() {
  static const std::vector<ForeignOptions> table = {
      {"Newton's own Steel",
       "joint_limit_activation_gap, velocity_limit_activation_fraction, propagation_constraint_max,"
       "warn_constraint_overflow, fuse_joint_velocity_limits, parallel_tree, reuse_kinematics,"
       "bilateral_preelimination_include_mimics, use_parallel_streams, double_buffer,"
       "contact_torsion_device, propagation_same_articulation_rows, propagation_cached_response,"
       "propagation_cached_response_body_max, propagation_color_order, deterministic,"
       "free_rigid_torsional_friction, free_rigid_rolling_friction"},
      {"Newton's XPBD",
       "soft_body_relaxation, soft_contact_relaxation, joint_linear_relaxation,"
       "joint_angular_relaxation, joint_linear_compliance, joint_angular_compliance,"
       "rigid_contact_relaxation, rigid_contact_con_weighting, "
       "rigid_contact_restitution_iterations"},
      {"Newton's VBD",
       "friction_epsilon, rigid_avbd_alpha, rigid_avbd_joint_alpha, rigid_avbd_contact_alpha,"
       "rigid_avbd_beta, rigid_avbd_linear_beta, rigid_avbd_angular_beta, rigid_avbd_gamma,"
       "rigid_contact_hard, rigid_contact_history, rigid_contact_k_start,"
       "rigid_body_contact_buffer_size"},
      {"Newton's Featherstone", "friction_smoothing, use_tile_gemm, fuse_cholesky"},
      {"Newton's SemiImplicit",
       "friction_smoothing, joint_attach_ke, joint_attach_kd, enable_tri_contact"},
      {"Newton's Style3D", "linear_iterations, drag_spring_stiff, enable_mouse_dragging"},
      {"Newton's Kamino", "sparse_jacobian, sparse_dynamics, use_fk_solver, padmm, integrator"},
      {"MuJoCo",
       "ls_iterations, integrator, cone, jacobian, impratio, tolerance, ls_tolerance,"
       "ccd_iterations, ccd_tolerance, sdf_iterations, sdf_initpoints, nconmax, njmax,"
       "noslip_iterations, use_mujoco_contacts, enable_multiccd, disable_contacts, "
       "use_mujoco_cpu"}};
  return table;
}

}  // namespace

const std::vector<Solver>& solvers() {
  static const std::vector<Solver> all = {make_steel_solver()};
  return all;
}

Names solver_names() {
  Names names;
  for (const Solver& solver : solvers()) names.push_back(solver.name);
  return names;
}

const Solver& solver_named(const std::string& name, const Place& place) {
  for (const Solver& solver : solvers()) {
    if (solver.name == name) return solver;
  }
  throw InputError(place, fmt::format("there is no solver `{}`", name),
                   suggest(name, solver_names()));
}

const Options& run_options() {
  static const Options options = {
      choice_option("solver", solver_names(), "The solver that steps the run."),
      number_option("fps", 30, "1/s", {1e-3, 1e6},
                    "Frames a second. Metrics are sampled once a frame."),
      integer_option("substeps", 8, {1, 1e6}, "Steps a frame."),
      optional_number_option("dt", "s", {1e-9, 1e3},
                             "The step, in place of `substeps`. Each frame is then sampled at the "
                             "step nearest to its time."),
      number_option("duration", 2, "s", kPositive, "Simulated time. The default is the scene's."),
      integer_option("collide_every", 1, {1, 1e6}, "Steps between collision passes."),
      integer_option("worlds", 1, {1, 1 << 20}, "Copies of the run. Limits must hold in each."),
      integer_option("seed", 0, {0, 9e15}, "Seeds the jitter and a shuffled contact order."),
      number_option("jitter_xy", 0, "m", {0, 1e6},
                    "In every world but the first, moves each free body by up to this in x and y."),
      number_option("jitter_yaw", 0, "rad", {0, 1e3},
                    "In every world but the first, turns each free body by up to this about z."),
      number_option("linear_damping", kDefaultLinearDamping, "1/s", kNotNegative,
                    "For each body that gives none of its own."),
      number_option("angular_damping", kDefaultAngularDamping, "1/s", kNotNegative,
                    "For each body that gives none of its own."),
      number_option("runaway_speed", 1000, "m/s", {0, 1e6, true},
                    "A world has diverged once a body is faster than this."),
      number_option("runaway_energy", 1, "J/kg", kPositive,
                    "A world has diverged once its bodies gain this much energy from nowhere."),
      number_option(
          "fall_through_depth", 0.001, "m", kNotNegative,
          "A body has fallen through once its centre is this deep inside another shape.")};
  return options;
}

const Option* find_any_option(const std::string& name) {
  for (const Solver& solver : solvers()) {
    if (const Option* option = find_option(solver.options, name)) return option;
  }
  return find_option(run_options(), name);
}

Names other_owners_of(const std::string& option) {
  Names owners;
  for (const ForeignOptions& entry : foreign_options()) {
    if (contains(split_list(entry.names), option)) owners.push_back(entry.owner);
  }
  return owners;
}

}  // namespace steel_sweep
