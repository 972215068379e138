// Writes tuned.yaml.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/report/tables/tables.h"
#include "lib/report/tune/tune_report.h"
#include "lib/report/written_sweep.h"

namespace steel_sweep {
namespace {

std::string variant_entry(const Sweep& sweep, const Run& run, const std::filesystem::path& folder) {
  const Layer& variant = sweep.variants[run.variant];
  std::string text = fmt::format("  - label: {}\n    scene: {}\n", yaml_scalar(run.label),
                                 scene_entry(sweep, variant.scene->root, folder));
  text += fmt::format("    options_for: {}\n", run.solver->name);
  Names keys = run.defaulted;
  keys.insert(keys.end(), run.assigned.begin(), run.assigned.end());
  if (!keys.empty()) text += "    set:\n";
  for (const std::string& key : keys) text += "      " + setting_entry(run, key) + "\n";
  if (variant.metrics) text += "    metrics: " + yaml_flow(*variant.metrics) + "\n";
  const std::vector<Node> randomized = randomized_in(sweep, variant);
  if (!randomized.empty()) text += "    randomize:\n";
  for (const Node& entry : randomized)
    text += fmt::format("      {}: {}\n", yaml_scalar(entry.key), yaml_flow(entry));
  if (!run.limits.empty()) text += "    limits:\n";
  for (const Limit& limit : run.limits) {
    Names bounds;
    if (const std::optional<Closeness>& near = limit.closeness) {
      bounds = {"within: " + describe_distance(*near),
                "of: " + yaml_scalar(near->run ? near->run->label : "converged")};
    } else {
      if (limit.min) bounds.push_back("min: " + format_exact(*limit.min));
      if (limit.max) bounds.push_back("max: " + format_exact(*limit.max));
    }
    text += fmt::format("      {}: {{{}}}\n", yaml_scalar(limit.metric), join(bounds, ", "));
  }
  return text;
}

// Returns the first line of tuned.yaml, which names the tuned sweep, or "" if there is no file.
std::string heading_of_answer(const std::filesystem::path& folder) {
  std::ifstream answer(folder / "tuned.yaml");
  std::string heading;
  std::getline(answer, heading);
  return heading;
}

void copy_tuning(const std::filesystem::path& source, const std::string& subfolder) {
  OutputFolder target(source / subfolder);
  target.staged("tuned.yaml").write(one_folder_deeper(source / "tuned.yaml"));
  target.replace_with_copies(source, {"tune.md", "tune.json", "apply.py"});
}

}  // namespace

void keep_previous_tuning(const OutputFolder& folder) {
  const std::string present = heading_of_answer(folder.path());
  if (present.empty()) return;
  const std::filesystem::path previous = folder.path() / kPreviousFolder;
  if (const std::string earlier = heading_of_answer(previous);
      !earlier.empty() && earlier != present)
    copy_tuning(previous, "tuned-" + sha256_hex(earlier).substr(0, 6));
  copy_tuning(folder.path(), kPreviousFolder);
}

std::string tuned_sweep(const SearchSpace& space, const Candidate& winner,
                        const std::filesystem::path& folder) {
  const Sweep& sweep = space.sweep();
  std::string text =
      fmt::format("# {} tune` for {}.\n", kWrittenByUs, yaml_scalar(space.written().name));
  text += shared_sweep_keys(sweep, folder);
  if (sweep.top.metrics) text += "metrics: " + yaml_flow(*sweep.top.metrics) + "\n";
  text += "variants:\n";
  Names labels;
  for (const Run& run : winner.cases) {
    text += variant_entry(sweep, run, folder);
    labels.push_back(run.label);
  }
  std::vector<std::shared_ptr<const Run>> references;
  for (const Run& run : winner.cases) {
    references.push_back(run.reference);
    for (const Limit& limit : run.limits)
      references.push_back(limit.closeness ? limit.closeness->run : nullptr);
  }
  for (const std::shared_ptr<const Run>& named : references) {
    if (!named || contains(labels, named->label)) continue;
    Run reference = *named;
    reference.limits.clear();
    text += variant_entry(sweep, reference, folder);
    labels.push_back(reference.label);
  }
  return text;
}

}  // namespace steel_sweep
