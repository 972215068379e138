#include "lib/sim/option.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace steel_sweep {
std::string to_text(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<long long>(&value)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&value)) return format_exact(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    Names parts;
    for (const double number : *list) parts.push_back(format_exact(number));
    return "[" + join(parts, ", ") + "]";
  }
  if (const auto* texts = std::get_if<Names>(&value)) return "[" + join(*texts, ", ") + "]";
  return "none";
}

bool is_numeric(const Value& value) {
  return std::holds_alternative<std::monostate>(value) || std::holds_alternative<bool>(value) ||
         std::holds_alternative<long long>(value) || std::holds_alternative<double>(value);
}

Option number_option(std::string name, double default_value, std::string unit, Interval range,
                     std::string help) {
  return {std::move(name), Option::Type::kNumber, default_value, std::move(unit), range, {},
          std::move(help)};
}

Option optional_number_option(std::string name, std::string unit, Interval range,
                              std::string help) {
  return {std::move(name), Option::Type::kNumberOrNone, {}, std::move(unit), range, {},
          std::move(help)};
}

Option integer_option(std::string name, long long default_value, Interval range, std::string help) {
  return {std::move(name), Option::Type::kInteger, default_value, "", range, {}, std::move(help)};
}

Option boolean_option(std::string name, bool default_value, std::string help) {
  return {std::move(name), Option::Type::kBoolean, default_value, "", kAnyNumber, {},
          std::move(help)};
}

Option choice_option(std::string name, Names choices, std::string help) {
  Value default_value = choices.front();
  return {std::move(name), Option::Type::kChoice, std::move(default_value), "",
          kAnyNumber,      std::move(choices),    std::move(help)};
}

const Option* find_option(const Options& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  return found == options.end() ? nullptr : &*found;
}

std::string describe_values(const Option& option) {
  if (option.is_automatic) {
    Option given = option;
    given.is_automatic = false;
    return "auto, or " + describe_values(given);
  }
  if (option.nullable) {
    Option required = option;
    required.nullable = false;
    return describe_values(required) + ", or none";
  }
  if (option.type == Option::Type::kText) return "a word or a whole number";
  if (option.type == Option::Type::kNumbers) return "a list of numbers";
  if (option.type == Option::Type::kBoolean) return "true, false";
  if (option.type == Option::Type::kChoice) return join(option.choices, ", ");
  std::string range = describe(option.range);
  if (option.type == Option::Type::kInteger && option.range.low < -1e15) return "whole";
  if (range.empty()) range = "any number";
  if (option.type == Option::Type::kInteger) return "whole, " + range;
  return option.type == Option::Type::kNumberOrNone ? range + ", or none" : range;
}

void Settings::set(std::string_view name, Value value) {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  if (found == entries_.end()) {
    entries_.emplace_back(name, std::move(value));
  } else {
    found->second = std::move(value);
  }
}

void Settings::erase(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

const Value* Settings::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  return found == entries_.end() ? nullptr : &found->second;
}

const Value& Settings::at(std::string_view name) const {
  const Value* value = find(name);
  if (value == nullptr) throw std::out_of_range("no setting " + std::string(name));
  return *value;
}

double Settings::number(std::string_view name) const {
  const Value& value = at(name);
  if (std::holds_alternative<std::monostate>(value)) return std::numeric_limits<double>::infinity();
  if (const auto* integer = std::get_if<long long>(&value)) return static_cast<double>(*integer);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  return std::get<double>(value);
}

}  // namespace steel_sweep
