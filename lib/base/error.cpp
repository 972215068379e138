#include "lib/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "lib/base/text.h"

namespace steel_sweep {
namespace {

std::string_view line_of(const SourceLocation& place) {
  std::string_view rest = place.source->text;
  for (int line = 1; line < place.line; ++line) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find('\n'));
}

std::string_view text_before(const SourceLocation& place) {
  return line_of(place).substr(0, static_cast<std::size_t>(std::max(place.column - 1, 0)));
}

// Returns the source line, with a caret under the location's column.
std::string excerpt(const SourceLocation& place) {
  constexpr std::size_t kLongestLine = 160;
  if (!place.source || place.line == 0) return {};
  const std::string_view line = line_of(place);
  if (line.empty() || line.size() > kLongestLine) return {};
  return fmt::format("\n    {}\n    {}^", printable(line),
                     std::string(display_width(printable(text_before(place))), ' '));
}

}  // namespace

SourceLocation place_named(std::string name) {
  return {std::make_shared<const Source>(Source{std::move(name), {}}), 0, 0};
}

std::string describe(const SourceLocation& place) {
  if (!place.source) return "steel-sweep";
  if (place.line == 0) return printable(place.source->name);
  return fmt::format("{}:{}:{}", printable(place.source->name), place.line,
                     character_count(text_before(place)) + 1);
}

InputError::InputError(const SourceLocation& place, const std::string& cause,
                       const std::string& remedy)
    : InputError(Names{fmt::format("{}: error: {}{}\n  {}", describe(place), printable(cause),
                                   excerpt(place), printable(remedy))}) {}

InputError::InputError(Names messages)
    : std::runtime_error(join(messages, "\n")),
      messages_(std::make_shared<const Names>(std::move(messages))) {}

void ErrorList::add(const InputError& error) {
  constexpr std::size_t kMaxErrors = 20;
  for (const std::string& message : error.messages()) {
    if (!contains(messages_, message) && messages_.size() < kMaxErrors)
      messages_.push_back(message);
  }
  if (messages_.size() == kMaxErrors) raise();
}

void ErrorList::raise() const {
  if (messages_.size() == 1 && first_) std::rethrow_exception(first_);
  if (!is_empty()) throw InputError(messages_);
}

}  // namespace steel_sweep
