// Reads YAML into Nodes, and refuses whatever yaml-cpp would misread in silence.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "lib/io/yaml/node.h"

namespace steel_sweep {

struct Document {
  std::filesystem::path path;
  std::string sha256;  // Of the file's bytes.
  Node root;
};

// `name` is the text's name in messages. Both functions throw InputError.
Node parse_yaml(std::string name, std::string_view bytes);
Document load_yaml(const std::filesystem::path& path, const SourceLocation& named_at);

}  // namespace steel_sweep
