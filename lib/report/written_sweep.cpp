#include "lib/report/written_sweep.h"

#include <fmt/core.h>

#include "lib/io/files/files.h"
#include "lib/io/import/scene_files.h"
#include "lib/io/yaml/write_yaml.h"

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

}  // namespace

std::string shared_sweep_keys(const Sweep& sweep, const std::filesystem::path& folder) {
  std::string text;
  if (const Node options = import_options_node(sweep.import_options, folder);
      !options.items.empty())
    text += "import_options: " + yaml_flow(options) + "\n";
  if (!sweep.allowed.empty()) text += "allow: " + yaml_value(sweep.allowed) + "\n";
  return text;
}

std::string scene_entry(const Sweep& sweep, const Node& scene,
                        const std::filesystem::path& folder) {
  const std::string& file = scene.place.source->name;
  if (file == sweep.inputs[0].path) return yaml_flow(seen_from(scene, folder));
  return yaml_scalar(path_seen_from(folder, file));
}

std::string setting_entry(const Run& run, const std::string& key) {
  return fmt::format("{}: {}", yaml_scalar(key),
                     contains(run.automatic, key) ? kAutomatic : yaml_value(run.settings.at(key)));
}

std::string one_folder_deeper(const std::filesystem::path& file) {
  std::string text = read_file(file, {});
  Node sweep = load_yaml(file, {}).root;
  const std::string unmoved = yaml_block(sweep);
  deepen_paths(sweep, false);
  const std::string moved = yaml_block(sweep);
  return moved == unmoved ? text : text.substr(0, text.find('\n') + 1) + moved;
}

}  // namespace steel_sweep
