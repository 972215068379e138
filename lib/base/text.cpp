#include "lib/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace steel_sweep {
namespace {

constexpr char32_t kInvalid = 0xFFFFFFFF;

// Reads one character and moves past it, or past one byte if it is invalid.
char32_t next_character(std::string_view text, std::size_t& index) {
  const auto lead = static_cast<unsigned char>(text[index++]);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return kInvalid;
  const std::size_t tail = 1U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (index + tail > text.size()) return kInvalid;
  char32_t code = lead & (0x3FU >> tail);
  for (std::size_t i = 0; i < tail; ++i) {
    const auto byte = static_cast<unsigned char>(text[index + i]);
    if ((byte & 0xC0U) != 0x80) return kInvalid;
    code = code << 6U | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kMinimum = {0, 0x80, 0x800, 0x10000};
  if (code < kMinimum[tail] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
    return kInvalid;
  index += tail;
  return code;
}

std::size_t columns_of(char32_t code) {
  using Span = std::pair<char32_t, char32_t>;
  constexpr std::array<Span, 3> kZeroWidth = {{{0x300, 0x36F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}}};
  constexpr std::array<Span, 7> kWide = {{{0x1100, 0x115F},
                                          {0x2E80, 0xA4CF},
                                          {0xAC00, 0xD7A3},
                                          {0xF900, 0xFAFF},
                                          {0xFF00, 0xFF60},
                                          {0x1F300, 0x1FAFF},
                                          {0x20000, 0x3FFFD}}};
  const auto holds = [&](const Span& span) { return code >= span.first && code <= span.second; };
  if (std::ranges::any_of(kZeroWidth, holds)) return 0;
  return std::ranges::any_of(kWide, holds) ? 2 : 1;
}

// Insertions, deletions, substitutions and swaps of neighbours.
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
    if (next_character(text, index) == kInvalid) return index - 1;
  }
  return std::string_view::npos;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned tail = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  text += static_cast<char>((0xFF80U >> tail & 0xFFU) | code >> (6 * tail));
  while (tail-- > 0) text += static_cast<char>(0x80U | (code >> (6 * tail) & 0x3FU));
}

std::size_t character_count(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < text.size(); ++count) next_character(text, index);
  return count;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t index = 0; index < text.size();)
    width += columns_of(next_character(text, index));
  return width;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t index = 0; index < text.size();) {
    char32_t code = next_character(text, index);
    if (code == '\t' || code == '\n') code = ' ';
    if (code < 0x20 || (code >= 0x7F && code < 0xA0) || code == kInvalid) code = 0xFFFD;
    append_utf8(shown, code);
  }
  return shown;
}

std::string describe_duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace steel_sweep
