#include "lib/io/import/loaded_from.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "lib/io/files/digest.h"
#include "lib/io/files/files.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

constexpr const char* kRecordRemedy = "`loaded_from` is not for editing; remove it";

std::string text_in(const Node& record, const char* key) {
  return record.find(key) != nullptr ? record.find(key)->text : "";
}

std::size_t length_of(const Node& map, const std::string& key) {
  return map.find(key) != nullptr ? map.find(key)->items.size() : 0;
}

// Returns where the file's items start in one of the scene's lists, and how many they are.
std::pair<std::size_t, std::size_t> range_of(const Node& record, const std::string& key) {
  const Node* range = require(record, "parts", kRecordRemedy).find(key);
  if (range == nullptr) return {};
  const std::vector<double> numbers = read_numbers(*range, 2, "[first, count]", {}, {0, 1e9});
  return {static_cast<std::size_t>(numbers[0]), static_cast<std::size_t>(numbers[1])};
}

Node parts_from_file(const Node& scene, const Node& record) {
  Node parts = require(record, "keys", kRecordRemedy);
  expect_map(parts, "keys of a scene");
  for (const std::string& key : imported_lists()) {
    const auto [first, count] = range_of(record, key);
    if (count == 0 || first + count > length_of(scene, key)) continue;
    const auto items = std::span(scene.find(key)->items).subspan(first, count);
    put(parts, key, list_node({items.begin(), items.end()}));
  }
  place_all(parts, record.place);
  return parts;
}

// Returns the first file that is not as it was, or "". Makes each path valid from the current
// folder.
std::string first_changed_file(Node& record, const std::filesystem::path& folder,
                               std::vector<InputFile>& inputs) {
  for (Node& input : entry_of(record, "inputs")->items) {
    const std::string digest = require(input, "sha256", kRecordRemedy).text;
    const std::filesystem::path file =
        path_from(folder, read_text(require(input, "file", kRecordRemedy)));
    entry_of(input, "file")->text = file.string();
    if (std::error_code error;
        !is_regular_file(file, error) || sha256_hex(read_file(file, input.place)) != digest)
      return file.string();
    record_input(file, digest, inputs);
  }
  return "";
}

}  // namespace

const Names& imported_lists() {
  static const Names keys = {"bodies", "loops", "pairs", "tendons", "actuators", "dropped"};
  return keys;
}

Node loaded_from_node(const Node& scene, const Node& model, const LoadRequest& request,
                      const std::string& prefix, const std::vector<InputFile>& inputs) {
  Node record = import_options_node(request.options, "");
  put(record, "reader", text_node(reader_names().at(static_cast<std::size_t>(request.reader))));
  put(record, "loader", text_node(request.loader));
  if (!request.arguments.items.empty()) put(record, "options", request.arguments);
  if (!request.self_collides) put(record, "self_collision", text_node("false"));
  if (!prefix.empty()) put(record, "prefix", text_node(prefix));
  for (const char* key : {"whole_under", "newton_version"}) {
    if (model.find(key) != nullptr) put(record, key, *model.find(key));
  }
  std::vector<Node> files;
  for (const InputFile& input : inputs)
    files.push_back(
        map_node({{"file", text_node(input.path)}, {"sha256", text_node(input.sha256)}}));
  put(record, "inputs", list_node(std::move(files)));
  Node parts = map_node();
  for (const std::string& key : imported_lists()) {
    const std::size_t first = key == "bodies" ? 0 : length_of(scene, key);
    if (const std::size_t count = length_of(model, key); count > 0)
      put(parts, key,
          list_node({text_node(std::to_string(first)), text_node(std::to_string(count))}));
  }
  put(record, "parts", std::move(parts));
  Node& keys = put(record, "keys", map_node());
  for (const char* key : {"gravity", "ground", "friction_combine"}) {
    if (model.find(key) != nullptr) put(keys, key, *model.find(key));
  }
  return record;
}

void seal_loaded_from(Node& scene, const std::filesystem::path& folder,
                      std::vector<InputFile>& inputs) {
  Node* record = entry_of(scene, "loaded_from");
  if (record == nullptr) return;
  if (require(*record, "inputs", kRecordRemedy).items.empty())
    throw InputError(record->place, "`inputs` is empty", kRecordRemedy);
  const std::string digest = fingerprint_of(parts_from_file(scene, *record)).substr(0, 16);
  if (record->find("digest") == nullptr)
    return place_all(put(*record, "digest", text_node(digest)), record->place);

  if (Node* roots = entry_of(*record, "package_path")) {
    for (Node& root : roots->items) root.text = path_from(folder, root.text).string();
  }
  const std::string changed = first_changed_file(*record, folder, inputs);
  if (changed.empty() && text_in(*record, "digest") == digest) return;
  const SourceLocation place = record->place;
  std::erase_if(scene.items, [](const Node& entry) { return entry.key == "loaded_from"; });
  items_of(scene, "notes")
      .push_back(text_node(
          fmt::format("{}, so Newton and MuJoCo build the model from this scene, and not from the "
                      "file that it came from",
                      changed.empty() ? "the model's parts have been edited"
                                      : fmt::format("`{}` is missing or has changed", changed))));
  place_all(scene, place);
}

std::optional<LoadedFrom> read_loaded_from(const Node& scene) {
  const Node* record = scene.find("loaded_from");
  if (record == nullptr) return std::nullopt;
  LoadedFrom loaded = {{},
                       text_in(*record, "prefix"),
                       text_in(*record, "whole_under"),
                       text_in(*record, "newton_version"),
                       parts_from_file(scene, *record)};
  LoadRequest& request = loaded.request;
  request.file = text_in(record->find("inputs")->items.at(0), "file");
  const std::string reader = read_choice(require(*record, "reader", kRecordRemedy), reader_names());
  request.reader =
      static_cast<Reader>(std::ranges::find(reader_names(), reader) - reader_names().begin());
  request.loader = read_choice(require(*record, "loader", kRecordRemedy),
                               {"add_urdf", "add_mjcf", "add_usd", kSavedBuilder});
  read_import_options(*record, "", request.options);
  request.self_collides = record->find("self_collision") == nullptr;
  if (const Node* arguments = record->find("options")) request.arguments = *arguments;
  if (const Node* params = scene.find("params")) put(loaded.scene, "params", *params);
  std::tie(loaded.first_dropped, loaded.dropped_count) = range_of(*record, "dropped");
  return loaded;
}

}  // namespace steel_sweep
