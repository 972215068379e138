#include "lib/io/files/digest.h"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

namespace steel_sweep {

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

std::string base64_floats(std::span<const float> values) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t kBlock = 3072;  // A multiple of 3, so that only the last block is padded.
  const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
  std::array<unsigned char, kBlock / 3 * 4 + 1> block{};
  std::string text;
  for (std::size_t done = 0; done < values.size_bytes(); done += kBlock) {
    const auto size = static_cast<int>(std::min(kBlock, values.size_bytes() - done));
    text.append(block.begin(), block.begin() + EVP_EncodeBlock(block.data(), bytes + done, size));
  }
  return text;
}

std::vector<float> floats_from_base64(const std::string& text) {
  if (text.size() > INT_MAX) return {};
  std::vector<float> values(text.size() / sizeof(float) + 1);
  const int bytes = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(values.data()),
                                    reinterpret_cast<const unsigned char*>(text.data()),
                                    static_cast<int>(text.size()));
  values.resize(static_cast<std::size_t>(std::max(bytes, 0)) / sizeof(float));
  return values;
}

}  // namespace steel_sweep
