// Translates between the library's runs and frames and the kernels' packs.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kernels/interface.h"
#include "lib/engine/engine.h"

namespace steel_sweep {

// What the lanes of a pack have in common.
class PackProgram {
 public:
  explicit PackProgram(const Run& run);

  kernels::Program program() const;
  const std::vector<kernels::ShapeLink>& links() const { return links_; }

  // Equal for runs that can share a pack.
  std::string key() const;

 private:
  kernels::Schedule schedule_;
  int body_count_;
  std::vector<kernels::ShapeLink> links_;
};

// One world's place in a pack's state.
struct Lane {
  std::byte* state;
  const kernels::Layout* layout;
  std::size_t width;
  std::size_t index;
};

// An unused lane still needs sound numbers, so write it too, as not `running`.
void write_world(const Lane& lane, const WorldStart& start, bool running);
void read_world(const Lane& lane, const Run& run, Frame& frame);

kernels::PackHeader read_header(const std::byte* state, const kernels::Layout& layout);

// A capacity with some room to spare, so that a growing pile is moved only a few times.
inline int capacity_for(int pairs_needed) { return pairs_needed + pairs_needed / 4 + 1; }

}  // namespace steel_sweep
