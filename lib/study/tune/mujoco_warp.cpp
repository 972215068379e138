#include "lib/study/tune/mujoco_warp.h"

#include <algorithm>
#include <cmath>

namespace steel_sweep {

MujocoSizes mujoco_sizes(const EvaluatedCandidate& evaluated) {
  const auto most = [&](Watermark mark) {
    double peak = 0;
    for (const Trial& trial : evaluated.trials)
      peak = std::max(peak, trial.result.watermarks[mark]);
    return peak;
  };
  const auto with_room = [&](double count) { return std::llround(evaluated.room * (count + 1)); };
  const double contacts = most(kContacts);
  const double rows = most(kJointRowsRequested);
  return {std::llround(contacts), std::llround(rows), with_room(contacts), with_room(rows)};
}

Run on_mujoco_warp(const EvaluatedCandidate& evaluated, Run run) {
  Solver engine = solver_named("newton.mujoco", {});
  std::ranges::copy_if(
      run.solver->options, std::back_inserter(engine.options), [&](const Option& option) {
        return option.name == "engine.solver" || contains(engine.last_known_options, option.name);
      });
  const MujocoSizes sizes = mujoco_sizes(evaluated);
  for (const auto& [name, size] : {std::pair{"nconmax", sizes.nconmax}, {"njmax", sizes.njmax}}) {
    engine.options.push_back(integer_option(name, 0, {}, ""));
    run.settings.set(name, size);
  }
  for (Option& option : engine.options) option.default_value = {};
  run.solver = std::make_shared<const Solver>(std::move(engine));
  return run;
}

}  // namespace steel_sweep
