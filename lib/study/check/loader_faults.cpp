// Checks for what Newton's loader would read differently from the user's model files.
#include <set>

#include "lib/io/import/loaded_from.h"
#include "lib/io/import/newton_differences.h"
#include "lib/study/check/check.h"

namespace steel_sweep {

std::vector<SharedFinding> find_loader_differences(const Plan& plan) {
  std::vector<SharedFinding> findings;
  std::set<const Node*> scenes;
  std::set<std::filesystem::path> files;
  const bool is_allowed = contains(plan.allowed, "loader-differs");
  for (const Run& run : plan.runs) {
    if (run.solver->family == Family::kMujoco ||
        !scenes.insert(run.compiled->document.get()).second)
      continue;
    const std::optional<LoadedFrom> loaded = read_loaded_from(*run.compiled->document);
    if (!loaded || !files.insert(loaded->request.file).second) continue;
    for (LoaderDifference& one : newton_differences(loaded->request, plan.inputs)) {
      const Level level = one.is_mended || is_allowed ? Level::kNote : Level::kWarning;
      findings.push_back(
          {{level, "loader-differs", std::move(one.name), std::move(one.message), one.place},
           0,
           plan.runs.size()});
    }
  }
  return findings;
}

}  // namespace steel_sweep
