#include "lib/study/init/robot_scene.h"

#include <fmt/core.h>

#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

std::string joint_line(const RobotJoint& joint) {
  const std::string start = number_node(joint.start).text;
  Names keys;
  if (joint.is_driven)
    keys.push_back(fmt::format(
        "ke: {} * stiffness, kd: {}, target: {}", short_number(joint.ke),
        joint.kd > 0 ? short_number(joint.kd) + " * zeta * sqrt(stiffness)" : "0", start));
  if (joint.is_moved) keys.push_back("q: " + start);
  if (keys.empty()) return "";
  return fmt::format("  {}: {{{}}}{}\n", yaml_scalar(joint.name), join(keys, ", "),
                     joint.is_given ? "  # The model's own gains." : "");
}

std::string import_entry(const RobotScene& scene, const Robot& robot) {
  const auto path_of = [&](const std::filesystem::path& file) {
    return yaml_scalar(path_seen_from(scene.folder, file));
  };
  const ImportOptions& options = scene.options;
  Names keys = {"file: " + path_of(scene.model)};
  if (options.floating) keys.push_back(fmt::format("floating: {}", *options.floating));
  if (scene.height)
    keys.push_back(fmt::format("position: [0, 0, {}]", short_number(*scene.height, 4)));
  if (robot.overlaps_itself) keys.emplace_back("self_collision: false");
  if (options.repair) keys.emplace_back("repair: true");
  if (!options.keyframe.empty()) keys.push_back("keyframe: " + yaml_scalar(options.keyframe));
  Names roots;
  for (const std::string& root : options.search_roots) roots.push_back(path_of(root));
  if (!roots.empty()) keys.push_back(fmt::format("package_path: [{}]", join(roots, ", ")));
  return join(keys, ", ");
}

}  // namespace

std::string short_number(double value, int digits) {
  return number_node(std::stod(format_rounded(value, digits))).text;
}

std::string scene_text(const RobotScene& scene, const Robot& robot) {
  std::string text;
  if (robot.overlaps_itself)
    text += "# Its links overlap at the start, so they do not collide with each other.\n";
  text += fmt::format("import:\n  - {{{}}}\n", import_entry(scene, robot));
  const bool has_near_meshes = robot.has_triangle_links && !robot.overlaps_itself;
  if (has_near_meshes)
    text +=
        "# Its links collide as triangles. Within the default gap of 0.1 m, Newton would make "
        "contacts\n"
        "# of all their triangles, and take seconds for a step on a CPU.\nmaterial: {gap: 0.002}\n";
  if (!robot.has_ground && scene.options.floating == true && scene.height)
    text += has_near_meshes ? "ground: {gap: 0.1}\n" : "ground: true\n";
  if (robot.has_drives())
    text += fmt::format(
        "\n# Each drive is critically damped on its joint's inertia. Its ω_n is {} rad/s, or "
        "more where\n# its load, friction or damping asks. These two scale them "
        "all.\nparams: {{stiffness: 1, zeta: 1}}\n",
        kSuggestedFrequency);
  std::string joints;
  for (const RobotJoint& joint : robot.joints) joints += joint_line(joint);
  return joints.empty() ? text : text + "joints:\n" + joints;
}

}  // namespace steel_sweep
