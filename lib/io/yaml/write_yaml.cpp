#include "lib/io/yaml/write_yaml.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "lib/base/text.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kAnyWidth = SIZE_MAX;

// Estimates the node's length on one line, and stops counting at kLineWidth.
std::size_t flow_width(const Node& node) {
  std::size_t width = node.text.size() + 2;
  for (const Node& item : node.items) {
    if (width >= kLineWidth) break;
    width += flow_width(item) + (node.is_map() ? item.key.size() + 2 : 0);
  }
  return width;
}

// yaml-cpp leaves a carriage return and a no-break space unquoted. The first would be lost on
// reading, and the second refused.
void emit_text(YAML::Emitter& out, const std::string& text) {
  if (text.find('\r') != std::string::npos || text.find(kNoBreakSpace) != std::string::npos)
    out << YAML::DoubleQuoted;
  out << text;
}

// A map or a list goes on one line if it fits in `room` columns.
void emit(YAML::Emitter& out, const Node& node, std::size_t room) {
  if (node.is_scalar()) return emit_text(out, node.text);
  if (node.kind == Node::Kind::kEmpty) {
    out << YAML::Null;
    return;
  }
  const bool is_flow = node.items.empty() || room == kAnyWidth || flow_width(node) < room;
  out << (is_flow ? YAML::Flow : YAML::Block) << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
  for (const Node& item : node.items) {
    if (node.is_map()) emit_text(out, item.key);
    emit(out, item, is_flow ? kAnyWidth : kLineWidth);
  }
  out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
}

std::string emitted(const Node& node, std::size_t room) {
  YAML::Emitter out;
  out.SetNullFormat(YAML::LowerNull);
  emit(out, node, room);
  return out.c_str();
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

// The text is emitted as the only item of a list, so that it is quoted wherever flow style needs.
std::string yaml_scalar(const std::string& text) {
  const std::string list = yaml_flow(list_node({text_node(text)}));
  return list.substr(1, list.size() - 2);
}

std::string yaml_flow(const Node& node) {
  return node.is_scalar() ? yaml_scalar(node.text) : emitted(node, kAnyWidth);
}

std::string yaml_block(const Node& map) { return map.items.empty() ? "" : emitted(map, 0) + "\n"; }

}  // namespace steel_sweep
