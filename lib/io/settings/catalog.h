// The settings that a file can give, and where the solvers that it names come from.
#pragma once

#include <memory>

#include "lib/io/import/import.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {

// The settings that every run has, whatever its solver.
const Options& run_options();
// Searches the run options and the built-in solvers' options. Returns null if none has the name.
const Option* find_any_option(const std::string& name);
// Throws InputError at `place` if no solver has the name.
const Solver& solver_named(const std::string& name, const SourceLocation& place);

// Where a plan gets its solvers and models. This base class has no external engines; see
// lib/remote/engines.h.
class Catalog {
 public:
  virtual ~Catalog() = default;

  // Returns the solver with its options. Throws InputError at `place` for an unknown name, and
  // RunError for a solver that cannot run here.
  virtual std::shared_ptr<const Solver> find(const std::string& name,
                                             const SourceLocation& place) const;

  // Returns why the external solver cannot run here, or "".
  virtual std::string obstacle_to_running(const Solver& outline) const;

  // The solvers that have an option of this name.
  virtual Names owners_of(const std::string& option) const;

  Importer importer;  // Reads the URDF and MJCF models that scenes name.
};

}  // namespace steel_sweep
