// ImportOptions as flags and as YAML.
#include "lib/io/files/files.h"
#include "lib/io/import/import.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {

Names flags_of(const ImportOptions& options) {
  Names flags;
  if (options.floating == true) flags.emplace_back("--floating");
  if (!options.keyframe.empty()) flags.push_back("--keyframe=" + options.keyframe);
  if (options.repair) flags.emplace_back("--repair");
  for (const std::string& root : options.search_roots) flags.push_back("--package-path=" + root);
  return flags;
}

const Names& import_option_keys() {
  static const Names keys = {"floating", "keyframe", "repair", "package_path"};
  return keys;
}

void read_import_options(const Node& map, const std::filesystem::path& folder,
                         ImportOptions& options) {
  if (const Node* floating = map.find("floating")) options.floating = read_boolean(*floating);
  if (const Node* repair = map.find("repair"))
    options.repair = options.repair || read_boolean(*repair);
  if (const Node* keyframe = map.find("keyframe")) options.keyframe = read_text(*keyframe);
  if (const Node* roots = map.find("package_path")) {
    for (const Node* root : one_or_many(*roots))
      options.search_roots.push_back((folder / read_text(*root)).string());
  }
}

Node import_options_node(const ImportOptions& options, const std::filesystem::path& folder) {
  Node map = map_node();
  if (options.floating) put(map, "floating", text_node(*options.floating ? "true" : "false"));
  if (!options.keyframe.empty()) put(map, "keyframe", text_node(options.keyframe));
  if (options.repair) put(map, "repair", text_node("true"));
  Node roots = list_node({});
  for (const std::string& root : options.search_roots)
    roots.items.push_back(text_node(path_seen_from(folder, root)));
  if (!roots.items.empty()) put(map, "package_path", roots);
  return map;
}

void add_import_options(ImportOptions& options, const ImportOptions& others) {
  if (!options.floating) options.floating = others.floating;
  if (options.keyframe.empty()) options.keyframe = others.keyframe;
  options.repair = options.repair || others.repair;
  for (const std::string& root : others.search_roots) {
    if (!contains(options.search_roots, root)) options.search_roots.push_back(root);
  }
}

}  // namespace steel_sweep
