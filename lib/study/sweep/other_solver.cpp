#include "lib/study/sweep/other_solver.h"

#include <algorithm>

#include "lib/remote/engine_options.h"

namespace steel_sweep {

bool carries_over(const std::string& key, const Solver& written_for, const Solver& solver) {
  if (is_scene_setting(key) || find_option(run_options(), key) != nullptr) return true;
  // What is not that solver's option at all is left for the planner to take or refuse.
  if (written_for.name == solver.name ||
      (written_for.is_built_in() && find_option(written_for.options, key) == nullptr))
    return true;
  const Solver* first = external_equivalent(written_for);
  const Solver* second = external_equivalent(solver);
  const bool have_mujocos_model = written_for.has_soft_joints && solver.has_soft_joints;
  return (have_mujocos_model ||
          (first != nullptr && second != nullptr && first->name == second->name)) &&
         find_option(solver.options, key) != nullptr;
}

Names drop_other_options(Assignments& assignments, const Layer& command_line,
                         const Solver& written_for, const Solver& solver) {
  const auto is_given = [&](const std::string& key) {
    const auto names_it = [&](const Node& entry) { return contains(split_list(entry.key), key); };
    return std::ranges::any_of(command_line.set, names_it) ||
           std::ranges::any_of(command_line.grid, names_it);
  };
  Names dropped;
  std::erase_if(assignments, [&](const Node* node) {
    if (carries_over(node->key, written_for, solver) || is_given(node->key)) return false;
    dropped.push_back(node->key);
    return true;
  });
  return dropped;
}

Assignments applicable_defaults(const Sweep& sweep, const Node& scene, const Solver& solver,
                                const Assignments& given) {
  const Node* material = scene.find("material");
  Assignments defaults;
  for (const Node& entry : sweep.defaults) {
    const bool is_open =
        entry.key.starts_with("material.")
            ? material == nullptr ||
                  material->find(entry.key.substr(entry.key.find('.') + 1)) == nullptr
            : (solver.is_steel || solver.is_mujoco) &&
                  find_option(solver.options, entry.key) != nullptr;
    if (is_open && std::ranges::count(given, entry.key, &Node::key) == 0)
      defaults.push_back(&entry);
  }
  return defaults;
}

}  // namespace steel_sweep
