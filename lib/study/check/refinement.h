// Limits that are `within` some distance of another run's figure, and the converged run.
#pragma once

#include <map>

#include "lib/study/run/simulate.h"
#include "lib/study/sweep/replan.h"

namespace steel_sweep {

// Returns the settings that give a run this step, and a solver that is near convergence in it.
Names refined_settings(const Run& run, double dt);

// Runs what the limits refer to, each only once.
class LimitReferences {
 public:
  // Gives each such limit its `min` and `max`, or else the reason why it has none.
  void resolve(const std::vector<Run*>& runs, const Replanner& replanner,
               const RunContext& context);

 private:
  struct Reference {
    Run run;
    bool is_refined = false;
    std::vector<RunResult> results = {};  // One for each step of the refinement, or just one.
  };

  Reference& reference_for(const Run& run, const Limit& limit);
  static void run_further(const std::vector<Reference*>& references, const Replanner& replanner,
                          const RunContext& context);

  std::map<std::string, Reference> references_;
};

}  // namespace steel_sweep
