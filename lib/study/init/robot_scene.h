// The scene that `init` writes for a model.
#pragma once

#include "lib/study/init/robot.h"

namespace steel_sweep {

// Formats a number with few digits, for people to read.
std::string short_number(double value, int digits = 3);

struct RobotScene {
  std::filesystem::path model;
  std::filesystem::path folder;  // The scene file's folder.
  ImportOptions options;
  std::optional<double> height = {};  // m, of the model's frame, if it is lifted
};

std::string scene_text(const RobotScene& scene, const Robot& robot);

}  // namespace steel_sweep
