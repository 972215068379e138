// The examples, and putting a project on the disk.
#include <fmt/core.h>

#include "lib/base/embedded.h"
#include "lib/base/files.h"
#include "lib/starter/starter.h"

namespace steel_sweep {

Starter example_project() {
  Starter starter;
  for (const auto& [name, text] : example_files())
    starter.files.push_back({std::string(name), std::string(text)});
  return starter;
}

void write_project(const Starter& starter, const std::filesystem::path& folder) {
  for (const auto& [name, text] : starter.files) {
    const std::filesystem::path path = (folder / name).lexically_normal();
    std::error_code error;
    if (!exists(symlink_status(path, error)) ||
        (is_regular_file(path, error) && read_file(path, {}) == text))
      continue;
    throw RunError(fmt::format(
        "`{}` is in the way, so nothing was written; move it, or name another folder with --out",
        path.string()));
  }
  for (const auto& [name, text] : starter.files) {
    prepare_folder((folder / name).parent_path());
    write_file(folder / name, text);
  }
}

}  // namespace steel_sweep
