// Turns a file, as an editor saved it, into clean text.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "lib/base/error.h"

namespace steel_sweep {

// UTF-8 or UTF-16, with or without a byte order mark and with any line ends, becomes UTF-8 with
// "\n". Anything else throws InputError.
std::shared_ptr<const Source> decode_source(std::string name, std::string_view bytes);

// XML is often Latin-1. Bytes that are neither UTF-8 nor UTF-16 are taken as that.
std::string as_unicode(std::string_view bytes);

// The place of a byte of the source's text.
SourceLocation place_at(const std::shared_ptr<const Source>& source, std::size_t offset);

}  // namespace steel_sweep
