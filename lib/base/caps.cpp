#include "lib/base/caps.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "lib/base/text.h"

namespace steel_sweep {
namespace {

// Returns the least of the machine's memory, the process's limit and its container's limit.
double usable_memory_mb() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0)
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  if (double group = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> group)
    bytes = std::min(bytes, group);
  return std::floor(bytes / 1e6);
}

}  // namespace

std::array<CapSetting, 9>& caps() {
  static std::array<CapSetting, 9> settings = {{
      {"--max-file-mb", "MiB in an input file", 64, 1e6},
      {"--max-depth", "Levels of nesting in a file", 64, 400},
      {"--max-values", "Values in a YAML file, with aliases expanded", 1e6, 1e9},
      {"--max-bodies", "Bodies in a scene", 60'000, 65'534},
      {"--max-triangles", "Triangles in a mesh or height field", 2e6, 1e7},
      {"--max-runs", "Points in a sweep's grids", 5e6, 1e9},
      {"--max-worlds", "Worlds in a run, or in a cell of a cost table", 1 << 20, 1 << 30},
      {"--max-steps", "Steps or frames in a run", 1e9, 2e9},
      {"--max-memory-mb", "MB of memory, as estimated beforehand", usable_memory_mb(), 1e9},
  }};
  return settings;
}

void refuse_excess(Cap which, const SourceLocation& place, const std::string& excess,
                   const std::string& remedy) {
  const CapSetting& setting = caps().at(static_cast<std::size_t>(which));
  throw InputError(place,
                   fmt::format("{}, and the limit is {:.0f}{}", excess, setting.value,
                               which == Cap::kMemoryMb ? " MB" : ""),
                   setting.value < setting.ceiling
                       ? fmt::format("{}; or raise the limit with {}", remedy, setting.flag)
                       : remedy);
}

void check_memory(double bytes, const SourceLocation& place, const std::string& what,
                  const std::string& remedy) {
  if (bytes > 1e6 * cap(Cap::kMemoryMb))
    refuse_excess(Cap::kMemoryMb, place,
                  fmt::format("{} would take {}", what, describe_bytes(bytes)), remedy);
}

std::string describe_bytes(double bytes) {
  for (const char* unit : {"kB", "MB", "GB"}) {
    bytes /= 1e3;
    if (bytes < 995) return format_rounded(bytes, bytes < 99 ? 2 : 3) + " " + unit;
  }
  return format_rounded(bytes / 1e3, 2) + " TB";
}

}  // namespace steel_sweep
