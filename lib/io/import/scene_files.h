// The files that a scene names: where they are, and what they hold.
#pragma once

#include <filesystem>
#include <functional>

#include "lib/base/text.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

struct ImportOptions;

struct InputFile {
  std::string path;
  std::string sha256;
};

// Returns the items of one of the map's lists, which is added if it is missing.
std::vector<Node>& items_of(Node& map, const std::string& key);

void record_input(const std::filesystem::path& file, const std::string& digest,
                  std::vector<InputFile>& inputs);

// Gives a `hull` or `mesh` a path that is valid from the current folder, and its file's digest.
void pin_mesh(Node& mesh, const std::filesystem::path& folder, const ImportOptions& options,
              std::vector<InputFile>& inputs);

// Does the same for a `controller` and a `trajectory`. A scene without a `duration` gets that of
// its trajectory.
void pin_task_files(Node& scene, const std::filesystem::path& folder,
                    std::vector<InputFile>& inputs);

// Calls visit(node) for each `hull` and `mesh` of the scene.
void for_each_mesh(Node& scene, const std::function<void(Node&)>& visit);

// Returns a hash of the scene's content that does not depend on where its meshes are kept.
std::string fingerprint_of(Node scene);

// Returns a resolved scene with its paths rewritten for a scene file in `folder`.
Node seen_from(Node scene, const std::filesystem::path& folder);

}  // namespace steel_sweep
