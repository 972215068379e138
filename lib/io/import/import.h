// Turns URDF and MJCF models into the keys of a scene, so that no later stage knows of them.
#pragma once

#include <functional>
#include <optional>

#include "kernels/precise/geometry.h"
#include "lib/base/text.h"
#include "lib/io/import/scene_files.h"
#include "lib/io/yaml/yaml.h"

namespace steel_sweep {

struct ImportOptions {
  Names search_roots;            // For meshes.
  bool repair = false;           // Of inertias, by a closer method than Newton's; and of an MJCF's.
  std::optional<bool> floating;  // Without it, a URDF's root is fixed and an MJCF's is as written.
  std::string keyframe;
};

// As the command line gives them, as in "--floating".
Names flags_of(const ImportOptions& options);

const Names& import_option_keys();

// Lays those keys of a map over the options. Its paths are from `folder`.
void read_import_options(const Node& map, const std::filesystem::path& folder,
                         ImportOptions& options);

// The reverse. The map is empty if all are at their defaults.
Node import_options_node(const ImportOptions& options, const std::filesystem::path& folder);

// Fills in what `options` leaves open.
void add_import_options(ImportOptions& options, const ImportOptions& others);

struct Importer {
  ImportOptions options;  // Each entry of `import` may override them.

  // Gives the JSON of worker/mjcf_import.py. Throws InputError if MuJoCo refuses the file.
  std::function<std::string(const std::filesystem::path& file, const ImportOptions& options)>
      compile_mjcf;
};

const Names& import_keys();

bool is_model_file(const std::filesystem::path& file);

// A scene whose only key imports the file.
Document scene_importing(const std::filesystem::path& file, const SourceLocation& named_at = {});

// Replaces the scene's `import` with what the models hold, and makes each mesh's path one that
// holds from the current folder. Files are named from `folder`. Those read are added to `inputs`.
void resolve_files(Node& scene, const std::filesystem::path& folder, const Importer& importer,
                   std::vector<InputFile>& inputs);

struct ImportedScene {
  std::string text;
  Names notes;  // What was left out or repaired.
};

// `steel-sweep import`: the model as a scene, for a file in `folder`.
ImportedScene imported_scene(const std::filesystem::path& model,
                             const std::filesystem::path& folder, const Importer& importer);

}  // namespace steel_sweep
