// Makes Nodes, and writes them as YAML that reads back the same.
#pragma once

#include "kernels/precise/geometry.h"
#include "lib/base/text.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

// To ten digits, and with rounding noise about zero taken out.
Node number_node(double value);
Node text_node(std::string text);
Node list_node(std::vector<Node> items);
Node vector_node(const Vector& vector);
Node map_node(const std::vector<std::pair<std::string, Node>>& entries = {});

// Replaces the map's entry of that key, or else adds one.
Node& put(Node& map, const std::string& key, Node value);
Node* entry_of(Node& map, std::string_view key);  // Null if it has none.

// Gives a place to it and to all in it that have none.
void place_all(Node& node, const SourceLocation& place);

// Quoted if it must be.
std::string yaml_scalar(const std::string& text);
std::string yaml_flow(const Node& node);

// A map's entries, in flow style where that fits a line.
std::string yaml_block(const Node& map);

}  // namespace steel_sweep
