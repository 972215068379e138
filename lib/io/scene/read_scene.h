// From a scene's YAML and a run's overrides to a Scene.
#pragma once

#include <string>
#include <vector>

#include "lib/io/scene/scene.h"
#include "lib/io/yaml/node.h"

namespace steel_sweep {

// Settings in the order in which they apply. Each node's key is the setting's name.
using Assignments = std::vector<const Node*>;

const Names& scene_keys();

// Whether a setting changes the scene: `gravity`, the two dampings, `collide_as`, `sdf_resolution`,
// `params.NAME`, `material.KEY`, `ground.KEY`, `cloth.KEY`, `bodies.GLOB.KEY` or `joints.GLOB.KEY`.
bool is_scene_setting(const std::string& name);

// Returns the scene settings' names, as far as the scene's YAML shows them, for suggestions.
Names scene_setting_names(const Node& root);

// Both readers ignore assignments that are not scene settings, and throw InputError.
Scope read_params(const Node& root, const Assignments& assignments);
Scene read_scene(const Node& root, const Assignments& assignments,
                 double angular_damping = kDefaultAngularDamping);

// Returns the bodies that set a material key themselves, which `material.KEY` does not affect.
Names bodies_with_own(const Node& root, const std::string& key);

}  // namespace steel_sweep
