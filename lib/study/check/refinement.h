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
  // With `randomize`, a reference has the run's own worlds, and at least this many from world 0.
  explicit LimitReferences(int least_worlds = 0) : least_worlds_(least_worlds) {}

  // Gives each such limit its `min` and `max`, or else the reason why it has none.
  void resolve(const std::vector<Run*>& runs, const Replanner& replanner,
               const RunContext& context);

 private:
  struct Reference {
    Plan plan;  // A run for each step of the refinement, or just the labelled one.
    int first_world = 0, worlds = 1;
    bool is_by_world = false;
    std::vector<std::vector<RunResult>> results = {};  // By world if so, and then by run.
  };

  std::pair<Reference*, bool> reference_for(const Run& run, const Closeness& closeness,
                                            const Replanner& replanner);
  static void run_all(const std::vector<Reference*>& references, const RunContext& context);
  static void bound(Limit& limit, Closeness& closeness, const Reference& reference);

  int least_worlds_;
  std::map<std::string, Reference> references_;
};

}  // namespace steel_sweep
