// The script that gates changes to a model, and the GitHub workflow that runs it.
#pragma once

#include "lib/study/init/project.h"

namespace steel_sweep {

struct GatedSweep {
  std::string name;    // The file's, without its folder and extension.
  std::string flags;   // They pick the one run of a grid that is known to pass.
  bool passes = true;  // One that fails already is left out.
};

struct GateRequest {
  std::filesystem::path model, folder;
  ImportOptions options;
  bool needs_engines = false;
  Names scenes = {};  // Relative to the folder.
  std::vector<GatedSweep> sweeps = {};
};

void add_gate(const GateRequest& request, Project& project);

}  // namespace steel_sweep
