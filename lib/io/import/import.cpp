#include "lib/io/import/import.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "lib/io/files/digest.h"
#include "lib/io/files/encoding.h"
#include "lib/io/files/output_folder.h"
#include "lib/io/import/loaded_from.h"
#include "lib/io/import/readers.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

// A reader may have added to a name, so the source is searched for it only up to its first bad
// byte.
void expect_utf8_names(const Node& node, const std::shared_ptr<const Source>& source) {
  if (const std::size_t bad = find_invalid_utf8(node.text);
      node.key == "name" && bad != std::string::npos) {
    const std::size_t found = source->text.find(node.text.substr(0, bad + 1));
    expect_utf8(node.text, found == std::string::npos ? SourceLocation{source}
                                                      : place_at(source, found + bad));
  }
  for (const Node& item : node.items) expect_utf8_names(item, source);
}

namespace fs = std::filesystem;

std::string text_at(const Node& map, std::string_view key, const std::string& absent = "") {
  return map.find(key) != nullptr ? map.find(key)->text : absent;
}

// Groups links that are welded together into rigid parts, each named after its first link. Parents
// must come before their children in `bodies`.
class Parts {
 public:
  explicit Parts(const std::vector<Node>& bodies) {
    for (const Node& body : bodies) {
      const std::string name = text_at(body, "name");
      const Node* joint = body.find("joint");
      const std::string parent = joint != nullptr ? text_at(*joint, "parent") : "";
      const bool is_welded =
          joint != nullptr && text_at(*joint, "type") == "fixed" && part_.contains(parent);
      part_[name] = is_welded ? part_[parent] : name;
      root_[name] = root_.contains(parent) ? root_[parent] : name;
      // A carrier link only holds one of a body's several joints, so the parts on either side of it
      // still count as neighbours.
      const bool is_bare = carriers_.contains(parent);
      if (!is_welded && part_.contains(parent))
        above_[name] = is_bare ? above_[parent] : part_[parent];
      if (body.find("carrier") != nullptr) carriers_.insert(name);
    }
  }

  bool are_neighbours(const std::string& first, const std::string& second) const {
    return hangs_from(first, part_.at(second)) || hangs_from(second, part_.at(first));
  }
  const std::string& root_of(const std::string& name) const { return root_.at(name); }

 private:
  bool hangs_from(const std::string& link, const std::string& part) const {
    const auto above = above_.find(part_.at(link));
    return above != above_.end() && above->second == part;
  }

  std::map<std::string, std::string> part_, above_, root_;
  std::set<std::string> carriers_;
};

// Fills in `no_collide`. As in MuJoCo, a rigid part does not collide with its parent part, which
// includes every link that is welded to either.
void keep_apart(std::vector<Node>& bodies, bool self_collides, bool filters_parents) {
  const Parts parts(bodies);
  const auto is_solid_link = [](const Node& body) {
    return body.find("shapes") != nullptr && body.find("type") == nullptr;
  };
  std::map<std::string, std::vector<std::string>> articulations;
  for (Node& body : bodies) {
    std::erase_if(body.items, [](const Node& entry) { return entry.key == "carrier"; });
    if (!is_solid_link(body)) continue;
    const std::string name = text_at(body, "name");
    const std::string parent =
        body.find("joint") != nullptr ? text_at(*body.find("joint"), "parent") : "";
    for (const std::string& other : articulations[parts.root_of(name)]) {
      if (filters_parents ? other != parent && (!self_collides || parts.are_neighbours(name, other))
                          : !self_collides)
        items_of(body, "no_collide").push_back(text_node(other));
    }
    articulations[parts.root_of(name)].push_back(name);
  }
}

std::string prefixed(const std::string& name, const std::string& prefix) {
  return prefix + name + (contains({"world", "ground"}, prefix + name) ? "_link" : "");
}

// A pair's `ground` is the scene's, and keeps its name.
void rename_all(Node& node, const std::string& prefix) {
  const auto rename = [&](std::string& name) { name = prefixed(name, prefix); };
  const bool is_end = contains({"shapes", "bodies"}, node.key) && node.text != "ground";
  if (node.is_scalar() &&
      (is_end || node.key.empty() ||
       contains({"name", "parent", "body", "side_body", "joint", "tendon", "no_collide"},
                node.key)))
    rename(node.text);
  for (Node& item : node.items) {
    node.key == "joints" ? rename(item.key) : rename_all(item, prefix);
  }
}

// Gives a model that a reader returned its final names, notes and exclusions.
void finish_model(Node& model, const LoadRequest& request, const std::string& shown_as,
                  const std::string& prefix) {
  for (const char* key : {"notes", "dropped"}) {
    for (Node& note : items_of(model, key)) note.text = fmt::format("{}: {}", shown_as, note.text);
  }
  keep_apart(items_of(model, "bodies"), request.self_collides || request.reader == Reader::kNewton,
             model.find("collides_with_parents") == nullptr);
  for (Node& body : items_of(model, "bodies")) {
    if (body.find("inertia") != nullptr) put(body, "inertia_mass", Node(*body.find("mass")));
  }
  for (const char* key : {"joint_order", "body_order"}) {
    for (Node& name : items_of(model, key)) name.text = prefixed(name.text, prefix);
  }
  for (const std::string& key : imported_lists()) {
    for (Node& item : items_of(model, key)) {
      if (item.is_map()) rename_all(item, prefix);
    }
  }
}

std::string prefix_of(const Node& entry) {
  return entry.find("prefix") != nullptr ? read_text(*entry.find("prefix")) : "";
}

LoadRequest request_for(const Node& entry, const fs::path& folder, const ImportOptions& options) {
  LoadRequest request;
  request.file =
      path_from(folder, read_text(require(entry, "file", "name a URDF, MJCF or USD file")));
  request.options = options;
  read_import_options(entry, folder, request.options);
  if (const Node* collides = entry.find("self_collision"))
    request.self_collides = read_boolean(*collides);
  if (const Node* arguments = entry.find("options")) {
    expect_map(*arguments, "arguments of Newton's loader");
    request.arguments = *arguments;
  }
  return request;
}

// `inputs` gets the model's file first, and then the files that it names.
Node read_model(const Node& entry, LoadRequest& request, const Importer& importer,
                std::vector<InputFile>& inputs) {
  const std::string bytes = read_file(request.file, entry.find("file")->place);
  record_input(request.file, sha256_hex(bytes), inputs);
  const std::shared_ptr<const Source> source = identify_format(bytes, request);
  if (request.reader != Reader::kMujoco && !request.options.keyframe.empty())
    throw InputError({source},
                     request.loader == "add_mjcf" ? "Newton's loader reads no keyframes"
                                                  : "only an MJCF has keyframes",
                     "set the joints' `q` under the scene's `joints`");
  if (request.reader != Reader::kUrdfdom && !importer.read_with_engine)
    throw RunError(fmt::format("`{}` is read by MuJoCo or Newton, and no engines are given",
                               request.file.string()));
  Node model = request.reader == Reader::kUrdfdom
                   ? read_urdf(request.file, source, request.options)
                   : read_engine_scene(importer.read_with_engine(request), source, request.options);
  for (const Node& input : items_of(model, "inputs"))
    record_input(path_from(request.file.parent_path(), text_at(input, "file")),
                 text_at(input, "sha256"), inputs);
  expect_utf8_names(model, source);
  finish_model(model, request, request.file.filename().string(), prefix_of(entry));
  place_all(model, {source});
  return model;
}

// Adds a model to the scene. The import's pose is copied unevaluated to each root body's `frame`,
// so that it can use params.
void add_model(Node& scene, const Node& entry, Node model, std::vector<Node>& bodies) {
  Node frame = entry;
  std::erase_if(frame.items, [](const Node& field) {
    return !contains({"position", "rpy", "quat"}, field.key);
  });
  for (Node& body : items_of(model, "bodies")) {
    const Node* joint = body.find("joint");
    if (!frame.items.empty() && (joint == nullptr || joint->find("parent") == nullptr))
      put(body, "frame", frame);
    bodies.push_back(std::move(body));
  }
  for (const char* key : {"loops", "notes", "dropped", "pairs", "tendons", "actuators",
                          "joint_order", "body_order"}) {
    for (Node& item : items_of(model, key)) items_of(scene, key).push_back(std::move(item));
  }
  for (const char* key : {"gravity", "ground", "friction_combine", "solver_defaults"}) {
    if (model.find(key) != nullptr && scene.find(key) == nullptr) put(scene, key, *model.find(key));
  }
}

}  // namespace

// Roll is computed last, from the rotation that yaw and pitch leave, so the angles are right even
// at a pitch of 90°.
void put_pose(Node& map, const Transform& pose, const std::string& position_key,
              const std::string& rpy_key) {
  const Vector x = pose.rotation * Vector{1, 0, 0};
  const double level = length({x.x, x.y, 0});
  const double yaw = level > 1e-9 ? portable::atan2(x.y, x.x) : 0;
  const double pitch = portable::atan2(-x.z, level);
  const Vector y =
      inverse(from_roll_pitch_yaw({0, pitch, yaw})) * (pose.rotation * Vector{0, 1, 0});
  const Vector angles = {portable::atan2(y.z, y.y), pitch, yaw};
  if (length(pose.position) > 1e-12) put(map, position_key, vector_node(pose.position));
  if (length(angles) <= 1e-12) return;
  // Whole degrees read better, and lose no digits.
  for (Node& angle : put(map, rpy_key, vector_node(angles)).items) {
    const double degrees = std::stod(angle.text) * 180 / portable::kPi;
    if (std::abs(degrees) > 0.5 && std::abs(degrees - std::round(degrees)) < 1e-7)
      angle.text = fmt::format("{:.0f}*deg", degrees);
  }
}

const Names& import_keys() {
  static const Names keys = {"file",     "position",     "rpy",     "quat",
                             "floating", "keyframe",     "prefix",  "self_collision",
                             "repair",   "package_path", "options", "rebuild"};
  return keys;
}

Document scene_importing(const fs::path& file, const SourceLocation& named_at) {
  Node root = map_node(
      {{"import", list_node({map_node({{"file", text_node(file.filename().string())}})})}});
  place_all(root, place_named(file.string()));
  return {file, sha256_hex(read_file(file, named_at)), root};
}

void resolve_files(Node& scene, const fs::path& folder, const Importer& importer,
                   std::vector<InputFile>& inputs) {
  for_each_mesh(scene, [&](Node& mesh) { pin_mesh(mesh, folder, importer.options, inputs); });
  pin_task_files(scene, folder, inputs);
  seal_loaded_from(scene, folder, inputs);
  if (scene.find("import") == nullptr) return;
  std::erase_if(scene.items, [](const Node& entry) { return entry.key == "loaded_from"; });
  const Node imports = *scene.find("import");
  std::erase_if(scene.items, [](const Node& entry) { return entry.key == "import"; });
  std::vector<Node> bodies;
  for (const Node* item : one_or_many(imports)) {
    Node entry = item->is_scalar() ? map_node({{"file", *item}}) : *item;
    place_all(entry, item->place);
    expect_keys(entry, import_keys(), "an import");
    LoadRequest request = request_for(entry, folder, importer.options);
    std::vector<InputFile> own_inputs;
    Node model = read_model(entry, request, importer, own_inputs);
    for (const InputFile& input : own_inputs) record_input(input.path, input.sha256, inputs);
    const bool is_rebuilt =
        entry.find("rebuild") != nullptr && read_boolean(*entry.find("rebuild"));
    if (bodies.empty() && !is_rebuilt)
      put(scene, "loaded_from",
          loaded_from_node(scene, model, request, prefix_of(entry), own_inputs));
    for (Node& body : items_of(model, "bodies"))
      for_each_mesh(body, [&](Node& mesh) { pin_mesh(mesh, "", importer.options, inputs); });
    add_model(scene, entry, std::move(model), bodies);
  }
  std::vector<Node>& scene_bodies = items_of(scene, "bodies");
  scene_bodies.insert(scene_bodies.begin(), bodies.begin(), bodies.end());
  put(scene, "bodies", *scene.find("bodies"));  // `put` gives the new items the list's key.
  place_all(scene, imports.place);
  seal_loaded_from(scene, folder, inputs);
}

CapturedScene captured_scene(std::string_view json, const InputFile& builder,
                             const fs::path& script) {
  const LoadRequest request = {builder.path, Reader::kNewton, kSavedBuilder, {}};
  Node model = read_engine_scene(json, place_named(script.string()).source, {});
  finish_model(model, request, script.filename().string(), "");
  CapturedScene captured = {map_node(), {}, {}};
  for (const Node& note : items_of(model, "notes")) captured.notes.push_back(note.text);
  for (const Node& line : items_of(model, "dropped")) captured.dropped.push_back(line.text);
  const Node record = loaded_from_node(captured.scene, model, request, "", {builder});
  std::vector<Node> bodies;
  add_model(captured.scene, map_node(), std::move(model), bodies);
  put(captured.scene, "bodies", list_node(std::move(bodies)));
  put(captured.scene, "loaded_from", record);
  std::vector<InputFile> inputs;
  seal_loaded_from(captured.scene, "", inputs);
  return captured;
}

ImportedScene imported_scene(const fs::path& model, const fs::path& folder,
                             const Importer& importer) {
  Node scene = scene_importing(model).root;
  std::vector<InputFile> inputs;
  resolve_files(scene, model.parent_path(), importer, inputs);
  // The scene is for editing, so it is a model of its own.
  std::erase_if(scene.items, [](const Node& entry) { return entry.key == "loaded_from"; });
  Names notes;
  for (const char* key : {"notes", "dropped"}) {
    if (const Node* list = scene.find(key)) {
      for (const Node& note : list->items) notes.push_back(note.text);
    }
  }
  return {fmt::format("# {} import` from {}.\n{}", kWrittenByUs,
                      yaml_scalar(model.filename().string()), yaml_block(seen_from(scene, folder))),
          notes};
}

}  // namespace steel_sweep
