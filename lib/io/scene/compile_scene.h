// Sorts a model's bodies into trees, and numbers their axes.
#pragma once

#include "lib/model/model.h"

namespace steel_sweep {

// Fills in everything of the model that has to do with joints. Throws InputError, naming the joint.
void join_bodies(Model& model);

}  // namespace steel_sweep
