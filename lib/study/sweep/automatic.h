// The settings that default to `auto`: whatever makes the solver do what the model declares.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

constexpr const char* kFreeBodyRows = "free_body_constraint_max";
constexpr const char* kArticulationRows = "articulation_constraint_max";

// Fills in Run::automatic, and gives those settings their values. The run must have its model.
void resolve_automatic(Run& run, const Assignments& assignments);

// Newton's Steel has joint friction only on CUDA.
bool can_enforce_friction(const Solver& solver);

// Whether the user has set the switch to false.
bool is_switched_off_by_user(const Run& run, const std::string& option);

// The rows of a tree's mimics and loops.
int rows_of(const ModelLoop& loop);
int bilateral_rows_of(const Articulation& articulation);

// The most rows that the joints alone can take, and the budget that they share with links'
// contacts. The run's solver must be one of the two Steels.
int most_joint_rows(const Run& run);
double articulation_capacity(const Run& run);

}  // namespace steel_sweep
