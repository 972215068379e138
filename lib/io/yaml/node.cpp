#include "lib/io/yaml/node.h"

#include "lib/base/text.h"

namespace steel_sweep {

const Node* Node::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  for (const Node& item : items) {
    if (item.key == name) return &item;
  }
  return nullptr;
}

std::string to_text(const Node& node) {
  if (node.kind == Node::Kind::kEmpty) return "none";
  if (node.is_scalar()) return node.text;
  Names parts;
  for (const Node& item : node.items) {
    parts.push_back(node.is_map() ? item.key + ": " + to_text(item) : to_text(item));
  }
  return (node.is_map() ? "{" : "[") + join(parts, ", ") + (node.is_map() ? "}" : "]");
}

void set_key(Node& node, const std::string& key, const SourceLocation& key_place) {
  node.key = key;
  node.key_place = key_place;
  if (!node.is_list()) return;
  for (Node& item : node.items) set_key(item, key, key_place);
}

}  // namespace steel_sweep
