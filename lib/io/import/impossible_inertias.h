// The inertias of a URDF that no body can have. An import repairs them, so no scene shows them.
#pragma once

#include "lib/io/import/import.h"

namespace steel_sweep {

struct ImpossibleInertia {
  std::string link;
  Tensor inertia;  // kg·m², as written
  SourceLocation place;
  bool is_negligible;  // The link is fixed to another, and next to nothing beside the largest.
};

// Returns none for another format. A point mass on a fixed joint is possible. Throws InputError.
std::vector<ImpossibleInertia> impossible_inertias(const LoadRequest& request);

}  // namespace steel_sweep
