// The most energy that a scene's joints can have given its bodies, from frames alone.
#pragma once

#include "lib/model/frame.h"
#include "lib/plan/plan.h"

namespace steel_sweep {

// A drive or a spring gives no more than is stored in it, so only moving its target adds to the
// supply. An unstable one takes more, and that shows.
class SuppliedEnergy {
 public:
  explicit SuppliedEnergy(const Run& run);

  // Takes the frames in order, the start first. Returns joules.
  double observe(const Frame& frame);

 private:
  double at_start(const Frame& start) const;

  const Run* run_;
  double drive_swing_;
  AxisStates before_;
  double time_before_ = 0;  // s
  double supplied_ = 0;
};

}  // namespace steel_sweep
