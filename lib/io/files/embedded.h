// Files that cmake/embed.cmake builds into the library, so that the program needs no source tree.
#pragma once

#include <span>
#include <string_view>

namespace steel_sweep {

struct EmbeddedFile {
  std::string_view name, text;
};

std::span<const EmbeddedFile> worker_files();   // python/steel_sweep/worker/
std::span<const EmbeddedFile> page_files();     // web/, three.js and Chart.js
std::span<const EmbeddedFile> example_files();  // scenes/ and sweeps/

}  // namespace steel_sweep
