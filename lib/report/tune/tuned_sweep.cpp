// Writes tuned.yaml.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/report/tune/tune_report.h"

namespace steel_sweep {
namespace {

std::string yaml_value(const Value& value) {
  if (std::holds_alternative<std::vector<double>>(value)) return to_text(value);
  const auto* words = std::get_if<Names>(&value);
  if (words == nullptr && to_text(value).starts_with('{'))  // A map, such as a list of steps.
    return yaml_flow(read_command_line({"map=[" + to_text(value) + "]"}).set.at(0).items.at(0));
  if (words == nullptr) return yaml_scalar(to_text(value));
  Names parts;
  for (const std::string& word : *words) parts.push_back(yaml_scalar(word));
  return "[" + join(parts, ", ") + "]";
}

// A scene from a file is referenced by path and not copied, so that the user's edits still apply.
std::string scene_entry(const Sweep& sweep, const Node& scene,
                        const std::filesystem::path& folder) {
  const std::string& file = scene.place.source->name;
  if (file == sweep.inputs[0].path) return yaml_flow(seen_from(scene, folder));
  return yaml_scalar(path_seen_from(folder, file));
}

std::string variant_entry(const Sweep& sweep, const Run& run, const std::filesystem::path& folder) {
  const Layer& variant = sweep.variants[run.variant];
  std::string text = fmt::format("  - label: {}\n    scene: {}\n", yaml_scalar(run.label),
                                 scene_entry(sweep, variant.scene->root, folder));
  text += fmt::format("    options_for: {}\n", run.solver->name);
  Names keys = run.defaulted;
  keys.insert(keys.end(), run.assigned.begin(), run.assigned.end());
  if (!keys.empty()) text += "    set:\n";
  for (const std::string& key : keys)
    text +=
        fmt::format("      {}: {}\n", yaml_scalar(key),
                    contains(run.automatic, key) ? kAutomatic : yaml_value(run.settings.at(key)));
  if (variant.metrics) text += "    metrics: " + yaml_flow(*variant.metrics) + "\n";
  const std::vector<Node> randomized = randomized_in(sweep, variant);
  if (!randomized.empty()) text += "    randomize:\n";
  for (const Node& entry : randomized)
    text += fmt::format("      {}: {}\n", yaml_scalar(entry.key), yaml_flow(entry));
  if (!run.limits.empty()) text += "    limits:\n";
  for (const Limit& limit : run.limits) {
    Names bounds;
    if (limit.min) bounds.push_back("min: " + format_exact(*limit.min));
    if (limit.max) bounds.push_back("max: " + format_exact(*limit.max));
    text += fmt::format("      {}: {{{}}}\n", yaml_scalar(limit.metric), join(bounds, ", "));
  }
  return text;
}

// Prefixes relative paths with "../", for a copy of the file that lies one folder deeper.
void deepen_paths(Node& node, bool is_path) {
  if (node.key == "args") return;  // A controller's are relative to its own file.
  if (is_path && node.is_scalar() && std::filesystem::path(node.text).is_relative())
    node.text.insert(0, "../");
  for (Node& item : node.items)
    deepen_paths(item, node.is_list()
                           ? is_path
                           : contains({"scene", "file", "hull", "mesh", "package_path", "python"},
                                      item.key) &&
                                 (item.is_scalar() || item.key == "package_path"));
}

// Returns the first line of tuned.yaml, which names the tuned sweep, or "" if there is no file.
std::string heading_of_answer(const std::filesystem::path& folder) {
  std::ifstream answer(folder / "tuned.yaml");
  std::string heading;
  std::getline(answer, heading);
  return heading;
}

void copy_tuning(const std::filesystem::path& source, const std::string& subfolder) {
  Node sweep = load_yaml(source / "tuned.yaml", {}).root;
  const std::string unmoved = yaml_block(sweep);
  deepen_paths(sweep, false);
  const std::string moved = yaml_block(sweep);
  OutputFolder target(source / subfolder);
  target.staged("tuned.yaml")
      .write(moved == unmoved ? read_file(source / "tuned.yaml", {})
                              : heading_of_answer(source) + "\n" + moved);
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
  if (const Node options = import_options_node(sweep.import_options, folder);
      !options.items.empty())
    text += "import_options: " + yaml_flow(options) + "\n";
  if (!sweep.allowed.empty()) text += "allow: " + yaml_value(sweep.allowed) + "\n";
  if (sweep.top.metrics) text += "metrics: " + yaml_flow(*sweep.top.metrics) + "\n";
  text += "variants:\n";
  Names labels;
  for (const Run& run : winner.cases) {
    text += variant_entry(sweep, run, folder);
    labels.push_back(run.label);
  }
  for (const Run& run : winner.cases) {
    if (!run.reference || contains(labels, run.reference->label)) continue;
    Run reference = *run.reference;
    reference.limits.clear();
    text += variant_entry(sweep, reference, folder);
    labels.push_back(reference.label);
  }
  return text;
}

}  // namespace steel_sweep
