#include "lib/io/settings/read_option.h"

namespace steel_sweep {
namespace {

Value read_word_or_integer(const Node& node) {
  std::string text = read_text(node);
  if (text.find_first_not_of("-0123456789") != std::string::npos) return text;
  return read_integer(node, {}, {-9e15, 9e15});
}

Value read_list(const Option& option, const Node& node, const Scope& scope) {
  const auto* default_value = std::get_if<std::vector<double>>(&option.default_value);
  return read_numbers(node, default_value != nullptr ? default_value->size() : 3,
                      "a list of numbers", scope);
}

}  // namespace

Value read_value(const Option& option, const Node& node, const Scope& scope) {
  if (option.is_automatic && node.is_scalar() && node.text == kAutomatic) return kAutomatic;
  if (option.nullable && is_none(node) && !contains(option.choices, node.text)) return {};
  if (option.type == Option::Type::kText) return read_word_or_integer(node);
  if (option.type == Option::Type::kNumbers) return read_list(option, node, scope);
  if (option.type == Option::Type::kBoolean) return read_boolean(node);
  if (option.type == Option::Type::kChoice) return read_choice(node, option.choices);
  if (option.type == Option::Type::kInteger) return read_integer(node, scope, option.range);
  if (option.type == Option::Type::kNumberOrNone && is_none(node)) return {};
  return read_number(node, scope, option.range);
}

}  // namespace steel_sweep
