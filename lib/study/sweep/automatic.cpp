#include "lib/study/sweep/automatic.h"

#include <algorithm>

#include "lib/sim/step_options.h"
#include "lib/study/sweep/randomize.h"

namespace steel_sweep {
namespace {

bool is_left_automatic(const Option& option, const Assignments& assignments) {
  const auto last = std::find_if(assignments.rbegin(), assignments.rend(),
                                 [&](const Node* node) { return node->key == option.name; });
  return option.is_automatic && (last == assignments.rend() || (*last)->text == kAutomatic);
}

// Newton keeps up to some 600 rows for a mesh that is not a hull, where we keep 60. Few of a
// robot's meshes touch at once.
long long newton_mesh_rows(const Model& model, bool of_links) {
  constexpr long long kRowsOfAMesh = 1024;
  const auto is_mesh = [](const ModelShape& shape) {
    return shape.kind == ShapeKind::kMesh && shape.body != kNoBody && group_of(shape) != 0;
  };
  const auto is_link = [&](const ModelShape& shape) {
    return model.body_of(shape).info.articulation != kernels::kNoArticulation;
  };
  const long long meshes = std::ranges::count_if(model.shapes, [&](const ModelShape& shape) {
    return is_mesh(shape) && (of_links || !is_link(shape));
  });
  if (of_links) return model.articulations.empty() ? 0 : kRowsOfAMesh * std::min(meshes, 2LL);
  return kRowsOfAMesh * ((meshes + 1) / 2);
}

}  // namespace

void resolve_automatic(Run& run, const Assignments& assignments) {
  for (const Option& option : run.solver->options) {
    if (is_left_automatic(option, assignments)) run.automatic.push_back(option.name);
  }
  const auto resolve = [&](const char* name, Value value) {
    if (contains(run.automatic, name)) run.settings.set(name, std::move(value));
  };
  const auto any_dof = [&](auto test) { return any_dof_of(run, test); };
  resolve("enable_joint_limits", any_dof(&ModelDof::is_bounded));
  resolve("enable_joint_velocity_limits",
          any_dof([](const ModelDof& dof) { return dof.velocity_limit < kNoLimit; }));
  resolve("enable_joint_friction",
          can_enforce_friction(*run.solver) &&
              any_dof([](const ModelDof& dof) { return dof.friction > 0; }));
  const bool limits_effort = any_dof([](const ModelDof& dof) {
    return dof.as_solved().is_driven() && dof.effort_limit < kNoLimit;
  });
  resolve("drive_mode", limits_effort ? "rows" : "augmented");
  if (contains(run.automatic, kArticulationRows))
    resolve(kArticulationRows,
            static_cast<long long>(articulation_capacity(run.model(), options_of(run))));
  for (const auto& [name, of_links] :
       {std::pair(kFreeBodyRows, false), {kArticulationRows, true}}) {
    if (!contains(run.automatic, name)) continue;
    long long capacity = run.settings.integer(name);
    while (capacity < newton_mesh_rows(run.model(), of_links)) capacity *= 2;
    resolve(name, capacity);
  }
}

bool can_enforce_friction(const Solver& solver) {
  return solver.has(Feature::kJointFriction) &&
         (solver.is_built_in() || !solver.is_steel || !solver.gpu.empty());
}

bool is_switched_off_by_user(const Run& run, const std::string& option) {
  const Value* value = run.settings.find(option);
  return value != nullptr && *value == Value(false) && !contains(run.automatic, option);
}

}  // namespace steel_sweep
