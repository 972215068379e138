// Makes Nodes, and writes them as YAML that reads back the same.
#pragma once

#include "kernels/precise/geometry.h"
#include "lib/base/text.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

// Rounds to ten significant digits, and turns rounding noise near zero into 0.
Node number_node(double value);
Node text_node(std::string text);
Node list_node(std::vector<Node> items);
Node vector_node(const Vector& vector);
Node map_node(const std::vector<std::pair<std::string, Node>>& entries = {});

// Replaces the map's entry of that key, or else adds one.
Node& put(Node& map, const std::string& key, Node value);
Node* entry_of(Node& map, std::string_view key);  // Returns null if the key is absent.

// Gives `place` to the node if it has no source location. Descendants without one inherit theirs.
void place_all(Node& node, const SourceLocation& place);

// Returns the text as a YAML scalar, quoted if necessary.
std::string yaml_scalar(const std::string& text);
std::string yaml_flow(const Node& node);

// Writes a map in block style, with each value in flow style if it fits a line.
std::string yaml_block(const Node& map);

}  // namespace steel_sweep
