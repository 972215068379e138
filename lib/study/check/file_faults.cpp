// Checks of the user's model files themselves, for what the scene made of them no longer shows.
#include <fmt/core.h>

#include <set>

#include "lib/io/import/impossible_inertias.h"
#include "lib/io/import/loaded_from.h"
#include "lib/io/import/newton_differences.h"
#include "lib/study/check/check.h"
#include "lib/study/check/rigid_mass.h"

namespace steel_sweep {
namespace {

// Returns each model file once.
std::vector<LoadRequest> model_files_of(const Plan& plan, bool with_mujoco_runs) {
  std::vector<LoadRequest> requests;
  std::set<const Node*> scenes;
  std::set<std::filesystem::path> files;
  for (const Run& run : plan.runs) {
    if ((run.solver->family == Family::kMujoco && !with_mujoco_runs) ||
        !scenes.insert(run.compiled->document.get()).second)
      continue;
    const std::optional<LoadedFrom> loaded = read_loaded_from(*run.compiled->document);
    if (loaded && files.insert(loaded->request.file).second) requests.push_back(loaded->request);
  }
  return requests;
}

SharedFinding in_every_run(const Plan& plan, Finding finding) {
  if (contains(plan.allowed, finding.code)) finding.level = Level::kNote;
  return {std::move(finding), 0, plan.runs.size()};
}

}  // namespace

std::vector<SharedFinding> find_loader_differences(const Plan& plan) {
  std::vector<SharedFinding> findings;
  for (const LoadRequest& request : model_files_of(plan, false)) {
    for (const auto& [name, message, place, is_mended] : newton_differences(request, plan.inputs))
      findings.push_back(in_every_run(plan, {is_mended ? Level::kNote : Level::kWarning,
                                             "loader-differs", name, message, place}));
  }
  return findings;
}

std::vector<SharedFinding> find_repaired_inertias(const Plan& plan) {
  std::vector<SharedFinding> findings;
  for (const LoadRequest& request : model_files_of(plan, true)) {
    for (const auto& [link, inertia, place, is_negligible] : impossible_inertias(request))
      findings.push_back(in_every_run(
          plan, {is_negligible ? Level::kNote : Level::kWarning, "repaired-inertia", link,
                 fmt::format("no link can have the principal moments {}, so each engine repairs or "
                             "refuses it in its own way; correct its <inertia>",
                             describe_moments(inertia)),
                 place}));
  }
  return findings;
}

}  // namespace steel_sweep
