// Workflow commands, which GitHub Actions shows beside the lines of a pull request.
#pragma once

#include <filesystem>

#include "lib/study/check/findings.h"

namespace steel_sweep {

// Returns one line, without its end. The file is named as seen from `repository`.
std::string annotation(Level level, const std::string& title, const std::string& message,
                       const SourceLocation& place, const std::filesystem::path& repository);

}  // namespace steel_sweep
