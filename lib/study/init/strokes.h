// The strokes of the motion sweep: one joint travels from its start toward one end of its range.
#pragma once

#include "lib/study/init/exercises.h"

namespace steel_sweep {

struct Stroke {
  const RobotJoint* joint;
  double end;            // rad or m
  std::string obstacle;  // Why it ends short of the joint's limit, or empty.
};

// A stroke stops before links would touch, and before gravity would overpower a drive. The robot
// must outlive the strokes.
std::vector<Stroke> strokes_of(const SceneModel& model, const Robot& robot);

Variant motion_variant(const SceneModel& model, const Stroke& stroke);

}  // namespace steel_sweep
