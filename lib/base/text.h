// Small text helpers. None depends on the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace steel_sweep {

using Names = std::vector<std::string>;

std::string join(const Names& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
Names concatenate(Names first, const Names& second);
bool contains(const Names& names, std::string_view name);

// Splits at the commas that lie outside brackets, and trims each part.
Names split_list(std::string_view text);

// "1 run", "2 runs"
std::string count_of(long long count, std::string_view noun);

// The shortest text that reads back as the same double, and that YAML 1.1 takes for a number.
std::string format_exact(double value);

// Formats a number for display, with `digits` significant digits.
std::string format_rounded(double value, int digits = 4);

// "40 s", "3 min", "2.5 h"
std::string describe_duration(double seconds);

// Returns the known name nearest to `word` if `word` looks like a typo of it, or else "".
std::string nearest_name(std::string_view word, const Names& known);

// "Did you mean `x`?", or else the list of what is known.
std::string suggest(std::string_view word, const Names& known);

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// The index of the first byte that is not valid UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);
std::size_t character_count(std::string_view text);

// Counts terminal columns: two for an East Asian character or emoji, none for a combining mark.
std::size_t display_width(std::string_view text);

// Replaces control characters and invalid bytes, so that users' text cannot control a terminal.
std::string printable(std::string_view text);

}  // namespace steel_sweep
