// Turns a file, as an editor saved it, into clean text.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "lib/base/error.h"

namespace steel_sweep {

// Converts UTF-8 or UTF-16 to UTF-8 with "\n" line ends. Throws InputError for other encodings.
std::shared_ptr<const Source> decode_source(std::string name, std::string_view bytes);

// Like decode_source, but keeps bytes that are not UTF-8. XML often has them in a comment, where
// they do no harm, so the caller checks only the text that it uses, with expect_utf8.
std::shared_ptr<const Source> decode_markup(std::string name, std::string_view bytes);
void expect_utf8(std::string_view text, const SourceLocation& place);

// Returns the line and column of a byte offset in the source's text.
SourceLocation place_at(const std::shared_ptr<const Source>& source, std::size_t offset);

}  // namespace steel_sweep
