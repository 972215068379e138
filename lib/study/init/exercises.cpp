#include "lib/study/init/exercises.h"

#include <fmt/core.h>
#include <map>

#include "lib/io/yaml/write_yaml.h"
#include "lib/study/init/robot_scene.h"

namespace steel_sweep {
namespace {

// These limits are about twice the deflection of a suggested drive under its load.
constexpr double kMaxAngularErrorDeg = 2;  // deg
constexpr double kMaxLinearErrorMm = 4;    // mm

LimitedMetric travel_metric(const std::string& name, const std::string& keys, bool is_angular) {
  const char* unit = is_angular ? "deg" : "mm";
  return {fmt::format("{}_{}", name, unit), fmt::format("{}, unit: {}", keys, unit),
          is_angular ? kMaxAngularErrorDeg : kMaxLinearErrorMm};
}

// A mimic follower has no target, and so is measured from 0.
std::string joints_of_kind(const Robot& robot, bool is_angular, bool with_followers) {
  Names names;
  for (const RobotJoint& joint : robot.joints) {
    const bool follows = with_followers && joint.is_follower && joint.start == 0;
    if (joint.is_angular == is_angular && (joint.is_driven || follows))
      names.push_back(yaml_scalar(joint.name));
  }
  return join(names, ", ");
}

std::vector<LimitedMetric> error_metrics(const Robot& robot, const char* window,
                                         bool with_followers) {
  std::vector<LimitedMetric> metrics;
  for (const bool is_angular : {true, false}) {
    const std::string joints = joints_of_kind(robot, is_angular, with_followers);
    if (joints.empty()) continue;
    metrics.push_back(
        travel_metric("error", fmt::format("kind: tracking_error{}", window), is_angular));
    metrics.back().definition += fmt::format(", joint: [{}]", joints);
  }
  return metrics;
}

std::string metrics_and_limits(const std::vector<LimitedMetric>& metrics,
                               const std::string& margin) {
  if (metrics.empty()) return "";
  std::string text = margin + "metrics:\n";
  Names limits;
  for (const auto& [name, definition, limit, tolerance] : metrics) {
    text += fmt::format("{}  {}: {{{}}}\n", margin, name, definition);
    if (limit != 0) limits.push_back(fmt::format("{}: {{max: {}}}", name, limit));
  }
  return fmt::format("{}{}limits: {{{}}}\n", text, margin, join(limits, ", "));
}

std::string tolerances_text(const Exercise& exercise) {
  std::map<std::string, double> tolerances;
  const auto add = [&](const std::vector<LimitedMetric>& metrics) {
    for (const LimitedMetric& metric : metrics)
      tolerances[metric.name] = std::max(tolerances[metric.name], metric.tolerance);
  };
  add(exercise.metrics);
  for (const Variant& variant : exercise.variants) add(variant.metrics);
  std::string text = "tolerances:  # For `steel-sweep compare`.\n";
  for (const auto& [name, tolerance] : tolerances)
    text += fmt::format("  {}: {{abs: {}, rel: 10%}}\n", name, short_number(tolerance, 2));
  return text;
}

std::string doublings_to(int most) {
  Names values;
  for (int value = 1; value <= most; value *= 2) values.push_back(std::to_string(value));
  return join(values, ", ");
}

}  // namespace

std::string heavy_pose(const Robot& robot) {
  Names entries;
  for (const RobotJoint& joint : robot.joints) {
    if (!joint.reach) continue;
    for (const char* key : {"q", "target"})
      entries.push_back(fmt::format("{}: {}",
                                    yaml_scalar(fmt::format("joints.{}.{}", joint.name, key)),
                                    short_number(*joint.reach)));
  }
  return join(entries, ", ");
}

Exercise hold_exercise(const Robot& robot, const std::string& pose) {
  constexpr double kMaxSpeed = 0.1;  // rad/s
  Exercise hold = {.name = "hold",
                   .aim = fmt::format("The drives hold {} under gravity, and keep still.",
                                      pose.empty() ? "the start pose" : "an outstretched pose"),
                   .duration = 3,
                   .set = pose,
                   .metrics = error_metrics(robot, "", true),
                   .tunes_gains = true};
  int count = 0;
  for (const RobotJoint& joint : robot.joints) {
    if (!joint.is_follower || joint.start == 0) continue;
    hold.metrics.push_back(
        travel_metric(fmt::format("mimic_{}", ++count),
                      fmt::format("kind: tracking_error, joint: {}, target: {}",
                                  yaml_scalar(joint.name), number_node(joint.start).text),
                      joint.is_angular));
  }
  if (const std::string hinges = joints_of_kind(robot, true, true); !hinges.empty())
    hold.metrics.push_back(
        {"speed", fmt::format("kind: joint_speed, reduce: max, from: 1, joint: [{}]", hinges),
         kMaxSpeed});
  return hold;
}

Exercise step_exercise(const Robot& robot) {
  return {.name = "step",
          .aim = "Each joint in turn moves to a new target, and all settle within half a second.",
          .duration = 1,
          .set = "",
          .metrics = error_metrics(robot, ", from: 0.5", false),
          .tunes_gains = true};
}

Variant step_variant(const RobotJoint& joint, double step) {
  return {joint.name,
          fmt::format("{}: {}", yaml_scalar("joints." + joint.name + ".target"),
                      short_number(joint.start + step, 4)),
          {travel_metric("overshoot", "kind: overshoot, joint: " + yaml_scalar(joint.name),
                         joint.is_angular)}};
}

Exercise motion_exercise(const Robot& robot) {
  return {
      .name = "motion",
      .aim = "Each joint in turn travels to each end of its range, and its link gets there too.",
      .duration = 2,
      .set = "",
      .metrics = error_metrics(robot, ", reduce: final", false),
      .tunes_gains = true};
}

// The jittered worlds show `compare` how much of a change in a landing is chance.
Exercise rest_exercise(std::string name, std::string aim, double duration, const Robot& robot) {
  constexpr double kMaxDepth = 2;            // mm
  constexpr double kEnergyTolerance = 0.01;  // J/kg, a rise of 1 mm
  constexpr double kSpeedTolerance = 0.05;   // m/s
  return {std::move(name),
          std::move(aim),
          duration,
          "worlds: 8, jitter_xy: 1 * mm, jitter_yaw: 1 * deg",
          {{"penetration_mm", "kind: penetration, from: 1", kMaxDepth},
           {"energy_gain_J", "kind: energy_gain", 0, kEnergyTolerance * robot.mass},
           {"speed", "kind: residual_speed", 0, kSpeedTolerance}}};
}

std::string judging_text(const Exercise& exercise) {
  std::string text = metrics_and_limits(exercise.metrics, "");
  if (!exercise.variants.empty()) text += "variants:\n";
  for (const auto& [label, set, metrics, remark] : exercise.variants) {
    text += fmt::format("  - label: {}{}\n    set: {{{}}}\n{}", yaml_scalar(label),
                        remark.empty() ? "" : "  # " + printable(remark), set,
                        metrics_and_limits(metrics, "    "));
  }
  return text;
}

std::string sweep_text(const Exercise& exercise, const std::string& scene, int fineness) {
  std::string text = fmt::format(
      "# {}\n# The limits are what most tasks can accept. Put in your own.\nscene: {}\n"
      "set: {{duration: {}{}",
      exercise.aim, yaml_scalar(scene), exercise.duration,
      exercise.set.empty() ? "" : ",\n  " + exercise.set);
  text += exercise.variants.empty()
              ? fmt::format(
                    "}}\ngrid: {{substeps: [{0}, {1}, {2}], iterations: [{0}, {2}]}}\n"
                    "gate: any\n",
                    fineness / 4, fineness / 2, fineness)
              : fmt::format(", substeps: {0}, iterations: {0}}}\n", fineness);
  text += judging_text(exercise) + tolerances_text(exercise);
  text +=
      fmt::format("search:  # For `steel-sweep tune`.\n  substeps: [{0}]\n  iterations: [{0}]\n",
                  doublings_to(2 * fineness));
  if (exercise.tunes_gains)
    text += "  params.stiffness: [0.5, 1, 2, 4]\n  params.zeta: [0.7, 1, 1.5]\n";
  return text;
}

}  // namespace steel_sweep
