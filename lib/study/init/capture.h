// `steel-sweep capture`: a sweep from a user's Newton script.
#pragma once

#include "lib/remote/engines.h"

namespace steel_sweep {

struct Capture {
  std::filesystem::path builder;  // The file that was written beside the sweep.
  std::string summary;
  Names notes;
  Names dropped;  // What the built-in solvers cannot take.
};

// Runs the script, and writes the sweep and the script's ModelBuilder. Throws InputError and
// RunError.
Capture capture_script(CaptureRequest request, const std::filesystem::path& sweep,
                       const Engines& engines);

}  // namespace steel_sweep
