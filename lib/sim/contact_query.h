// Finds contacts without stepping, by the built-in collision, whichever solver a run uses.
#pragma once

#include <functional>

#include "lib/sim/frame.h"
#include "lib/sim/world_config.h"

namespace steel_sweep {

constexpr double kNoticeableOverlap = 5e-4;  // m

struct StartContact {
  std::size_t shape_a, shape_b;
  double separation;  // m
  Vector normal, point;
};

// The contacts of the model as it starts.
std::vector<StartContact> list_start_contacts(const Model& model);

// Finds the contacts at any poses, with every shape's gap as given. The model must outlive the
// finder.
using ContactFinder = std::function<std::vector<StartContact>(const States& states)>;
ContactFinder make_contact_finder(const Model& model, double gap);

// The frame that a batch of this world gives at step 0. The solver must be built in.
Frame first_frame(const WorldStart& start);

}  // namespace steel_sweep
