// The worlds of randomised runs that failed, or that ran alone, with their draws.
#include <fmt/core.h>

#include "lib/report/run_record.h"
#include "lib/report/tables/tables.h"

namespace steel_sweep {
namespace {

std::string describe_draws(const Draws& draws, std::size_t most) {
  Names parts;
  for (const auto& [name, value] : draws) {
    if (parts.size() < most) parts.push_back(fmt::format("{}={}", name, format_rounded(value)));
  }
  if (draws.size() > most) parts.push_back(fmt::format("and {} more", draws.size() - most));
  return parts.empty() ? "none" : join(parts, " ");
}

}  // namespace

Table world_table(const Plan& plan, const Results& results) {
  constexpr std::size_t kMaxWorlds = 12;
  constexpr std::size_t kMaxOfARun = 3;
  constexpr std::size_t kMaxDraws = 6;
  Table table = {"Worlds", {{"run"}, {"world", true}, {"verdict"}, {"draws"}}, {}, {}};
  for (std::size_t index = 0; index < plan.runs.size() && table.rows.size() < kMaxWorlds; ++index) {
    const Run& run = plan.runs[index];
    const std::optional<WorldTally>& tally = results.runs[index].tally;
    if (!tally || results.runs[index].diagnosis.status == Status::kError) continue;
    for (const auto& [world, reason, draws] : worlds_record_of(run, *tally, kMaxOfARun).listed) {
      table.rows.push_back(
          {{run.label},
           {std::to_string(world)},
           reason.empty() ? Cell{"pass", Tone::kGood} : Cell{"FAIL: " + reason, Tone::kBad},
           {describe_draws(draws, run.worlds == 1 ? draws.size() : kMaxDraws)}});
      if (run.worlds > 1 && table.footnotes.empty())
        table.footnotes.push_back({fmt::format(
            "To run and replay one alone, with all its draws, add: --only {} --world {}", run.id,
            world)});
    }
  }
  return table;
}

}  // namespace steel_sweep
