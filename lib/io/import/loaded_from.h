// A scene's `loaded_from`: which of its parts came from a model file, so that an engine can load
// that file itself and be told only what the scene and the sweep change.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

struct LoadedFrom {
  LoadRequest request;
  std::string prefix;
  std::string whole_under;     // The solver for which nothing in the file is dropped, if any.
  std::string newton_version;  // Of a saved builder, which no other version can load.
  Node scene;                  // The file's parts alone, with the scene's params.
  std::size_t first_dropped = 0, dropped_count = 0;  // The file's lines in the scene's `dropped`.
};

// The scene's keys that are lists, to which each import adds.
const Names& imported_lists();

// Returns the `loaded_from` of a model that is about to be added to the scene. Its bodies are to
// come first.
Node loaded_from_node(const Node& scene, const Node& model, const LoadRequest& request,
                      const std::string& prefix, const std::vector<InputFile>& inputs);

// Seals a complete scene's `loaded_from` with a digest of the file's parts. If it is sealed
// already, and those parts or the files have changed since, replaces it with a note. Adds the files
// to `inputs`.
void seal_loaded_from(Node& scene, const std::filesystem::path& folder,
                      std::vector<InputFile>& inputs);

std::optional<LoadedFrom> read_loaded_from(const Node& scene);

}  // namespace steel_sweep
