// The sweeps that `init` writes for a model. Their limits are fixed, whatever the model does.
#pragma once

#include "lib/study/init/robot.h"

namespace steel_sweep {

struct LimitedMetric {
  std::string name, definition;
  double limit = 0;               // 0 for none.
  double tolerance = limit / 10;  // For `compare`, beside a share of the old figure.
};

struct Variant {
  std::string label, set;
  std::vector<LimitedMetric> metrics = {};
  std::string remark = {};
};

struct Exercise {
  std::string name, aim;
  double duration = 0;  // s, unless a variant has its own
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

// Returns the exercise without variants; motion_variant makes one for each stroke.
Exercise motion_exercise(const Robot& robot);

Exercise rest_exercise(std::string name, std::string aim, double duration, const Robot& robot);

// Returns the YAML for the keys `metrics`, `limits` and `variants`.
std::string judging_text(const Exercise& exercise);

// `fineness` is both the substeps and the iterations of the sweep's finest run.
std::string sweep_text(const Exercise& exercise, const std::string& scene, int fineness);

}  // namespace steel_sweep
