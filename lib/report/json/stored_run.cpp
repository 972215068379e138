#include "lib/report/json/stored_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/io/files/stored_json.h"
#include "lib/report/json/json_tree.h"

namespace steel_sweep {
namespace {

// Returns the index of the run that `wanted` names.
std::size_t pick_run(const Stored& runs, const std::string& wanted, const SourceLocation& place) {
  std::vector<std::size_t> found;
  Names listing;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const RunRecord run = record_in(runs.at(index));
    if (run.id == wanted || run.label == wanted) return index;
    if (run.id.starts_with(wanted)) found.push_back(index);
    if (listing.size() < 8) listing.push_back(fmt::format("{} ({})", run.id, run.label));
  }
  if (found.size() == 1) return found[0];
  if (listing.size() < runs.size()) listing.emplace_back("and more in results.csv");
  const char* cause =
      found.empty() ? "no run has the id or label `{}`" : "several ids start with `{}`";
  throw InputError(
      place, wanted.empty() ? "it holds several runs" : fmt::format(fmt::runtime(cause), wanted),
      "choose one with --run: " + join(listing, ", "));
}

// Results that predate `control_hz` and `sample_hz` used `fps` for both rates. Their metrics are
// dropped, because they may have windows that are now refused.
void migrate_rates(Stored& sweep) {
  Stored& settings = sweep["set"];
  if (settings.contains("control_hz")) return;
  const Stored fps = settings.at("fps");
  settings["control_hz"] = settings["sample_hz"] = fps;
  sweep["scene"].erase("metrics");
}

}  // namespace

Run load_run(const std::filesystem::path& results, const std::string& wanted,
             const Catalog& catalog) {
  return read_results_file(results, [&](const Stored& stored, const SourceLocation& place) {
    const RunRecord run =
        record_in(stored.at("runs").at(pick_run(stored.at("runs"), wanted, place)));
    // JSON is valid YAML, so the stored run can be read as a sweep file.
    Stored sweep = {{"scene", stored.at("scenes").at(run.scene_key)},
                    {"set", to_json(run)["settings"]}};
    migrate_rates(sweep);
    const std::string name = run.scene + ".yaml";
    return make_plan({name, "", parse_yaml(place.source->name, sweep.dump())}, {}, catalog)
        .runs.at(0);
  });
}

}  // namespace steel_sweep
