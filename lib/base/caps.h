// The stated limits on what a user may ask for. Each is above real use, and a flag raises it.
#pragma once

#include <array>
#include <string>

#include "lib/base/error.h"

namespace steel_sweep {

enum class Cap : std::size_t {
  kFileMb,
  kDepth,
  kValues,
  kBodies,
  kTriangles,
  kRuns,
  kWorlds,
  kSteps,
  kMemoryMb
};

struct CapSetting {
  const char* flag;
  const char* what;
  double value;
  double ceiling;  // What the program's own types can hold.
};

// Returns the settings in the order of Cap. They are global, so change them before any work starts.
std::array<CapSetting, 9>& caps();

inline double cap(Cap which) { return caps().at(static_cast<std::size_t>(which)).value; }

// Throws InputError. `excess` is as in "the grid has 9e6 runs".
[[noreturn]] void refuse_excess(Cap which, const SourceLocation& place, const std::string& excess,
                                const std::string& remedy);

// Throws InputError if `bytes` is over the memory cap. `what` completes "... would take 9 GB".
void check_memory(double bytes, const SourceLocation& place, const std::string& what,
                  const std::string& remedy);

// Formats a size, as in "3.2 GB".
std::string describe_bytes(double bytes);

}  // namespace steel_sweep
