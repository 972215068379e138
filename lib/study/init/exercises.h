// The sweeps that `init` writes for a model. Their limits are fixed, whatever the model does.
#pragma once

#include "lib/study/init/robot.h"

namespace steel_sweep {

struct LimitedMetric {
  std::string name, definition;
  double limit = 0;  // 0 for none.
};

struct Variant {
  std::string label, set;
  std::vector<LimitedMetric> metrics = {};
};

struct Exercise {
  std::string name, aim;
  double duration = 0;  // s
  std::string set;
  std::vector<LimitedMetric> metrics;
  std::vector<Variant> variants = {};
  bool tunes_gains = false;
};

// Returns `set` entries for the pose that gravity loads most, or "" if the start is about as heavy.
std::string heavy_pose(const Robot& robot);

// `pose` is the result of heavy_pose, or empty for the start pose.
Exercise hold_exercise(const Robot& robot, const std::string& pose);

// Returns the exercise without variants; step_variant makes one for each joint.
Exercise step_exercise(const Robot& robot);
Variant step_variant(const RobotJoint& joint, double step);

Exercise rest_exercise(std::string name, std::string aim, double duration);

// Returns the YAML for the keys `metrics`, `limits` and `variants`.
std::string judging_text(const Exercise& exercise);

// `fineness` is both the substeps and the iterations of the sweep's finest run.
std::string sweep_text(const Exercise& exercise, const std::string& scene, int fineness);

}  // namespace steel_sweep
