#include "lib/io/settings/catalog.h"

#include <fmt/core.h>

namespace steel_sweep {

const Solver& solver_named(const std::string& name, const SourceLocation& place) {
  for (const Solver* solver : all_solvers()) {
    if (solver->name == name) return *solver;
  }
  if (contains({"cg", "newton", "pgs"}, to_lower(name))) {
    throw InputError(place, fmt::format("there is no solver `{}`", name),
                     "MuJoCo's own `solver` option is `engine.solver` here; the solvers are " +
                         join(solver_names(), ", "));
  }
  throw InputError(place, fmt::format("there is no solver `{}`", name),
                   suggest(name, solver_names()));
}

const Options& run_options() {
  static const Options options = {
      choice_option("solver", solver_names(), "The solver that steps the run."),
      number_option("fps", 30, "1/s", {1e-3, 1e6},
                    "Frames a second in the replay. With `substeps` it gives the step."),
      integer_option("substeps", 8, {1, 1e6}, "Steps a frame."),
      optional_number_option("dt", "s", {1e-9, 1e3},
                             "The step, in place of `substeps`. Each frame is then taken at the "
                             "step nearest to its time."),
      optional_number_option("control_hz", "1/s", {1e-3, 1e9},
                             "How often targets, forces and kinematic motion are taken. With none, "
                             "at every step. With a controller, the default is `fps`."),
      rare(optional_number_option("pd_hz", "1/s", {1e-3, 1e9},
                                  "How often a joint with `pd: explicit` gets a new force. With "
                                  "none, at every step. The default is `control_hz`.")),
      optional_number_option("sample_hz", "1/s", {1e-3, 1e9},
                             "How often metrics and faults are judged. With none, at every step."),
      number_option("duration", 2, "s", kPositive, "Simulated time. The default is the scene's."),
      integer_option("collide_every", 1, {1, 1e6}, "Steps between collision passes."),
      integer_option("worlds", 1, {1, 1 << 30}, "Copies of the run. Limits must hold in each."),
      rare(integer_option("first_world", 0, {0, 1 << 29},
                          "The index of the first world, which picks its jitter and its draws.")),
      rare(number_option("pass_rate", 1, "", {0, 1, true},
                         "The share of the worlds that must pass.")),
      integer_option("seed", 0, {0, 9e15},
                     "Seeds the jitter, `randomize` and a shuffled contact order."),
      number_option("jitter_xy", 0, "m", {0, 1e6},
                    "In every world but the first, moves each free body by up to this in x and y."),
      number_option("jitter_yaw", 0, "rad", {0, 1e3},
                    "In every world but the first, turns each free body by up to this about z."),
      number_option("linear_damping", kDefaultLinearDamping, "1/s", kNotNegative,
                    "For each body that gives none of its own."),
      number_option("angular_damping", kDefaultAngularDamping, "1/s", kNotNegative,
                    "For each body that gives none of its own. The default is the solver's."),
      number_option("runaway_speed", 1000, "m/s", {0, 1e6, true},
                    "A world has diverged once a body is faster than this."),
      automatic({"runaway_energy",
                 Option::Type::kNumber,
                 kAutomatic,
                 "J/kg",
                 kPositive,
                 {},
                 "A world has diverged once its bodies gain this much energy from nowhere. `auto` "
                 "is what would lift a body by its own size, from 0.001 to 1."}),
      number_option(
          "fall_through_depth", 0.001, "m", kNotNegative,
          "A body has fallen through if its centre stays this deep inside another shape.")};
  return options;
}

const Option* find_any_option(const std::string& name) {
  for (const Solver& solver : solvers()) {
    if (const Option* option = find_option(solver.options, name)) return option;
  }
  return find_option(run_options(), name);
}

std::shared_ptr<const Solver> Catalog::find(const std::string& name,
                                            const SourceLocation& place) const {
  const Solver& solver = solver_named(name, place);
  if (solver.family != Family::kNative)
    throw RunError(fmt::format("the `{}` solver needs a plan that is made with Engines", name));
  return {std::shared_ptr<const Solver>(), &solver};
}

std::string Catalog::obstacle_to_running(const Solver& /*outline*/) const {
  return "the engines are not installed";
}

Names Catalog::owners_of(const std::string& option) const {
  Names owners;
  for (const Solver& solver : solvers()) {
    if (find_option(solver.options, option) != nullptr) owners.push_back(solver.name);
  }
  for (const std::string& name : other_owners_of(option)) owners.push_back(name);
  return owners;
}

}  // namespace steel_sweep
