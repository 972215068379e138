#include <fmt/core.h>

#include <numeric>

#include "lib/report/tables/tables.h"
#include "lib/sim/profile.h"

namespace steel_sweep {

Table profile_table(const Profile& profile) {
  Table table = {
      "Profile", {{"stage"}, {"ms", true}, {"share", true}, {"µs a world-step", true}}, {}, {}};
  const kernels::WorkCount& steps = profile.count(kernels::Work::kSteps);
  if (steps.used == 0) {
    table.footnotes.push_back({"None of our own solvers took a step on the CPU."});
    return table;
  }
  const double total = std::accumulate(profile.seconds.begin(), profile.seconds.end(), 0.0);
  const auto add = [&](const char* name, double seconds) {
    table.rows.push_back({{name},
                          {fmt::format("{:.1f}", 1e3 * seconds)},
                          {fmt::format("{:.0f}%", 100 * seconds / total)},
                          {fmt::format("{:.3f}", 1e6 * seconds / steps.used)}});
  };
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage)
    add(kStageNames.at(stage), profile.seconds.at(stage));
  add("all", total);

  const auto add_count = [&](kernels::Work work, const char* what) {
    const kernels::WorkCount& count = profile.count(work);
    if (count.carried == 0) return;
    table.footnotes.push_back(
        {fmt::format("{}: {:.0f}, or {:.1f} a world-step; {:.0f}% of the lanes had one.", what,
                     count.used, count.used / steps.used, 100 * count.used / count.carried)});
  };
  table.footnotes.push_back({fmt::format("Lane occupancy: {:.0f}%, over {:.0f} world-steps.",
                                         100 * steps.used / steps.carried, steps.used)});
  add_count(kernels::Work::kRows, "Contact rows solved");
  add_count(kernels::Work::kFarPairs, "Far pairs skipped");
  table.footnotes.push_back(
      {"Times are summed over threads, and leave out metrics and the cost table.", Tone::kFaint});
  return table;
}

}  // namespace steel_sweep
