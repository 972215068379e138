// Takes the scene that the worker made of a file. See mjcf_import.py and newton_import.py there.
#include "lib/io/files/stored_json.h"
#include "lib/io/import/readers.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

Node node_of(const Stored& json, const std::shared_ptr<const Source>& source);

// For an object whose keys are names, and so have no meaning to node_of.
Node map_of(const Stored& json, const std::shared_ptr<const Source>& source) {
  Node map = map_node();
  for (const auto& entry : json.items()) put(map, entry.key(), node_of(entry.value(), source));
  return map;
}

// Converts JSON to a Node. An object's `line` becomes its source location, and a key that ends in
// `quat` becomes the same rotation as `rpy`.
Node node_of(const Stored& json, const std::shared_ptr<const Source>& source) {
  if (json.is_number()) return number_node(json.get<double>());
  if (!json.is_structured())
    return text_node(json.is_string() ? json.get<std::string>() : json.dump());
  Node node = json.is_array() ? list_node({}) : map_node();
  for (const auto& entry : json.items()) {
    const Stored& value = entry.value();
    if (json.is_array()) {
      node.items.push_back(node_of(value, source));
    } else if (entry.key() == "joints" || entry.key() == "solver_defaults") {
      put(node, entry.key(), map_of(value, source));
    } else if (entry.key() == "line") {
      node.place = {source, static_cast<int>(whole_number(value)), 1};
    } else if (entry.key().ends_with("quat")) {
      put_pose(node, {{}, {{value.at(0), value.at(1), value.at(2)}, value.at(3)}}, "",
               entry.key().substr(0, entry.key().size() - 4) + "rpy");
    } else {
      put(node, entry.key(), node_of(value, source));
    }
  }
  return node;
}

}  // namespace

Node read_engine_scene(std::string_view json, const std::shared_ptr<const Source>& source,
                       const ImportOptions& options) {
  const char* remedy = "the engine's own loader reads the file, so correct it as that says";
  return read_stored(json, {source}, remedy, [&](const Stored& scene) {
    if (!scene.contains("refusal")) return node_of(scene, source);
    const std::string cause = scene["refusal"];
    const bool is_of_inertia = cause.find("inertia") != std::string::npos && !options.repair;
    throw InputError(
        {source, static_cast<int>(whole_number(scene.value("line", Stored(0)))), 1}, cause,
        scene.value("remedy", is_of_inertia ? "correct the inertia, or pass --repair" : remedy));
  });
}

}  // namespace steel_sweep
