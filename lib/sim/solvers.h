// The solvers, their options, and the settings that every run has.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "lib/io/import/import.h"
#include "lib/io/scene/scene.h"
#include "lib/sim/features.h"
#include "lib/sim/option.h"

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

// What a solver integrates explicitly, and so only below some step.
struct Explicit {
  bool drive_stiffness = false, drive_damping = false;
  bool spring = false, damper = false;
  bool contacts = false;
};

struct Solver {
  std::string name;
  std::string summary;
  Options options;
  std::vector<Conflict> conflicts;
  Features features = {};
  double angular_damping = kDefaultAngularDamping;  // 1/s, its default
  Explicit explicit_parts = {};
  bool maximal_coordinates = false;
  std::vector<Condition> unbuilt = {};  // What its equivalent in Newton has, and it has not.
  std::vector<Implication> implications = {};
  int place = 0;  // In kernels::kSolverInfos.

  // The rest is for external solvers.
  Family family = Family::kNative;
  std::string maker_name = {};    // As in "SolverXPBD".
  Names last_known_options = {};  // They serve only to make a refusal helpful.
  Versions versions = {};         // As installed.
  std::string gpu = {};           // Its name, or empty on the CPU.

  bool has(Feature feature) const { return contains(features, feature); }
};

// Gives `steel` the options of the shared stages, and their rules.
void add_steel_options(Solver& solver);

// Our own, from kernels/solvers/registry.h. The first is the default.
const std::vector<Solver>& solvers();

// Without their options, which only the installed package can tell. See Catalog.
const std::vector<Solver>& external_solvers();

std::vector<const Solver*> all_solvers();
Names solver_names();

// Throws InputError at `place` if there is none.
const Solver& solver_named(const std::string& name, const SourceLocation& place);

const Options& run_options();

// Among the run options and our own solvers'; null if there is none.
const Option* find_any_option(const std::string& name);

// The external solvers that are known to have had an option of this name.
Names other_owners_of(const std::string& option);

// False if a Newton solver is set to find its own contacts.
bool uses_newton_contacts(const Settings& settings);

// The solver's own, as the run's `integrator` alters it.
Explicit explicit_parts_of(const Solver& solver, const Settings& settings);

// Where a plan gets its solvers and models. This one has no engines; see lib/remote/engines.h.
class Catalog {
 public:
  virtual ~Catalog() = default;

  // With its options. Throws InputError at `place` for an unknown name, and RunError for a solver
  // that cannot run here.
  virtual std::shared_ptr<const Solver> find(const std::string& name,
                                             const SourceLocation& place) const;

  // The solvers that have an option of this name.
  virtual Names owners_of(const std::string& option) const;

  Importer importer;  // For the models that scenes name.
};

}  // namespace steel_sweep
