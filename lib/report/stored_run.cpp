#include "lib/report/stored_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/input/stored_json.h"

namespace steel_sweep {
namespace {

const Stored& pick_run(const Stored& runs, const std::string& wanted, const Place& place) {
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

// Results without `scenes` name only their input files, which must then be as they were.
Run plan_again(const Stored& results, const Stored& run, const Place& place,
               const Catalog& catalog) {
  const Stored& inputs = results.at("inputs");
  const Plan plan =
      make_plan(inputs.at(0).at("path").get<std::string>(), results.at("overrides"), catalog);
  for (std::size_t index = 0; index < plan.inputs.size(); ++index) {
    if (index < inputs.size() && inputs[index].at("sha256") == plan.inputs[index].sha256) continue;
    throw InputError(place, fmt::format("`{}` has changed since the run", plan.inputs[index].path),
                     "run the sweep again");
  }
  const auto same = std::ranges::find(plan.runs, run.at("label").get<std::string>(), &Run::label);
  if (same == plan.runs.end())
    throw InputError(place, "the sweep no longer has this run", "run the sweep again");
  return *same;
}

}  // namespace

Run load_run(const std::filesystem::path& results, const std::string& wanted,
             const Catalog& catalog) {
  return read_results_file(results, [&](const Stored& stored, const Place& place) {
    const Stored& run = pick_run(stored.at("runs"), wanted, place);
    if (!stored.contains("scenes")) return plan_again(stored, run, place, catalog);
    // JSON is YAML.
    const Stored sweep = {{"scene", stored["scenes"].at(run.at("scene_key").get<std::string>())},
                          {"set", run.at("settings")}};
    const std::string name = run.at("scene").get<std::string>() + ".yaml";
    return make_plan({name, "", parse_yaml(place.source->name, sweep.dump())}, {}, catalog)
        .runs.at(0);
  });
}

}  // namespace steel_sweep
