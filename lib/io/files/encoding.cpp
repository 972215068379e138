#include "lib/io/files/encoding.h"

#include <algorithm>

#include "lib/base/text.h"

namespace steel_sweep {
namespace {

// A lone surrogate or odd byte comes out as invalid UTF-8, which the caller reports.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t index) {
    const char32_t first = static_cast<unsigned char>(bytes[index]);
    const char32_t second = static_cast<unsigned char>(bytes[index + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (std::size_t index = 0; index + 1 < bytes.size(); index += 2) {
    char32_t code = unit_at(index);
    if (code >> 10U == 0x36 && index + 3 < bytes.size() && unit_at(index + 2) >> 10U == 0x37) {
      index += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit_at(index) & 0x3FFU));
    }
    append_utf8(text, code);
  }
  if (bytes.size() % 2 == 1) text += '\xFF';
  return text;
}

std::string to_utf8(std::string_view bytes) {
  const bool has_pair = bytes.size() >= 2;
  if (bytes.starts_with("\xFE\xFF") || (has_pair && bytes[0] == '\0'))
    return from_utf16(bytes, true);
  if (bytes.starts_with("\xFF\xFE") || (has_pair && bytes[1] == '\0'))
    return from_utf16(bytes, false);
  return std::string(bytes);
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text.substr(index, 2) != "\r\n") plain += text[index] == '\r' ? '\n' : text[index];
  }
  return plain;
}

}  // namespace

std::string as_unicode(std::string_view bytes) {
  if (find_invalid_utf8(to_utf8(bytes)) == std::string::npos) return std::string(bytes);
  std::string text;
  for (const char byte : bytes) append_utf8(text, static_cast<unsigned char>(byte));
  return text;
}

SourceLocation place_at(const std::shared_ptr<const Source>& source, std::size_t offset) {
  const std::string_view before = std::string_view(source->text).substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;  // npos + 1 is 0.
  return {source, static_cast<int>(std::ranges::count(before, '\n')) + 1,
          static_cast<int>(before.size() - line_start) + 1};
}

std::shared_ptr<const Source> decode_source(std::string name, std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = with_plain_line_ends(to_utf8(bytes));
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  auto source = std::make_shared<const Source>(Source{std::move(name), std::move(text)});

  if (const std::size_t bad = find_invalid_utf8(source->text); bad != std::string::npos) {
    throw InputError(place_at(source, bad), "this character is not valid UTF-8",
                     "save the file as UTF-8; it may be Latin-1 or Windows-1252 now");
  }
  const auto control = std::ranges::find_if(source->text, [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t';
  });
  if (control != source->text.end()) {
    throw InputError(place_at(source, static_cast<std::size_t>(control - source->text.begin())),
                     "the file holds a NUL or other control character",
                     "remove it, and check that this is a text file");
  }
  return source;
}

}  // namespace steel_sweep
