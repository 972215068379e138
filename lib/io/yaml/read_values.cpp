#include "lib/io/yaml/read_values.h"

#include <fmt/core.h>

#include <cmath>

namespace steel_sweep {
namespace {

std::string found_in(const Node& node) {
  if (node.is_scalar()) return fmt::format("`{}`", node.text.substr(0, 60));
  if (node.is_list()) return "a list";
  return node.is_map() ? "a map" : "nothing";
}

[[noreturn]] void refuse_kind(const Node& node, const std::string& what, std::string remedy) {
  if (node.is_scalar() && node.text.find(':') != std::string::npos) {
    remedy = "put a space after each colon";
  }
  if (node.is_map() && node.items.size() == 1 && node.items[0].key.find('?') != std::string::npos) {
    remedy = "put an expression that holds `? :` in quotes";
  }
  const std::string subject = node.key.empty() ? "" : fmt::format(" for `{}`", node.key);
  throw InputError(node.place,
                   fmt::format("expected {}{}, found {}", what, subject, found_in(node)), remedy);
}

// Returns text such as "`mu` is -1", or "`mu` is a - b, which comes to -1".
std::string stated(const Node& node, double value) {
  const std::string number = format_rounded(value, 9);
  if (number == node.text) return fmt::format("`{}` is {}", node.key, number);
  return fmt::format("`{}` is {}, which comes to {}", node.key, node.text, number);
}

}  // namespace

void expect_map(const Node& node, const std::string& what) {
  if (!node.is_map()) refuse_kind(node, what, "write it as `key: value` lines or {key: value}");
}

void expect_list(const Node& node, const std::string& what) {
  if (!node.is_list()) refuse_kind(node, what, "write it as `- item` lines or [item, item]");
}

void refuse_debris(const Node& entry) {
  if (entry.kind != Node::Kind::kEmpty || entry.key.empty()) return;
  const std::string cause = fmt::format("`{}` stands where a key should", entry.key);
  if (entry.key.find(':') != std::string::npos) {
    throw InputError(entry.key_place, cause, "put a space after the colon");
  }
  if ((entry.key[0] >= '0' && entry.key[0] <= '9') || entry.key.ends_with(')')) {
    throw InputError(entry.key_place, cause + ", because the comma before it ends a value",
                     "write decimals with a point, and quote an expression that holds a comma");
  }
}

void expect_keys(const Node& node, const Names& known, const std::string& owner) {
  expect_map(node, owner);
  ErrorList errors;
  for (const Node& entry : node.items) {
    if (contains(known, entry.key) || !errors.attempt([&] { refuse_debris(entry); })) continue;
    errors.add({entry.key_place, fmt::format("{} has no key `{}`", owner, entry.key),
                suggest(entry.key, known)});
  }
  errors.raise();
}

const Node& require(const Node& map, const std::string& key, const std::string& remedy) {
  const Node* entry = map.find(key);
  if (entry == nullptr) throw InputError(map.place, fmt::format("`{}` is missing", key), remedy);
  return *entry;
}

void expect_at_most_one(const Node& map, const std::string& first, const std::string& second) {
  if (map.find(first) == nullptr || map.find(second) == nullptr) return;
  throw InputError(
      map.find(second)->key_place,
      fmt::format("`{}` and `{}` are both given, and set the same thing", first, second),
      "keep one of them");
}

void expect_known_format(const Node& root) {
  constexpr int kNewest = 1;
  const Node* format = root.find("format");
  if (format == nullptr || read_integer(*format, {}, {1, 1e9}) <= kNewest) return;
  throw InputError(
      format->place,
      fmt::format("its `format` is {}, and this version reads up to {}", format->text, kNewest),
      "it is for a newer steel-sweep; use that one");
}

std::vector<const Node*> one_or_many(const Node& node) {
  if (!node.is_list()) return {&node};
  if (node.items.empty()) {
    throw InputError(node.place, fmt::format("the list for `{}` is empty", node.key),
                     "give at least one value, or remove the key");
  }
  std::vector<const Node*> nodes;
  for (const Node& item : node.items) nodes.push_back(&item);
  return nodes;
}

bool is_none(const Node& node) {
  return node.kind == Node::Kind::kEmpty || (node.is_scalar() && to_lower(node.text) == "none");
}

std::string read_text(const Node& node) {
  if (!node.is_scalar() || trim(node.text).empty()) {
    refuse_kind(node, "some text", "write it on one line, in quotes if it holds `: `");
  }
  return node.text;
}

bool read_boolean(const Node& node) {
  const std::string word = to_lower(node.text);
  if (contains({"true", "yes", "on"}, word)) return true;
  if (contains({"false", "no", "off"}, word)) return false;
  refuse_kind(node, "true or false", "write `true` or `false`");
}

std::string read_choice(const Node& node, const Names& choices) {
  if (node.is_scalar() && contains(choices, node.text)) return node.text;
  refuse_kind(node, "one of " + join(choices, ", "), suggest(node.text, choices));
}

double read_number(const Node& node, const Scope& scope, const Interval& range) {
  if (!node.is_scalar() || trim(node.text).empty()) {
    refuse_kind(node, "a number", "write one number or expression, such as 0.5 or 1/240");
  }
  const double value = evaluate(node.text, scope, node.place);
  if (!(std::abs(value) <= kLargestNumber)) {
    throw InputError(
        node.place,
        fmt::format("`{}` is {}, which is not a finite number in range", node.key, node.text),
        "check for a division by zero, the root of a negative or a wrong exponent");
  }
  if (value < range.low || value > range.high || (range.excludes_low && value == range.low)) {
    throw InputError(node.place, stated(node, value), "it must be " + describe(range));
  }
  return value;
}

long long read_integer(const Node& node, const Scope& scope, const Interval& range) {
  const double value = read_number(node, scope, range);
  // 0.3/0.1 is meant as 3.
  if (std::abs(value - std::round(value)) > 1e-9) {
    throw InputError(node.place, stated(node, value), "it must be a whole number");
  }
  return std::llround(value);
}

std::vector<double> read_numbers(const Node& node, std::size_t count, const std::string& form,
                                 const Scope& scope, const Interval& range) {
  if (!node.is_list()) refuse_kind(node, form, "write the numbers in square brackets");
  if (node.items.size() != count) {
    throw InputError(
        node.place,
        fmt::format("`{}` takes {} numbers, {}, and has {}", node.key, count, form,
                    node.items.size()),
        node.items.size() < count
            ? "separate the numbers with commas"
            : "write decimals with a point, and quote an expression that holds a comma");
  }
  std::vector<double> numbers;
  for (const Node& item : node.items) numbers.push_back(read_number(item, scope, range));
  return numbers;
}

Vector read_vector(const Node& node, const Scope& scope, const Interval& range) {
  const std::vector<double> numbers = read_numbers(node, 3, "[x, y, z]", scope, range);
  return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace steel_sweep
