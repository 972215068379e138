// The parts of a sweep that a command writes as its answer, for a file in `folder`.
#pragma once

#include "lib/study/sweep/sweep.h"

namespace steel_sweep {

// Returns the lines for `import_options` and `allow`, if there are any.
std::string shared_sweep_keys(const Sweep& sweep, const std::filesystem::path& folder);

// A scene from a file is referenced by path and not copied, so that the user's edits still apply.
std::string scene_entry(const Sweep& sweep, const Node& scene, const std::filesystem::path& folder);

// Returns "KEY: VALUE".
std::string setting_entry(const Run& run, const std::string& key);

// Returns the text of such a file, for a copy that lies in a subfolder of its own folder.
std::string one_folder_deeper(const std::filesystem::path& file);

}  // namespace steel_sweep
