// Decides a world's status from its frames. Engines do not report their own failures.
#pragma once

#include "lib/plan/plan.h"
#include "lib/run/fall_through.h"
#include "lib/run/results.h"
#include "lib/run/runaway.h"

namespace steel_sweep {

class HealthWatch {
 public:
  explicit HealthWatch(const Run& run);

  // Takes the frames in order, the start first. The first fault found stands, since later ones
  // follow from it.
  void observe(const Frame& frame);

  Diagnosis diagnosis() const;

 private:
  std::string find_divergence(const Frame& frame);

  const Run* run_;
  RunawayWatch runaway_;
  FallThroughWatch fall_through_;
  Diagnosis first_fault_;
  Watermarks watermarks_{};
};

}  // namespace steel_sweep
