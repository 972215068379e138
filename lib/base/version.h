// CMake reads the project's version from here.
#pragma once

namespace steel_sweep {

constexpr const char* kProgramName = "steel-sweep";
constexpr const char* kVersion = "0.1.0";

// A hash of the results of a set of runs that takes every branch of our solvers. A test checks the
// hash, so it changes whenever the results do, and runs saved in a journal are then repeated.
constexpr const char* kPhysicsHash = "efd20885ebe5a2fa";

}  // namespace steel_sweep
