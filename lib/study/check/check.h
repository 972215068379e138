// The checks that need no simulation, on every run of a plan.
#pragma once

#include <memory>
#include <optional>

#include "lib/study/check/findings.h"
#include "lib/study/check/mechanics.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// What `check --verify` measured.
struct Boundary {
  double stable_dt = 0;           // s, the longest step that was stable; 0 if none was
  double unstable_dt = kAnyStep;  // s, the shortest that was unstable
  std::string failure;            // How the run failed at `unstable_dt`.
};

struct RunCheck {
  std::shared_ptr<const Mechanics> mechanics;
  Explicit explicit_parts;
  StepLimit explicit_limit;  // The limit if every drive and spring were explicit.
  StepLimit solver_limit;    // The limit under the run's solver.
  PdLoad pd_load;
  bool has_attachment_springs = false;  // They hold the joints together, and have no prediction.
  std::optional<Stiffness> stiffness;
  std::vector<Finding> findings;
  std::vector<ErrorFinding> errors;  // Includes the errors that `findings` shows as allowed.
  std::optional<Boundary> measured;
};

// The first occurrence of a finding, and the number of runs that have it.
struct SharedFinding : Finding {
  std::size_t first_run = 0;
  std::size_t runs = 1;
};

struct CheckReport {
  std::vector<RunCheck> runs;           // In the plan's order.
  std::vector<SharedFinding> findings;  // The gravest first.

  bool has_error() const { return !findings.empty() && findings[0].level == Level::kError; }
};

// Returns a step in milliseconds, or "any" if it is infinite.
std::string step_text(double seconds);

// Without `in_full`, the runs' `mechanics` and `explicit_limit` are left out.
CheckReport check_plan(const Plan& plan, bool in_full = true);

// Returns where Newton's loader reads the plan's model files differently from ours.
std::vector<SharedFinding> find_loader_differences(const Plan& plan);

// Returns the links of the plan's URDFs whose inertia is impossible as written.
std::vector<SharedFinding> find_repaired_inertias(const Plan& plan);

// Gives each run its stiffness and errors, and the plan a note for each finding.
void add_checks(Plan& plan);

// Returns "file:line:column: `body`: message", and names the runs unless all have the finding.
std::string describe(const SharedFinding& finding, const Plan& plan);

}  // namespace steel_sweep
