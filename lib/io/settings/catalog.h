// The settings that a file can give, and where the solvers that it names come from.
#pragma once

#include <memory>

#include "lib/io/import/import.h"
#include "lib/sim/solvers.h"

namespace steel_sweep {

// The settings that every run has, whatever its solver.
const Options& run_options();
// Among the run options and the built-in solvers' options. Null if there is none.
const Option* find_any_option(const std::string& name);
// Throws InputError at `place` if there is none.
const Solver& solver_named(const std::string& name, const SourceLocation& place);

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
