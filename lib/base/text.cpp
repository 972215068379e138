#include "lib/base/text.h"

#include <fmt/core.h>

#include <utf8proc.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace steel_sweep {
namespace {

// Reads one character and moves past it. For a byte that is not UTF-8 it returns -1, and moves past
// that.
utf8proc_int32_t next_character(std::string_view text, std::size_t& index) {
  utf8proc_int32_t code = -1;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + index),
                       static_cast<utf8proc_ssize_t>(text.size() - index), &code);
  index += length > 0 ? static_cast<std::size_t>(length) : 1;
  return code;
}

// Counts the insertions, deletions, substitutions and adjacent swaps that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string join(const Names& parts, std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

Names concatenate(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

Names split_list(std::string_view text) {
  Names parts;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(' || text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ')' || text[i] == ']' || text[i] == '}') --depth;
    if (text[i] == ',' && depth == 0) {
      parts.emplace_back(trim(text.substr(start, i - start)));
      start = i + 1;
    }
  }
  parts.emplace_back(trim(text.substr(start)));
  return parts;
}

std::string count_of(long long count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_exact(double value) {
  std::string text = fmt::format("{}", value);
  const std::size_t exponent = text.find('e');
  if (exponent != std::string::npos && text.find('.') == std::string::npos) {
    text.insert(exponent, ".0");
  }
  return text;
}

std::string format_rounded(double value, int digits) {
  const double size = std::abs(value);
  if (size >= 1000 && size < 1e9 && digits <= 4) return fmt::format("{:.0f}", value);
  return fmt::format("{:.{}g}", value + 0.0, digits);
}

std::string nearest_name(std::string_view word, const Names& known) {
  const std::string lower = to_lower(word.substr(0, 100));
  std::string best;
  std::size_t best_distance = std::max<std::size_t>(1, lower.size() / 3) + 1;
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(lower, to_lower(name));
    if (distance < best_distance && distance < name.size()) {
      best = name;
      best_distance = distance;
    }
  }
  if (!best.empty() || lower.size() < 4) return best;
  const auto longer = std::ranges::find_if(
      known, [&](const std::string& name) { return name.find(lower) != std::string::npos; });
  return longer == known.end() ? "" : *longer;
}

std::string suggest(std::string_view word, const Names& known) {
  constexpr std::size_t kLongestList = 32;
  const std::string nearest = nearest_name(word, known);
  if (!nearest.empty()) return fmt::format("did you mean `{}`?", nearest);
  if (known.empty()) return "there are none to choose from";
  Names shown = known;
  if (shown.size() > kLongestList) {
    shown.resize(kLongestList);
    shown.emplace_back("...");
  }
  return "choose from: " + join(shown, ", ");
}

std::size_t find_invalid_utf8(std::string_view text) {
  for (std::size_t index = 0; index < text.size();) {
    if (next_character(text, index) < 0) return index - 1;
  }
  return std::string_view::npos;
}

std::size_t character_count(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < text.size(); ++count) next_character(text, index);
  return count;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t index = 0; index < text.size();)
    width += static_cast<std::size_t>(
        utf8proc_charwidth(std::max(next_character(text, index), utf8proc_int32_t{' '})));
  return width;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t index = 0; index < text.size();) {
    const std::size_t start = index;
    const utf8proc_int32_t code = next_character(text, index);
    if (code == '\t' || code == '\n') {
      shown += ' ';
    } else {
      const bool is_unsafe = code < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC;
      shown += is_unsafe ? "\uFFFD" : text.substr(start, index - start);
    }
  }
  return shown;
}

std::string describe_duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace steel_sweep
