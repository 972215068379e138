// Things in a run that are allowed, but that would otherwise pass unnoticed.
#pragma once

#include "lib/io/scene/read_scene.h"
#include "lib/study/sweep/plan.h"

namespace steel_sweep {

// Appends the run's notes that `notes` does not hold yet.
void add_notes(const Run& run, const Node& scene, const Assignments& assignments, Names& notes);

}  // namespace steel_sweep
