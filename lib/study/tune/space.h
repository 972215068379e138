// The settings that a tuning may choose from.
#pragma once

#include "lib/study/run/cost_model.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// One choice of the searched settings, and the sweep's runs under it. It must pass in them all.
struct Candidate {
  std::string label;
  Names keys;  // The searched settings that it gives.
  std::vector<Run> cases;
  double cost = 0;  // The modelled cost, summed over the cases.
};

struct TuneRequest {
  Names overrides;
  Objective objective = Objective::kCpu;
  std::string confirm_with;  // A solver, or empty.
  bool exhaustive = false;
  bool timed = true;
};

class SearchSpace {
 public:
  // Throws InputError if the sweep has no limits or leaves nothing to search.
  SearchSpace(Sweep sweep, TuneRequest request, const Catalog& catalog);

  const Sweep& sweep() const { return sweep_; }
  const Plan& written() const { return written_; }
  const TuneRequest& request() const { return request_; }
  const std::vector<Candidate>& candidates() const { return candidates_; }  // Cheapest first.

  // The searched options at their defaults, unless the solver rejects that.
  const std::optional<Candidate>& defaults() const { return defaults_; }

  // Returns the candidate's cases under the solver of TuneRequest::confirm_with.
  std::vector<Run> cases_to_confirm(const Candidate& candidate) const;

 private:
  std::vector<Node> axes_for(const Solver& solver, const Names& solvers) const;
  std::vector<Candidate> expand(const Names& fixed, const std::vector<Node>& axes) const;
  void find_defaults();

  Sweep sweep_;
  TuneRequest request_;
  const Catalog* catalog_;
  Plan written_;
  Names searched_;
  std::vector<Candidate> candidates_;
  std::optional<Candidate> defaults_;
};

}  // namespace steel_sweep
