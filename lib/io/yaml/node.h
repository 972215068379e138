// A parsed YAML value that knows where it was written. Aliases and merge keys are already expanded.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "lib/base/error.h"

namespace steel_sweep {

struct Node {
  enum class Kind { kEmpty, kScalar, kList, kMap };

  Kind kind = Kind::kEmpty;
  SourceLocation place;
  std::string text;         // A scalar's text, as written. The reader decides its type.
  std::vector<Node> items;  // A list's or a map's items, in order.
  std::string key;  // The node's key in its map. List items take the list's key, for messages.
  SourceLocation key_place;

  bool is_scalar() const { return kind == Kind::kScalar; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }

  // Returns the map's entry with this key, or null.
  const Node* find(std::string_view name) const;
};

// Returns the node on one line, in YAML's flow style but without quotes.
std::string to_text(const Node& node);

// Renames a value, and the items of a list with it.
void set_key(Node& node, const std::string& key, const SourceLocation& key_place);

}  // namespace steel_sweep
