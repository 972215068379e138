#include "lib/report/json/stored_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/io/files/stored_json.h"

namespace steel_sweep {
namespace {

const Stored& pick_run(const Stored& runs, const std::string& wanted, const SourceLocation& place) {
  std::vector<const Stored*> found;
  Names listing;
  for (const Stored& run : runs) {
    const std::string id = run.at("id");
    if (id == wanted || run.at("label") == wanted) return run;
    if (id.starts_with(wanted)) found.push_back(&run);
    if (listing.size() < 8)
      listing.push_back(fmt::format("{} ({})", id, run.at("label").get<std::string>()));
  }
  if (found.size() == 1) return *found[0];
  if (listing.size() < runs.size()) listing.emplace_back("and more in results.csv");
  const char* cause =
      found.empty() ? "no run has the id or label `{}`" : "several ids start with `{}`";
  throw InputError(
      place, wanted.empty() ? "it holds several runs" : fmt::format(fmt::runtime(cause), wanted),
      "choose one with --run: " + join(listing, ", "));
}

// Results from before `control_hz` and `sample_hz` took both at `fps`, and their metrics may have
// windows that are now refused.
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
    const Stored& run = pick_run(stored.at("runs"), wanted, place);
    // JSON is YAML.
    Stored sweep = {{"scene", stored.at("scenes").at(run.at("scene_key").get<std::string>())},
                    {"set", run.at("settings")}};
    migrate_rates(sweep);
    const std::string name = run.at("scene").get<std::string>() + ".yaml";
    return make_plan({name, "", parse_yaml(place.source->name, sweep.dump())}, {}, catalog)
        .runs.at(0);
  });
}

}  // namespace steel_sweep
