#include "lib/io/yaml/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>

#include "lib/base/caps.h"
#include "lib/io/files/digest.h"
#include "lib/io/files/encoding.h"
#include "lib/io/files/files.h"

namespace steel_sweep {
namespace {

std::size_t count_values(const Node& node) {
  std::size_t count = 1;
  for (const Node& item : node.items) count += count_values(item);
  return count;
}

std::size_t text_bytes(const Node& node) {
  std::size_t bytes = node.text.size() + node.key.size();
  for (const Node& item : node.items) bytes += text_bytes(item);
  return bytes;
}

std::size_t depth_of(const Node& node) {
  std::size_t below = 0;
  for (const Node& item : node.items) below = std::max(below, depth_of(item));
  return below + 1;
}

// `<<: *base` brings in the entries that the map does not have itself.
void expand_merge_key(Node& map) {
  const auto merge = std::ranges::find(map.items, "<<", &Node::key);
  if (merge == map.items.end()) return;
  const std::vector<Node> bases = merge->is_list() ? merge->items : std::vector<Node>{*merge};
  auto position = map.items.erase(merge) - map.items.begin();
  for (const Node& base : bases) {
    if (!base.is_map()) {
      throw InputError(base.key_place, "`<<` merges maps, and this is not one",
                       "write `<<: *name`, where `&name` marks a map");
    }
    for (const Node& entry : base.items) {
      if (map.find(entry.key) == nullptr) map.items.insert(map.items.begin() + position++, entry);
    }
  }
}

// Builds the tree from the parser's events. yaml-cpp's own tree shares aliased nodes, keeps
// duplicate keys and loses source locations.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::shared_ptr<const Source> source) : source_(std::move(source)) {
    root_.place = {source_, 1, 1};
  }

  Node take_root() {
    duplicates_.raise();
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ > 1 && open_.empty()) return;  // A closing `---`.
    finish(start(Node::Kind::kEmpty, mark, ""), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) {
      throw InputError(place_of(mark), "this alias lies inside the value that it names",
                       "a value cannot contain itself");
    }
    copied_text_ += text_bytes(found->second);
    if (static_cast<double>(copied_text_ >> 20U) > cap(Cap::kFileMb))
      refuse_excess(Cap::kFileMb, place_of(mark),
                    fmt::format("the aliases expand to {} MiB", copied_text_ >> 20U),
                    "repeat less");
    admit(count_values(found->second), depth_of(found->second), mark);
    finish(found->second, 0);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = start(Node::Kind::kScalar, mark, tag);
    node.text = value;
    check_quotes(mark);
    if (tag == "?" && value.find(kNoBreakSpace) != std::string::npos) {
      throw InputError(node.place,
                       "this text holds a no-break space, which YAML takes for a letter",
                       "retype the spaces here; they often come from a web page or word processor");
    }
    finish(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Node::Kind::kList, mark, tag), anchor, {}, {}});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Node::Kind::kMap, mark, tag), anchor, {}, {}});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct OpenNode {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  // Waiting for its value.
    std::unordered_map<std::string, int> key_lines;
  };

  SourceLocation place_of(const YAML::Mark& mark) const {
    return {source_, mark.line + 1, mark.column + 1};
  }

  void admit(std::size_t values, std::size_t depth, const YAML::Mark& mark) {
    values_ += values;
    if (static_cast<double>(values_) > cap(Cap::kValues))
      refuse_excess(Cap::kValues, place_of(mark),
                    fmt::format("by here the file holds {} values, aliases expanded", values_),
                    "use `repeat` for many bodies, and a range for many settings");
    if (static_cast<double>(open_.size() + depth) > cap(Cap::kDepth))
      refuse_excess(Cap::kDepth, place_of(mark),
                    fmt::format("values are nested {} deep", open_.size() + depth),
                    "check the brackets");
  }

  Node start(Node::Kind kind, const YAML::Mark& mark, const std::string& tag) {
    if (documents_ > 1) {
      throw InputError(place_of(mark), "a second YAML document starts here, and would be ignored",
                       "remove the `---` or stray comma before it, or the first line's indent");
    }
    if (!tag.empty() && tag != "?" && tag != "!") {
      throw InputError(place_of(mark), fmt::format("the YAML tag `{}` has no meaning here", tag),
                       "remove it; if `!` is part of an expression, put the expression in quotes");
    }
    admit(1, 1, mark);
    Node node;
    node.kind = kind;
    node.place = place_of(mark);
    node.key_place = node.place;
    return node;
  }

  // An unclosed quote would swallow the keys after it.
  void check_quotes(const YAML::Mark& mark) const {
    const std::string& text = source_->text;
    auto index = static_cast<std::size_t>(mark.pos);
    if (index >= text.size() || (text[index] != '"' && text[index] != '\'')) return;
    const char quote = text[index];
    for (++index; index < text.size() && text[index] != '\n'; ++index) {
      const bool escape = quote == '"' ? text[index] == '\\' : text.compare(index, 2, "''") == 0;
      if (!escape && text[index] == quote) return;
      if (escape) ++index;
    }
    throw InputError(place_of(mark), "this quote is not closed on its line",
                     "close it; for text over several lines use `>-`");
  }

  void close() {
    OpenNode closed = std::move(open_.back());
    open_.pop_back();
    if (closed.node.is_map()) expand_merge_key(closed.node);
    finish(std::move(closed.node), closed.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    if (anchor != 0) anchored_[anchor] = node;
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().node.is_list()) {
      open_.back().node.items.push_back(std::move(node));
    } else {
      add_to_map(open_.back(), std::move(node));
    }
  }

  void add_to_map(OpenNode& map, Node node) {
    if (map.key) {
      set_key(node, map.key->text, map.key->place);
      // The parser places an empty value at whatever comes next.
      if (node.kind == Node::Kind::kEmpty) node.place = node.key_place;
      map.node.items.push_back(std::move(node));
      map.key.reset();
      return;
    }
    if (!node.is_scalar()) {
      throw InputError(node.place, "a key must be a name", "check the commas and colons here");
    }
    const auto [first, is_new] = map.key_lines.emplace(node.text, node.place.line);
    if (!is_new) {
      duplicates_.add(
          {node.place,
           fmt::format("`{}` is given twice, here and on line {}", node.text, first->second),
           "keep one of them"});
    }
    map.key = std::move(node);
  }

  std::shared_ptr<const Source> source_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  Node root_;
  ErrorList duplicates_;
  std::size_t values_ = 0;
  std::size_t copied_text_ = 0;  // Bytes.
  int documents_ = 0;
};

// yaml-cpp takes some tab indents for spaces, and blames others on the next line.
void refuse_tab_indents(const std::shared_ptr<const Source>& source) {
  const std::string& text = source->text;
  ErrorList errors;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t content = std::min(text.find_first_not_of(" \t", start), text.size());
    const std::size_t tab = std::string_view(text).substr(start, content - start).find('\t');
    if (tab != std::string::npos && content < text.size() && text[content] != '\n' &&
        text[content] != '#') {
      errors.add({place_at(source, start + tab), "YAML does not allow a tab as indentation",
                  "indent with spaces"});
    }
    start = std::min(text.find('\n', content), text.size()) + 1;
  }
  errors.raise();
}

std::string remedy_for_syntax(const std::string& message, const std::string& text) {
  if (text.starts_with("```")) return "remove the ``` lines that came along from Markdown";
  if (text.find(kNoBreakSpace) != std::string::npos) {
    return "the file holds a no-break space, which YAML takes for a letter; retype the spaces here";
  }
  if (message.find("flow") != std::string::npos) {
    return "check that each [ and { is closed, and quote any expression that holds , ? or :";
  }
  if (message.find("anchor") != std::string::npos || message.find("alias") != std::string::npos) {
    return "mark a value with `&name` before `*name`, and quote text that starts with *";
  }
  if (message.find("EOF") != std::string::npos) return "close the quote";
  return "check the indentation, and quote any expression that holds `: ` or `? `";
}

}  // namespace

Node parse_yaml(std::string name, std::string_view bytes) {
  const std::shared_ptr<const Source> source = decode_source(std::move(name), bytes);
  refuse_tab_indents(source);
  TreeBuilder builder(source);
  try {
    std::istringstream stream(source->text);
    YAML::Parser parser(stream);
    // A stray comma yields empty documents without end, so stop at three.
    for (int documents = 1; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 3) {
        throw InputError(place_at(source, source->text.find_last_not_of(" \n")),
                         "text follows the end of the YAML document",
                         "remove the stray comma or `---`");
      }
    }
  } catch (const YAML::Exception& error) {
    throw InputError({source, std::max(error.mark.line + 1, 1), error.mark.column + 1},
                     "this is not valid YAML: " + error.msg,
                     remedy_for_syntax(error.msg, source->text));
  }
  return builder.take_root();
}

Document load_yaml(const std::filesystem::path& path, const SourceLocation& named_at) {
  const std::string bytes = read_file(path, named_at);
  return {path, sha256_hex(bytes), parse_yaml(path.string(), bytes)};
}

}  // namespace steel_sweep
