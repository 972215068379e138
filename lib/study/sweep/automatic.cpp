#include "lib/study/sweep/automatic.h"

#include <algorithm>

namespace steel_sweep {
namespace {

bool is_left_automatic(const Option& option, const Assignments& assignments) {
  const auto last = std::find_if(assignments.rbegin(), assignments.rend(),
                                 [&](const Node* node) { return node->key == option.name; });
  return option.is_automatic && (last == assignments.rend() || (*last)->text == kAutomatic);
}

}  // namespace

void resolve_automatic(Run& run, const Assignments& assignments) {
  for (const Option& option : run.solver->options) {
    if (is_left_automatic(option, assignments)) run.automatic.push_back(option.name);
  }
  const auto resolve = [&](const char* name, Value value) {
    if (contains(run.automatic, name)) run.settings.set(name, std::move(value));
  };
  const auto any_dof = [&](auto test) { return std::ranges::any_of(run.model().dofs, test); };
  resolve("enable_joint_limits", any_dof(&ModelDof::is_bounded));
  resolve("enable_joint_velocity_limits",
          any_dof([](const ModelDof& dof) { return dof.velocity_limit < kNoLimit; }));
  resolve("enable_joint_friction",
          can_enforce_friction(*run.solver) &&
              any_dof([](const ModelDof& dof) { return dof.friction > 0; }));
  const bool limits_effort =
      any_dof([](const ModelDof& dof) { return dof.is_driven() && dof.effort_limit < kNoLimit; });
  resolve("drive_mode", limits_effort ? "rows" : "augmented");
  if (contains(run.automatic, kArticulationRows))
    resolve(kArticulationRows, static_cast<long long>(articulation_capacity(run)));
}

bool can_enforce_friction(const Solver& solver) {
  return solver.has(Feature::kJointFriction) &&
         (solver.name != "newton.steel" || !solver.gpu.empty());
}

bool is_switched_off_by_user(const Run& run, const std::string& option) {
  const Value* value = run.settings.find(option);
  return value != nullptr && *value == Value(false) && !contains(run.automatic, option);
}

int rows_of(const ModelLoop& loop) {
  if (loop.type == JointType::kBall) return 3;
  return loop.type == JointType::kRevolute ? 5 : 6;
}

int bilateral_rows_of(const Articulation& articulation) {
  int rows = static_cast<int>(articulation.mimics.size());
  for (const ModelLoop& loop : articulation.loops) rows += rows_of(loop);
  return rows;
}

int most_joint_rows(const Run& run) {
  const Settings& settings = run.settings;
  const int per_coordinate = (settings.flag("enable_joint_limits") ? 2 : 0) +
                             (settings.flag("enable_joint_velocity_limits") ? 2 : 0);
  int rows = 0;
  for (const Articulation& articulation : run.model().articulations)
    rows += bilateral_rows_of(articulation);
  for (const ModelDof& dof : run.model().dofs) {
    rows += (dof.is_scalar ? per_coordinate : 0) +
            (dof.is_driven() && settings.text("drive_mode") == "rows" ? 1 : 0) +
            (dof.friction > 0 && settings.flag("enable_joint_friction") ? 1 : 0);
  }
  return rows;
}

// Steel sizes it from an estimate of the contacts, which exceeds what ours can be, up to this.
double articulation_capacity(const Run& run) {
  constexpr int kLargestDefault = 256;
  if (run.settings.find(kArticulationRows) == nullptr) return kInfinity;
  const double given = run.settings.number(kArticulationRows);
  return std::isfinite(given) ? given : std::max(kLargestDefault, most_joint_rows(run));
}

}  // namespace steel_sweep
