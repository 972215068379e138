// From a Scene, whose parts name each other, to a Model, whose parts are numbered.
#pragma once

#include "lib/io/scene/scene.h"
#include "lib/model/state.h"

namespace steel_sweep {

// A Model together with its Scene, which has the source locations, the patterns of names and the
// expressions in time. The simulator takes only the Model.
struct SceneModel : Model {
  Scene scene;

  const SceneBody& source_of(std::size_t body) const {
    return at(scene.bodies, bodies[body].owner);
  }
  // The body must have a joint.
  const SceneJoint& joint_of(std::size_t body) const;
  // Returns the scene's entry for a dof. A floating root's dofs get one with no target or force.
  const SceneAxis& axis_of(std::size_t dof) const;
};

// Throws InputError for a name that no body has, and for whatever ModelBuilder refuses.
// `adjust` may change the scene once its actuators have become drives.
SceneModel compile_scene(Scene scene, const std::function<void(Scene&)>& adjust = {});

}  // namespace steel_sweep
