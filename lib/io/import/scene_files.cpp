#include "lib/io/import/scene_files.h"

#include <algorithm>

#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"
#include "lib/io/import/readers.h"
#include "lib/io/scene/read_controller.h"
#include "lib/io/scene/trajectory.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {

namespace fs = std::filesystem;

namespace {

// Calls visit(block, key) for a scene's `controller` and `trajectory`. The key names the file.
void for_each_task_file(Node& scene, const std::function<void(Node&, const char*)>& visit) {
  for (const auto& [name, key] : {std::pair{"controller", "python"}, {"trajectory", "file"}}) {
    if (Node* block = entry_of(scene, name)) visit(*block, key);
  }
}

void remove_key(Node& map, std::string_view key) {
  std::erase_if(map.items, [&](const Node& entry) { return entry.key == key; });
}

}  // namespace

std::vector<Node>& items_of(Node& map, const std::string& key) {
  Node* list = entry_of(map, key);
  if (list != nullptr && list->kind != Node::Kind::kEmpty) expect_list(*list, "a list");
  return (list != nullptr && list->is_list() ? *list : put(map, key, list_node({}))).items;
}

void record_input(const fs::path& file, const std::string& digest, std::vector<InputFile>& inputs) {
  const auto is_same = [&](const InputFile& input) {
    return input.sha256 == digest && tidied(input.path) == tidied(file);
  };
  if (std::ranges::none_of(inputs, is_same)) inputs.push_back({file.string(), digest});
}

void for_each_mesh(Node& scene, const std::function<void(Node&)>& visit) {
  for (Node& item : scene.items) {
    if (scene.is_map() && (item.key == "hull" || item.key == "mesh")) {
      visit(item);
    } else if (item.key == "bodies" || item.key == "shapes") {
      for_each_mesh(item, visit);
    }
  }
}

void pin_mesh(Node& mesh, const fs::path& folder, const ImportOptions& options,
              std::vector<InputFile>& inputs) {
  if (mesh.is_scalar()) {
    Node map = map_node({{"file", mesh}});
    place_all(map, mesh.place);
    map.key = mesh.key;
    mesh = std::move(map);
  }
  Node* file = entry_of(mesh, "file");
  if (file == nullptr) return;
  // A scene from a results file has its digests already. read_file_surface checks them.
  const bool is_pinned = mesh.find("sha256") != nullptr;
  if (std::error_code error; is_pinned && fs::is_regular_file(file->text, error)) return;
  file->text = find_mesh(read_text(*file), folder, options, file->place).string();
  const auto known = std::ranges::find(inputs, file->text, &InputFile::path);
  const std::string digest =
      known != inputs.end() ? known->sha256 : sha256_hex(read_file(file->text, file->place));
  record_input(file->text, digest, inputs);
  if (!is_pinned) place_all(put(mesh, "sha256", text_node(digest)), mesh.place);
}

void pin_task_files(Node& scene, const fs::path& folder, std::vector<InputFile>& inputs) {
  if (Node* block = entry_of(scene, "trajectory"); block != nullptr && block->is_scalar()) {
    const Node file = *block;
    place_all(put(scene, "trajectory", map_node({{"file", file}})), file.place);
  }
  for_each_task_file(scene, [&](Node& block, const char* key) {
    expect_keys(block, block.key == "controller" ? controller_keys() : trajectory_keys(),
                "a " + block.key);
    const std::string written =
        read_text(require(block, key, "name the file, relative to the scene"));
    Node& file = *entry_of(block, key);
    // A scene from a results file is pinned already.
    if (block.find("sha256") != nullptr) return;
    file.text = path_from(folder, written).string();
    const std::string digest = sha256_hex(read_file(file.text, file.place));
    record_input(file.text, digest, inputs);
    place_all(put(block, "sha256", text_node(digest)), block.place);
  });
  const Node* trajectory = scene.find("trajectory");
  if (trajectory == nullptr || scene.find("duration") != nullptr) return;
  const SourceLocation place = trajectory->place;
  if (const double end = trajectory_end(*trajectory); end > 0)
    place_all(put(scene, "duration", number_node(end)), place);
}

std::string fingerprint_of(Node scene) {
  for_each_task_file(scene, remove_key);
  // These follow from the rest, and results from before they existed must keep their ids.
  remove_key(scene, "loaded_from");
  if (Node* bodies = entry_of(scene, "bodies")) {
    for (Node& body : bodies->items) {
      const Node* mass = body.find("mass");
      const Node* stated = body.find("inertia_mass");
      if (mass != nullptr && stated != nullptr && mass->text == stated->text)
        body.items.erase(body.items.begin() + (stated - body.items.data()));
    }
  }
  for_each_mesh(scene, [](Node& mesh) {
    if (mesh.find("sha256") != nullptr) remove_key(mesh, "file");
  });
  return sha256_hex(to_text(scene));
}

Node seen_from(Node scene, const fs::path& folder) {
  for_each_task_file(scene, [&](Node& block, const char* key) {
    entry_of(block, key)->text = path_seen_from(folder, block.find(key)->text);
    remove_key(block, "sha256");
  });
  if (Node* record = entry_of(scene, "loaded_from")) {
    for (Node& input : items_of(*record, "inputs"))
      entry_of(input, "file")->text = path_seen_from(folder, input.find("file")->text);
    if (Node* roots = entry_of(*record, "package_path")) {
      for (Node& root : roots->items) root.text = path_seen_from(folder, root.text);
    }
  }
  for_each_mesh(scene, [&](Node& mesh) {
    Node* file = entry_of(mesh, "file");
    if (file == nullptr) return;
    file->text = path_seen_from(folder, file->text);
    remove_key(mesh, "sha256");
    if (mesh.items.size() > 1) return;
    Node plain = mesh.items[0];
    plain.key = mesh.key;
    mesh = std::move(plain);
  });
  return scene;
}

}  // namespace steel_sweep
