#include "lib/report/annotations.h"

#include <fmt/core.h>

namespace steel_sweep {
namespace {

// A message ends at a line break, and a property also at a colon or a comma.
std::string escaped_for_actions(const std::string& text, std::string_view also = "") {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool is_special = letter == '%' || letter == '\n' || letter == '\r' ||
                            also.find(letter) != std::string_view::npos;
    escaped += is_special ? fmt::format("%{:02X}", letter) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

std::string annotation(Level level, const std::string& title, const std::string& message,
                       const SourceLocation& place, const std::filesystem::path& repository) {
  Names properties;
  if (place.source) {
    const std::filesystem::path file = std::filesystem::proximate(place.source->name, repository);
    properties.push_back("file=" + escaped_for_actions(file.string(), ":,"));
    if (place.line > 0) properties.push_back(fmt::format("line={}", place.line));
  }
  properties.push_back("title=" + escaped_for_actions(title, ":,"));
  return fmt::format("::{} {}::{}", level == Level::kNote ? "notice" : name_of(level),
                     join(properties, ","), escaped_for_actions(message));
}

}  // namespace steel_sweep
