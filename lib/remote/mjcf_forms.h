// A shape as MuJoCo's geoms. It has no cone, and collides every mesh as its hull.
#pragma once

#include "lib/io/scene/scene.h"

namespace steel_sweep {

struct MjcfForm {
  std::string name;  // The shape's, and for one of several pieces a dot and a number.
  std::string attributes;
  std::string asset = {};
  Vector offset = {};  // m, in the shape's frame
};

std::vector<MjcfForm> mjcf_forms(const SceneShape& shape, const std::string& name);

// A triangle mesh becomes a thin plate for each triangle.
bool is_in_pieces(const SceneShape& shape);

std::string spaced(const Vector& vector);

}  // namespace steel_sweep
