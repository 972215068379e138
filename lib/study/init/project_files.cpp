// The examples, and putting a project on the disk.
#include <fmt/core.h>

#include "lib/io/files/embedded.h"
#include "lib/io/files/files.h"
#include "lib/study/init/project.h"
#include "lib/study/init/schemas.h"

namespace steel_sweep {

Project example_project() {
  Project project;
  for (const auto& [name, text] : example_files())
    project.files.push_back({std::string(name), std::string(text)});
  return project;
}

void link_schemas(Project& project) {
  bool has_fit = false;
  for (auto& [name, text] : project.files) {
    if (!name.ends_with(".yaml")) continue;
    const std::filesystem::path schema = name.starts_with("scenes/")       ? "schemas/scene.json"
                                         : name.starts_with("sweeps/fit/") ? "schemas/fit.json"
                                                                           : "schemas/sweep.json";
    has_fit = has_fit || schema == "schemas/fit.json";
    text.insert(
        0,
        fmt::format("# yaml-language-server: $schema={}\n",
                    schema.lexically_relative(std::filesystem::path(name).parent_path()).string()));
  }
  project.files.insert(project.files.end(), {{"schemas/scene.json", scene_schema()},
                                             {"schemas/sweep.json", sweep_schema()}});
  if (has_fit) project.files.insert(project.files.end(), {"schemas/fit.json", fit_schema()});
}

void write_project(const Project& project, const std::filesystem::path& folder) {
  for (const auto& [name, text] : project.files) {
    const std::filesystem::path path = (folder / name).lexically_normal();
    std::error_code error;
    if (name.starts_with("schemas/") && is_regular_file(path, error) &&
        read_file(path, {}).find("\"A steel-sweep s") != std::string::npos)
      continue;  // A schema from another version may be replaced.
    if (!exists(symlink_status(path, error)) ||
        (is_regular_file(path, error) && read_file(path, {}) == text))
      continue;
    throw RunError(fmt::format(
        "`{}` is in the way, so nothing was written; move it, or name another folder with --out",
        path.string()));
  }
  for (const auto& [name, text] : project.files) {
    prepare_folder((folder / name).parent_path());
    write_file(folder / name, text);
  }
}

}  // namespace steel_sweep
