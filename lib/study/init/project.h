// The files of a new project.
#pragma once

#include "lib/study/run/simulate.h"

namespace steel_sweep {

struct ProjectFile {
  std::string name;  // Relative to the project's folder.
  std::string text;
};

struct Project {
  std::vector<ProjectFile> files;
  Names notes;
};

Project example_project();

// Adds the JSON Schemas, and to each YAML file the comment by which an editor finds its schema.
void link_schemas(Project& project);

// Tries each sweep, to find settings that meet its limits, and warns of one that fails. It writes
// nothing.
Project project_for(const std::filesystem::path& model, const std::filesystem::path& folder,
                    const Catalog& catalog, const RunContext& context);

// Writes nothing if any file but a schema would replace a file that differs. Throws RunError.
void write_project(const Project& project, const std::filesystem::path& folder);

}  // namespace steel_sweep
