// Turns URDF, MJCF and USD models into the keys of a scene, so that no later stage knows of them.
#pragma once

#include <functional>
#include <optional>

#include "kernels/precise/geometry.h"
#include "lib/base/text.h"
#include "lib/io/import/scene_files.h"
#include "lib/io/yaml/yaml.h"

namespace steel_sweep {

// Two copies of one tree of files. Both paths are canonical.
struct TreeCopy {
  std::filesystem::path copy, original;

  // Returns the same place in the copy, for a file that is in the original only.
  std::optional<std::filesystem::path> counterpart(const std::filesystem::path& file) const;
};

struct ImportOptions {
  Names search_roots;  // Folders to search for meshes.
  // Repairs a URDF's inertias with less change than Newton does, and an MJCF's too.
  bool repair = false;
  std::optional<bool> floating;  // If unset, a URDF's root is fixed and an MJCF's is as written.
  std::string keyframe;
  // Set if the model is in a copy. A mesh that it names in the original is then taken from the
  // copy.
  std::optional<TreeCopy> tree = {};
};

// Returns the options as command-line flags, such as "--floating".
Names flags_of(const ImportOptions& options);

const Names& import_option_keys();

// Overrides `options` with the import options in `map`, whose paths are relative to `folder`.
void read_import_options(const Node& map, const std::filesystem::path& folder,
                         ImportOptions& options);

// Returns the options as a YAML map, which is empty if all are at their defaults.
Node import_options_node(const ImportOptions& options, const std::filesystem::path& folder);

// Fills in from `others` whatever `options` leaves unset.
void add_import_options(ImportOptions& options, const ImportOptions& others);

// Who reads a model file into the keys of a scene.
enum class Reader { kUrdfdom, kMujoco, kNewton };
const Names& reader_names();

// How an engine is to load a model file.
struct LoadRequest {
  std::filesystem::path file;
  Reader reader = Reader::kUrdfdom;
  std::string loader;  // Newton's method for the format, or kSavedBuilder.
  ImportOptions options;
  bool self_collides = true;
  Node arguments = {};  // The import's `options`.
};

constexpr const char* kSavedBuilder = "saved_builder";  // What `steel-sweep capture` stores.

struct Importer {
  ImportOptions options;  // Each entry of `import` may override them.

  // Gives the JSON of the worker's mjcf_import.py or newton_import.py.
  std::function<std::string(const LoadRequest& request)> read_with_engine;
};

const Names& import_keys();

// Whether the file's name is that of a model, in a format that we read or that `import` explains.
bool is_model_file(const std::filesystem::path& file);

// Returns a scene whose only key imports the file.
Document scene_importing(const std::filesystem::path& file, const SourceLocation& named_at = {});

// Replaces the scene's `import` with the models' contents, and makes each mesh's path valid from
// the current folder. The scene's paths are relative to `folder`. Each file read is added to
// `inputs`.
void resolve_files(Node& scene, const std::filesystem::path& folder, const Importer& importer,
                   std::vector<InputFile>& inputs);

struct ImportedScene {
  std::string text;
  Names notes;  // What was left out or repaired.
};

struct CapturedScene {
  Node scene;  // Its paths are valid from the current folder.
  Names notes, dropped;
};

// Makes a scene of the JSON of the worker's newton_capture.py. The script's builder is to be stored
// as `builder`.
CapturedScene captured_scene(std::string_view json, const InputFile& builder,
                             const std::filesystem::path& script);

// Implements `steel-sweep import`: returns the model as the text of a scene file in `folder`.
ImportedScene imported_scene(const std::filesystem::path& model,
                             const std::filesystem::path& folder, const Importer& importer);

}  // namespace steel_sweep
