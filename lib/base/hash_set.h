// A set of strings that stores only their hashes, in about 16 bytes each. It serves sweeps that
// have too many runs to hold in memory.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace steel_sweep {

class HashSet {
 public:
  // Returns false if the text, or very rarely another with the same 64-bit hash, was already
  // present.
  bool insert(std::string_view text) {
    if (3 * ++count_ > 2 * slots_.size()) {
      for (const std::uint64_t hash :
           std::exchange(slots_, std::vector<std::uint64_t>(2 * slots_.size()))) {
        if (hash != 0) place(hash);
      }
    }
    return place(std::hash<std::string_view>()(text) | 1U);
  }

 private:
  bool place(std::uint64_t hash) {
    std::size_t slot = (hash >> 1U) % slots_.size();
    while (slots_[slot] != 0 && slots_[slot] != hash) slot = (slot + 1) % slots_.size();
    return std::exchange(slots_[slot], hash) == 0;
  }

  std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(64);
  std::size_t count_ = 0;
};

}  // namespace steel_sweep
