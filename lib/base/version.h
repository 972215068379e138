// CMake reads the project's version from here.
#pragma once

namespace steel_sweep {

constexpr const char* kProgramName = "steel-sweep";
constexpr const char* kVersion = "0.1.0";

// Of a set of runs that takes every branch of our solvers. A test holds it to them, so it changes
// whenever their results do, and a journal's runs are then made anew.
constexpr const char* kPhysicsHash = "558fd47b3ab7bf38";

}  // namespace steel_sweep
