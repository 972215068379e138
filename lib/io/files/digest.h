// Hashing and base64.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace steel_sweep {

std::string sha256_hex(std::string_view bytes);

// Returns the standard padded base64 of the values as little-endian float32.
std::string base64_floats(std::span<const float> values);

// The reverse. Returns no values if the text is not base64.
std::vector<float> floats_from_base64(const std::string& text);

}  // namespace steel_sweep
