#include "lib/report/tune/tune_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/study/run/verdict.h"

namespace steel_sweep {

std::vector<LimitRoom> rooms_of(const EvaluatedCandidate& evaluated) {
  std::vector<LimitRoom> rooms;
  for (const Trial& trial : evaluated.trials) {
    for (const Limit& limit : trial.run.limits) {
      const MetricStats* figure = find_figure(trial.result, limit);
      const double margin = margin_of(limit, figure);
      const bool is_upper = limit.max && margin_of({limit.metric, {}, limit.max}, figure) == margin;
      const MetricStats ends =
          figure != nullptr ? *figure : MetricStats{kMissing, kMissing, kMissing};
      const LimitRoom room = {&trial.run, &limit, is_upper ? ends.greatest : ends.least, margin};
      const auto same = std::ranges::find_if(rooms, [&](const LimitRoom& old) {
        return old.run->id == trial.run.id && old.limit->metric == limit.metric;
      });
      if (same == rooms.end()) {
        rooms.push_back(room);
      } else if (margin < same->margin) {
        *same = room;
      }
    }
  }
  return rooms;
}

int worlds_in(const std::vector<Trial>& trials) {
  int worlds = 0;
  for (const Trial& trial : trials) worlds += trial.worlds;
  return worlds;
}

Names engine_warnings(const Tuning& tuning) {
  Names lines;
  std::set<std::string> gists;
  for (const EvaluatedCandidate& finalist : tuning.finalists) {
    for (const Trial& trial : finalist.confirmation) {
      for (const std::string& warning : trial.result.warnings) {
        const std::string line = fmt::format("`{}` warns: {}", trial.run.solver->name, warning);
        std::string gist = line;  // A warning's counts differ with the number of worlds.
        std::erase_if(gist, [](unsigned char letter) { return std::isdigit(letter) != 0; });
        if (gists.insert(gist).second) lines.push_back(line);
      }
    }
  }
  return lines;
}

std::string describe_ruled_out(const SearchSpace& space, const Tuning& tuning) {
  const Candidate& other = *tuning.ruled_out;
  const bool fits_cuda = obstacle_to(target_named("newton-cuda"), other).empty();
  return fmt::format(
      "{} would {}, but {}. `--for {}` allows it.", other.label,
      tuning.winner ? fmt::format("cost {:.2f}× as much",
                                  other.cost / tuning.finalists[*tuning.winner].candidate->cost)
                    : "pass",
      obstacle_to(space.target(), other), fits_cuda ? "newton-cuda" : "steel-sweep");
}

}  // namespace steel_sweep
