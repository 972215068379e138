// CMake reads the project's version from here.
#pragma once

namespace steel_sweep {

constexpr const char* kProgramName = "steel-sweep";
constexpr const char* kVersion = "0.1.0";

}  // namespace steel_sweep
