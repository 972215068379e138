#include "lib/io/yaml/typed_json.h"

#include <charconv>
#include <cmath>

#include "lib/base/text.h"

namespace steel_sweep {

Stored typed_json(const Node& node) {
  if (node.kind == Node::Kind::kEmpty ||
      (node.is_scalar() && contains({"none", "None"}, node.text)))
    return nullptr;
  if (node.is_scalar()) {
    Stored parsed = Stored::parse(to_lower(node.text), nullptr, false);
    if (parsed.is_number() || parsed.is_boolean() || parsed.is_null()) return parsed;
    // YAML also has numbers that JSON lacks, such as .5 and 1.
    double number = 0;
    const char* end = node.text.data() + node.text.size();
    const auto [stop, error] =
        std::from_chars(node.text.data() + (node.text.starts_with('+') ? 1 : 0), end, number);
    const bool is_number = error == std::errc() && stop == end && std::isfinite(number) &&
                           node.text.find('.') != std::string::npos;
    return is_number ? Stored(number) : Stored(node.text);
  }
  Stored json = node.is_list() ? Stored::array() : Stored::object();
  for (const Node& item : node.items)
    (node.is_list() ? json.emplace_back() : json[item.key]) = typed_json(item);
  return json;
}

}  // namespace steel_sweep
