// The settings that a tuning may choose from.
#pragma once

#include "lib/study/run/cost_model.h"
#include "lib/study/sweep/sweep.h"
#include "lib/study/tune/sampling.h"
#include "lib/study/tune/target.h"

namespace steel_sweep {

// One choice of the searched settings, and the sweep's runs under it. It must pass in them all.
struct Candidate {
  std::string label;
  Names keys;  // The searched settings that it gives.
  std::vector<Run> cases;
  double cost = 0;  // The modelled cost, summed over the cases.
  // The search takes the lowest first. It is the cost, or else the place by the sweep's goal,
  // from 1.
  double rank = 0;
  double goal_figure = kMissing;  // The mean over its cases and their worlds.
  std::size_t source = 0;         // If it was drawn: from which solver's axes, and where.
  Point point = {};
};

struct TuneRequest {
  Names overrides;
  Objective objective = Objective::kCpu;
  std::string target;        // If empty, the first that can run the sweep.
  std::string confirm_with;  // A solver. If empty, the target's own, where that is installed.
  bool confirms = true;
  bool exhaustive = false;
  bool timed = true;
  // Told of each slow step, since a log shows no progress line.
  std::function<void(const std::string&)> note = [](const std::string& /*text*/) {};
};

// Returns why the target cannot run the candidate, or "".
std::string obstacle_to(const Target& target, const Candidate& candidate);

class SearchSpace {
 public:
  // Throws InputError if the sweep has no limits or leaves nothing to search.
  SearchSpace(Sweep sweep, TuneRequest request, const Catalog& catalog);

  const Sweep& sweep() const { return sweep_; }
  const Plan& written() const { return written_; }
  const TuneRequest& request() const { return request_; }
  const Target& target() const { return *target_; }
  const Catalog& catalog() const { return *catalog_; }

  // Those that the target can run, and those that it cannot. Both lists are in order of rank.
  const std::vector<Candidate>& candidates() const { return candidates_; }
  const std::vector<Candidate>& ruled_out() const { return ruled_out_; }

  // The searched options at their defaults, unless the solver rejects that.
  const std::optional<Candidate>& defaults() const { return defaults_; }

  // Returns the candidate with further settings, as KEY=VALUE, or nothing if the solver rejects
  // them. Under another `solver` it keeps only the options that carry over. Throws InputError.
  std::optional<Candidate> changed(const Candidate& candidate, const Names& settings) const;

  // These are for explore().
  bool is_sampled() const { return !sources_.empty(); }
  std::vector<Run*> runs();
  std::span<Candidate> candidates_from(std::size_t first) {
    return std::span(candidates_).subspan(first);
  }
  // Appends the next round of candidates, drawn about this one. Returns false if there is no more.
  bool draw_near(std::size_t candidate);
  void sort_by_rank();

 private:
  struct Source {
    Names fixed;
    SampledAxes axes;
  };

  void check_purpose() const;
  void add(std::vector<Candidate> candidates);
  void draw(std::size_t source, const Point& centre, double width, std::size_t count);
  std::size_t budget() const;
  void choose_target();
  void fill(const std::string& other_solver);  // If it is empty, the sweep's own are searched.
  void fill_for_mujoco();
  bool changes_engine() const;  // The target has nothing like the solvers of the sweep.
  std::vector<Node> axes_for(const Solver& solver, const Names& solvers) const;
  std::vector<Candidate> expand(const Names& fixed, const std::vector<Node>& axes) const;
  void find_defaults();

  Sweep sweep_;
  TuneRequest request_;
  const Catalog* catalog_;
  Plan written_;
  const Target* target_ = nullptr;
  Names searched_;
  std::vector<Candidate> candidates_, ruled_out_;
  std::optional<Candidate> defaults_;
  std::vector<Source> sources_;  // One for each solver, if the space is sampled.
  std::size_t points_drawn_ = 0, round_ = 0;
};

}  // namespace steel_sweep
