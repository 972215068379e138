// Declares each command's flags to CLI11.
#pragma once

#include <CLI/CLI.hpp>

#include "apps/steel-sweep/arguments.h"

namespace steel_sweep {

// CLI11 would read 010 as 8, an empty value as 0 and -1 as a huge number, so flags arrive as text.
struct FlagTexts {
  std::string format = "table";
  std::string record = "auto";
  std::string device = "auto";
  std::string lanes = "auto";
  std::string team = "auto";
  std::string objective = "cpu";
  std::optional<std::string> threads, timeout, python, time_tolerance, shard, cluster, tasks, world;
  std::map<std::string, std::string> caps;  // Keyed by flag name.
  Names absolute_tolerances, relative_tolerances;
};

// Declares the flags of `arguments.command`. Values that need no parsing go straight into
// `arguments`, and the others into `texts`.
void declare_flags(CLI::App& app, Arguments& arguments, FlagTexts& texts);

}  // namespace steel_sweep
