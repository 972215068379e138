#include "lib/remote/python_text.h"

#include <fmt/core.h>

namespace steel_sweep::python {

std::string text_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') {
      literal += fmt::format("\\x{:02x}", static_cast<int>(letter));
      continue;
    }
    if (letter == '"' || letter == '\\') literal += '\\';
    literal += letter;
  }
  return literal + "\"";
}

std::string literal(const Value& value) {
  if (std::holds_alternative<std::monostate>(value)) return "None";
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
  if (const auto* text = std::get_if<std::string>(&value)) return text_literal(*text);
  if (const auto* number = std::get_if<double>(&value)) {
    // Warp tells 1 from 1.0. The engines work in float, for which 12 digits are plenty.
    const std::string digits = fmt::format("{:.12g}", *number + 0.0);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }
  const auto* list = std::get_if<std::vector<double>>(&value);
  if (list == nullptr) return to_text(value);
  Names items;
  for (const double item : *list) items.push_back(literal(item));
  return "(" + join(items, ", ") + ")";
}

std::string keyword(const std::string& name, double value) { return name + "=" + literal(value); }

std::string tuple(const Vector& vector) {
  return literal(std::vector{vector.x, vector.y, vector.z});
}

std::string transform(const Transform& pose) {
  const auto& [axis, w] = pose.rotation;
  const std::string turn =
      pose.rotation == Rotation{} ? "" : ", " + literal(std::vector{axis.x, axis.y, axis.z, w});
  return fmt::format("pose({}{})", tuple(pose.position), turn);
}

std::string call(const std::string& start, const Names& arguments) {
  constexpr std::size_t kWidth = 100;
  std::string text = fmt::format("    {}({})\n", start, join(arguments, ", "));
  if (text.size() <= kWidth + 1) return text;
  text = fmt::format("    {}(", start);
  std::size_t used = kWidth;
  for (const std::string& argument : arguments) {
    if (used + argument.size() + 2 > kWidth) {
      text += "\n       ";
      used = 7;
    }
    text += " " + argument + (argument.ends_with(',') ? "" : ",");
    used += argument.size() + 2;
  }
  return text + "\n    )\n";
}

}  // namespace steel_sweep::python
