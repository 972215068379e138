// A scene with every expression evaluated, every `repeat` expanded and every override applied.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include <memory>
#include "kernels/precise/solid.h"
#include "lib/base/error.h"
#include "lib/io/scene/joint.h"
#include "lib/io/yaml/expression.h"
#include "lib/io/yaml/node.h"
#include "lib/model/mesh/mesh.h"
#include "lib/sim/controller.h"

namespace steel_sweep {

struct SceneBody : BodySpec {
  std::string group;  // "box", for the body "box.3"
  bool last_of_group = true;
  Vector rpy;  // As written.

  // The body's index among its `repeat` copies, their number, and the last `repeat` index's count.
  long long copy = 0, copies = 1, run_length = 1;
  std::optional<SceneJoint> joint;
  std::optional<Path> path;  // Set only for a kinematic body.
  std::vector<Reference> no_collide;
  std::array<Signal, 3> force, torque;  // N and N·m, about the centre of mass and in world axes
  // Moves a free body or a floating root after its links' anchors have been derived from `pose`.
  std::optional<BodyStart> moved_start;

  bool is_pushed() const {
    return std::ranges::any_of(force, &Signal::is_set) ||
           std::ranges::any_of(torque, &Signal::is_set);
  }
};

// `target` is a joint for a kJoint, and otherwise a body.
struct SceneElement : ModelElement {
  Reference target = {"world", {}}, side_target = {"world", {}};
};

struct SceneTendon : TendonParameters {
  std::string name;
  std::vector<SceneElement> elements;
};

struct SceneActuator : ActuatorParameters {
  std::string name;
  std::optional<Reference> tendon;
  SceneElement element;              // Its joint or site, if it has no tendon.
  double armature = 0, damping = 0;  // Each is added to the joint's or tendon's, times gear².
  Signal control;
  std::vector<Reference> swept_keys = {};  // Those that a sweep sets.
};

struct ScenePair : PairRules {
  std::array<Reference, 2> ends;
  bool names_bodies = false;  // If not, the ends name shapes.
};

struct Scene {
  Scope params;
  Vector gravity = {0, 0, -9.81};
  std::optional<Material> ground;
  std::vector<SceneBody> bodies;
  std::optional<Cloth> cloth;
  std::vector<SceneLoop> loops;
  std::vector<ScenePair> pairs;
  std::vector<SceneTendon> tendons;
  std::vector<SceneActuator> actuators;          // compile_scene removes those that become drives.
  std::vector<SceneActuator> written_actuators;  // All of them, as they were before that.
  std::optional<ControllerSpec> controller;
  std::shared_ptr<const Node> trajectory;          // The block, or null.
  std::vector<Reference> joint_order, body_order;  // Of the arrays that a controller sees.
  kernels::Combine friction_combine = kernels::Combine::kAverage;  // The default of that setting.
};

// Whether the pattern is the name or a shell-style glob for it. A USD path also goes by its last
// part.
bool matches(const std::string& name, const std::string& pattern);

// `pattern` is a name, a group, `GROUP.last`, or a shell-style glob.
bool matches(const SceneBody& body, const std::string& pattern);

// Matches a joint or dof on the body. `own_name` is its `name`; if empty, the body's name is used.
bool matches(const SceneBody& body, const std::string& own_name, const std::string& pattern);
std::string name_on(const SceneBody& body, const std::string& own_name);

std::string joint_name(const SceneBody& body);

// Whether the pattern names the body's joint as a whole, or else this dof of it.
bool matches_axis(const SceneBody& body, const SceneAxis& axis, const std::string& pattern);

// Throws InputError at `place` unless the pattern names a joint, a dof or a body.
void expect_joint_name(const Scene& scene, const std::string& pattern, const SourceLocation& place);

// Returns the indices of the matching bodies. Throws InputError at `place` if there are none.
std::vector<std::size_t> select_bodies(const Scene& scene, const std::string& pattern,
                                       const SourceLocation& place);

}  // namespace steel_sweep
