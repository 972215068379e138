#include "lib/io/yaml/write_yaml.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace steel_sweep {
namespace {

constexpr std::size_t kLineWidth = 110;

// What follows `key:` or `-`, when that ends at the column `used`.
std::string value_text(const Node& node, std::size_t indent, std::size_t used) {
  const std::string flow = yaml_flow(node);
  if (used + flow.size() < kLineWidth || node.items.empty()) return " " + flow + "\n";
  if (node.is_map()) return "\n" + yaml_block(node, indent + 2);
  const std::string margin(indent + 2, ' ');
  std::string text;
  if (!node.items[0].is_map()) {
    std::size_t column = kLineWidth;
    for (const Node& item : node.items) {
      const std::string own = yaml_flow(item) + ",";
      const bool wraps = column + own.size() >= kLineWidth;
      column = (wraps ? margin.size() : column + 1) + own.size();
      text.append(wraps ? "\n" + margin : " ").append(own);
    }
    text.back() = ']';
    return " [" + text + "\n";
  }
  for (const Node& item : node.items) {
    const std::string own = value_text(item, indent + 2, indent + 3);
    text += margin + "-" + (own[0] == '\n' ? own.substr(indent + 4) : own);
  }
  return "\n" + text;
}

}  // namespace

Node text_node(std::string text) {
  Node node;
  node.kind = Node::Kind::kScalar;
  node.text = std::move(text);
  return node;
}

Node number_node(double value) {
  return text_node(std::isfinite(value) ? format_exact(std::stod(format_rounded(
                                              std::abs(value) < 1e-30 ? 0 : value, 10)))
                                        : format_rounded(value));
}

Node list_node(std::vector<Node> items) {
  Node node;
  node.kind = Node::Kind::kList;
  node.items = std::move(items);
  return node;
}

Node vector_node(const Vector& vector) {
  Node node = list_node({});
  for (const double part : vector.components())
    node.items.push_back(number_node(std::abs(part) < 1e-12 ? 0 : part));
  return node;
}

Node map_node(const std::vector<std::pair<std::string, Node>>& entries) {
  Node node;
  node.kind = Node::Kind::kMap;
  for (const auto& [key, value] : entries) put(node, key, value);
  return node;
}

Node* entry_of(Node& map, std::string_view key) {
  const auto found = std::ranges::find(map.items, key, &Node::key);
  return map.is_map() && found != map.items.end() ? &*found : nullptr;
}

Node& put(Node& map, const std::string& key, Node value) {
  const SourceLocation key_place = value.key_place;
  set_key(value, key, key_place);
  const auto old = std::ranges::find(map.items, key, &Node::key);
  return (old != map.items.end() ? *old : map.items.emplace_back()) = std::move(value);
}

void place_all(Node& node, const SourceLocation& place) {
  if (!node.place.source) node.place = place;
  if (!node.key_place.source) node.key_place = node.place;
  for (Node& item : node.items) place_all(item, node.place);
}

std::string yaml_scalar(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_./+-").find(static_cast<char>(letter)) != std::string::npos;
  };
  const std::string_view word =
      text.ends_with("*deg") ? std::string_view(text).substr(0, text.size() - 4) : text;
  if (!word.empty() && text != "-" && to_lower(text) != "null" &&
      std::ranges::all_of(word, is_plain))
    return text;
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string yaml_flow(const Node& node) {
  if (node.is_scalar()) return yaml_scalar(node.text);
  Names parts;
  for (const Node& item : node.items)
    parts.push_back((node.is_map() ? yaml_scalar(item.key) + ": " : "") + yaml_flow(item));
  if (node.is_map()) return "{" + join(parts, ", ") + "}";
  return node.is_list() ? "[" + join(parts, ", ") + "]" : "null";
}

std::string yaml_block(const Node& map, std::size_t indent) {
  std::string text;
  for (const Node& entry : map.items) {
    const std::string start = std::string(indent, ' ') + yaml_scalar(entry.key) + ":";
    text += start + value_text(entry, indent, start.size());
  }
  return text;
}

}  // namespace steel_sweep
