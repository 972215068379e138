// The solvers that run in a worker, as far as they are known without asking the installed package.
// The tests in tests/engines/ check each solver's features against the real engine.
#include <map>

#include "lib/model/fields.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {
namespace {

using enum Feature;

Solver newton_solver(const std::string& name, const std::string& maker_name,
                     const std::string& summary, Features features, double angular_damping,
                     const std::string& known_options) {
  Solver solver = {"newton." + name, "Newton's " + maker_name + ": " + summary, {}, {}};
  solver.family = Family::kNewton;
  solver.maker_name = maker_name;
  solver.features = std::move(features);
  solver.features.insert(solver.features.end(), {kGap, kMargin, kCollideEvery, kHydroelastic});
  solver.angular_damping = angular_damping;
  solver.last_known_options = split_list(known_options);
  // Both options carry impulses from one step to the next by the collision pipeline's matches.
  for (const char* option : {"contact_warmstart", "rigid_contact_history"})
    solver.implications.push_back({option, "contact_matching", std::string("latest")});
  return solver;
}

Solver newton_steel() {
  return newton_solver(
      "steel", "SolverSteel", "projected Gauss-Seidel, which `steel` imitates.",
      {kBodies, kAveragedFriction, kRestitution, kAveragedRestitution, kLinearDamping,
       kAngularDamping, kOwnAngularDamping, kDepenetrationLimit, kForceMetric, kRowsMetric},
      kDefaultAngularDamping,
      "joint_limit_activation_gap, velocity_limit_activation_fraction, propagation_constraint_max,"
      "warn_constraint_overflow, fuse_joint_velocity_limits, parallel_tree, reuse_kinematics,"
      "bilateral_preelimination_include_mimics, use_parallel_streams, double_buffer,"
      "contact_torsion_device, propagation_same_articulation_rows, propagation_cached_response,"
      "propagation_cached_response_body_max, propagation_color_order, deterministic, broad_phase,"
      "contact_matching, reduce_contacts, rigid_contact_max");
}

std::vector<Solver> position_solvers() {
  return {newton_solver("xpbd", "SolverXPBD", "extended position-based dynamics.",
                        {kBodies, kCloth, kClothDamping, kAveragedFriction, kRestitution,
                         kAveragedRestitution, kTorsionalFriction, kRollingFriction,
                         kAngularDamping, kForceMetric},
                        0,
                        "iterations, soft_body_relaxation, soft_contact_relaxation,"
                        "joint_linear_relaxation, joint_angular_relaxation,"
                        "joint_linear_compliance, joint_angular_compliance,"
                        "rigid_contact_relaxation, rigid_contact_con_weighting,"
                        "rigid_contact_restitution_iterations, enable_restitution"),
          newton_solver(
              "vbd", "SolverVBD", "vertex block descent.",
              {kBodies, kCloth, kClothDamping, kContactStiffness, kContactDamping, kForceMetric}, 0,
              "iterations, friction_epsilon, rigid_avbd_alpha, rigid_avbd_joint_alpha,"
              "rigid_avbd_contact_alpha, rigid_avbd_gamma, rigid_contact_history,"
              "rigid_body_contact_buffer_size, particle_enable_self_contact")};
}

std::vector<Solver> penalty_solvers() {
  const Features features = {kBodies,           kCloth,          kClothDamping,   kAveragedFriction,
                             kContactStiffness, kContactDamping, kFrictionDamping};
  Features damped = features;
  damped.push_back(kAngularDamping);
  // Featherstone takes an `angular_damping`, and never applies it.
  return {newton_solver("featherstone", "SolverFeatherstone",
                        "reduced coordinates and penalty contacts.", features, 0,
                        "update_mass_matrix_interval, use_tile_gemm, fuse_cholesky"),
          newton_solver("semi_implicit", "SolverSemiImplicit",
                        "symplectic Euler and penalty contacts.", damped, kDefaultAngularDamping,
                        "joint_attach_ke, joint_attach_kd, enable_tri_contact")};
}

constexpr const char* kMujocoOptions =
    "iterations, ls_iterations, integrator, cone, jacobian, impratio, tolerance, ls_tolerance,"
    "ccd_iterations, ccd_tolerance, sdf_iterations, sdf_initpoints, noslip_iterations";

Solver mujoco_solver() {
  Solver solver = {"mujoco", "MuJoCo itself, on the CPU and without Newton.", {}, {}};
  solver.family = Family::kMujoco;
  solver.maker_name = "MuJoCo";
  solver.is_mujoco = true;
  solver.features = {kBodies,
                     kAveragedFriction,
                     kMargin,
                     kContactStiffness,
                     kContactDamping,
                     kSoftness,
                     kTorsionalFriction,
                     kRollingFriction,
                     kForceMetric,
                     kGravityCompensation,
                     kFrictionRule,
                     kPairs,
                     kTendons,
                     kActuators,
                     kBallLimits};
  for (const Field<DofParameters>& field : kDofFields) {
    if (!field.mujoco_name.empty() && field.feature != kNone)
      solver.features.push_back(field.feature);
  }
  solver.angular_damping = 0;
  solver.last_known_options = split_list(kMujocoOptions);
  return solver;
}

void add_joint_traits(Solver& solver) {
  struct Traits {
    Features features;
    Explicit explicit_parts;
    bool maximal_coordinates;
  };
  const Explicit everything = {true, true, true, true, true};
  const Features of_mujoco = {kKinematic,   kMasslessLink, kLoops,         kMimics,     kArmature,
                              kJointSpring, kJointDamping, kJointFriction, kEffortLimit};
  Features of_steel = of_mujoco;
  of_steel.push_back(kVelocityLimit);
  const std::map<std::string, Traits> table = {
      {"newton.steel", {of_steel, {.spring = true}, false}},
      {"newton.xpbd", {{kKinematic, kLoops, kMimics}, {}, true}},
      {"newton.vbd", {{kKinematic, kLoops, kMimics}, {}, true}},
      {"newton.featherstone",
       {{kKinematic, kMasslessLink, kMimics, kArmature, kJointSpring, kJointDamping},
        everything,
        false}},
      {"newton.semi_implicit",
       {{kKinematic, kLoops, kMimics, kJointSpring, kJointDamping}, everything, true}},
      {"newton.kamino",
       {{kKinematic, kLoops, kArmature, kJointDamping, kJointFriction, kEffortLimit}, {}, true}},
      {"newton.mujoco", {of_mujoco, {.drive_stiffness = true, .spring = true}, false}},
      {"mujoco", {of_mujoco, kExplicitInMujoco, false}}};
  const auto found = table.find(solver.name);
  if (found == table.end()) return;
  const Traits& traits = found->second;
  solver.features.insert(solver.features.end(), traits.features.begin(), traits.features.end());
  solver.explicit_parts = traits.explicit_parts;
  solver.maximal_coordinates = traits.maximal_coordinates;
}

// A Newton solver takes its traits from the built-in solver of the same name. The other solvers use
// the cost formula of `xpbd`, whose only option is the iteration count.
void add_contact_and_cost_traits(Solver& solver) {
  const auto built_in = [](const std::string& name) {
    return std::ranges::find(solvers(), name, &Solver::name);
  };
  solver.index = built_in("xpbd")->index;
  solver.has_soft_joints = solver.name.ends_with("mujoco");
  if (solver.name == "newton.kamino") solver.contacts = kernels::ContactModel::kRigid;
  const auto equivalent = built_in(solver.name.substr(solver.name.find('.') + 1));
  if (equivalent == solvers().end()) return;
  solver.index = equivalent->index;
  solver.contacts = equivalent->contacts;
  solver.is_steel = equivalent->is_steel;
}

std::vector<Solver> make_external_solvers() {
  std::vector<Solver> all = {newton_steel()};
  for (const std::vector<Solver>& group : {position_solvers(), penalty_solvers()})
    all.insert(all.end(), group.begin(), group.end());
  all.push_back(newton_solver(
      "kamino", "SolverKamino", "rigid contacts by proximal ADMM.",
      {kBodies, kAveragedFriction, kRestitution, kForceMetric}, 0,
      "sparse_jacobian, sparse_dynamics, use_fk_solver, use_collision_detector, integrator,"
      "dynamics_solver, padmm.max_iterations, padmm.rho_0, constraints.gamma"));
  all.push_back(newton_solver("mujoco", "SolverMuJoCo", "MuJoCo Warp.",
                              {kBodies, kContactStiffness, kContactDamping, kTorsionalFriction,
                               kRollingFriction, kForceMetric},
                              0,
                              std::string(kMujocoOptions) +
                                  ", nconmax, njmax, use_mujoco_contacts, enable_multiccd, "
                                  "disable_contacts, use_mujoco_cpu"));
  all.push_back(
      newton_solver("style3d", "SolverStyle3D", "projective dynamics, for cloth alone.", {kCloth},
                    0, "iterations, linear_iterations, drag_spring_stiff, enable_mouse_dragging"));
  all.push_back(mujoco_solver());
  for (Solver& solver : all) {
    add_joint_traits(solver);
    add_contact_and_cost_traits(solver);
  }
  return all;
}

}  // namespace

const std::vector<Solver>& external_solvers() {
  static const std::vector<Solver> all = make_external_solvers();
  return all;
}

Explicit explicit_parts_of(const Solver& solver, const Settings& settings) {
  Explicit parts = solver.explicit_parts;
  const auto* integrator = std::get_if<std::string>(settings.find("integrator"));
  if (integrator == nullptr || !parts.drive_stiffness) return parts;
  if (*integrator == "discrete") return {};
  parts.drive_damping = *integrator == "euler" || *integrator == "rk4";
  parts.damper =
      *integrator == "rk4" || (*integrator == "euler" && settings.is_on("disable.eulerdamp"));
  return parts;
}

bool uses_newton_contacts(const Settings& settings) {
  return !settings.is_on("use_mujoco_contacts") && !settings.is_on("use_collision_detector");
}

}  // namespace steel_sweep
