// Scenes whose numbers are drawn for each world.
#pragma once

#include "lib/study/sweep/distribution.h"
#include "lib/study/sweep/run.h"

namespace steel_sweep {

// All that a scene is compiled from, so that it can be compiled again with other numbers.
struct Randomization {
  std::vector<Distribution> distributions;

  Scene scene;  // As it was read, before its actuators became drives.
  std::vector<Node> overrides, metric_blocks;
  double angular_damping = 0;
  // The scene at the ends of the ranges: once heavy and soft, and once light and stiff.
  std::vector<std::shared_ptr<const CompiledScene>> extremes = {};
};

// Fills in `extremes`, which finds whatever could be wrong with a draw. Throws InputError.
std::shared_ptr<const Randomization> with_extremes(Randomization random,
                                                   const CompiledScene& nominal);

struct Draw {
  std::string name;  // Ends in ".scale" or ".add" if the value is that, not the number itself.
  double value = 0;
};

using Draws = std::vector<Draw>;

// Returns the run with one world's own scene and controls. World 0 is as written. Any other follows
// from Run::draw_seed and its index alone.
Run run_of_world(const Run& run, int world);
Draws draws_of(const Run& run, int world);

// Returns the run at each of its extremes, or nothing if it is not randomised.
std::vector<Run> extremes_of(const Run& run);

// Whether some dof passes the test, in the scene as written or at an extreme.
bool any_dof_of(const Run& run, const std::function<bool(const ModelDof&)>& test);

}  // namespace steel_sweep
