// The solvers, built-in and external, with their options and what they can simulate.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lib/model/model.h"
#include "lib/sim/features.h"
#include "lib/sim/option.h"
#include "lib/sim/solver_options.h"

namespace steel_sweep {

// One half of a rejected combination.
struct Condition {
  std::string option;
  std::string words;  // How a message puts it, as in "`velocity_iterations` above 0".
  std::function<bool(const Settings&)> holds;
};

struct Conflict {
  Condition first, second;
};

// Once `option` is off its default, `implied` defaults to `value`.
struct Implication {
  std::string option, implied;
  Value value;
};

enum class Family { kNative, kNewton, kMujoco };

// A package's name and version.
using Versions = std::vector<std::pair<std::string, std::string>>;

// The parts that a solver integrates explicitly, and which are stable only for short steps.
struct Explicit {
  bool drive_stiffness = false, drive_damping = false;
  bool spring = false, damper = false;
  bool contacts = false;
};

// Under MuJoCo's default integrator.
constexpr Explicit kExplicitInMujoco = {
    .drive_stiffness = true, .drive_damping = true, .spring = true};

struct Solver {
  std::string name;
  std::string summary;
  Options options;
  std::vector<Conflict> conflicts;
  Features features = {};
  double angular_damping = kDefaultAngularDamping;  // 1/s, its default
  Explicit explicit_parts = {};
  bool maximal_coordinates = false;
  std::vector<Condition> unbuilt = {};  // Settings that only its Newton equivalent implements.
  std::vector<Implication> implications = {};
  kernels::ContactModel contacts = kernels::ContactModel::kSoft;
  bool is_steel = false;   // It is Steel, or imitates it, and so has Steel's options and rows.
  bool is_mujoco = false;  // It is MuJoCo, or imitates it, and so has MuJoCo's options.
  bool has_soft_joints = false;  // Limits and dry friction give way under load, as MuJoCo's do.
  // An index into kernels::kSolverInfos. For an external solver, this is the built-in solver whose
  // cost formula it uses.
  int index = 0;

  // The rest is for external solvers.
  Family family = Family::kNative;
  std::string maker_name = {};    // As in "SolverXPBD".
  Names last_known_options = {};  // Used only to make error messages helpful.
  Versions versions = {};         // As installed.
  std::string gpu = {};           // The GPU's name, or empty on the CPU.

  bool is_built_in() const { return family == Family::kNative; }
  bool has(Feature feature) const { return contains(features, feature); }
};

// Gives `steel` the options of the shared stages, and their rules.
void add_steel_options(Solver& solver);

// `friction_combine`, for a solver that has no other option of those stages.
Option friction_rule_option();
// Copies the settings that are named like an option of `steel`.
void store_stage_options(const Settings& settings, StageOptions& options);

SolverOptions default_options(const Solver& solver);
// Returns the solver's defaults, overridden by the settings that name its options.
SolverOptions options_from(const Solver& solver, const Settings& settings);

// Returns the built-in solvers, from kernels/solvers/registry.h. The first is the default.
const std::vector<Solver>& solvers();

// Returns the external solvers without their options, which only the installed package can list.
// See Catalog.
const std::vector<Solver>& external_solvers();

std::vector<const Solver*> all_solvers();
Names solver_names();

// The external solvers that are known to have had an option of this name.
Names other_owners_of(const std::string& option);

// False if a Newton solver is set to find its own contacts.
bool uses_newton_contacts(const Settings& settings);

// Returns Solver::explicit_parts, adjusted for the run's `integrator`.
Explicit explicit_parts_of(const Solver& solver, const Settings& settings);

}  // namespace steel_sweep
