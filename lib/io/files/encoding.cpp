#include "lib/io/files/encoding.h"

#include <iconv.h>
#include <algorithm>

#include "lib/base/text.h"

namespace steel_sweep {
namespace {

// Detects UTF-16 as the YAML specification does: by the byte order mark, or by the zero byte of a
// first character that is ASCII. Returns iconv's name for the encoding, or null for UTF-8.
const char* utf16_order_of(std::string_view bytes) {
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return "UTF-16BE";
  return bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1 ? "UTF-16LE" : nullptr;
}

std::string to_utf8(std::string bytes, const char* encoding, const std::string& name) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  if (unread > 0)
    throw InputError(place_named(name), "the file starts as UTF-16, but is damaged",
                     "save it again, as UTF-8");
  text.resize(text.size() - room);
  return text;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text.substr(index, 2) != "\r\n") plain += text[index] == '\r' ? '\n' : text[index];
  }
  return plain;
}

}  // namespace

SourceLocation place_at(const std::shared_ptr<const Source>& source, std::size_t offset) {
  const std::string_view before = std::string_view(source->text).substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;  // npos + 1 is 0.
  return {source, static_cast<int>(std::ranges::count(before, '\n')) + 1,
          static_cast<int>(before.size() - line_start) + 1};
}

void expect_utf8(std::string_view text, const SourceLocation& place) {
  if (find_invalid_utf8(text) == std::string::npos) return;
  throw InputError(place, "this character is not valid UTF-8",
                   "save the file as UTF-8; it may be Latin-1 or Windows-1252 now");
}

std::shared_ptr<const Source> decode_source(std::string name, std::string_view bytes) {
  std::shared_ptr<const Source> source = decode_markup(std::move(name), bytes);
  if (const std::size_t bad = find_invalid_utf8(source->text); bad != std::string::npos)
    expect_utf8(source->text, place_at(source, bad));
  return source;
}

std::shared_ptr<const Source> decode_markup(std::string name, std::string_view bytes) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  const char* encoding = utf16_order_of(bytes);
  std::string text = encoding == nullptr
                         ? with_plain_line_ends(bytes)
                         : with_plain_line_ends(to_utf8(std::string(bytes), encoding, name));
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  auto source = std::make_shared<const Source>(Source{std::move(name), std::move(text)});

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
