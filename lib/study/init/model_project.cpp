// Writes a scene and sweeps for a URDF or MJCF model. Each sweep is tried, to find the substeps and
// iterations that it needs.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "lib/io/files/files.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/study/check/check.h"
#include "lib/study/init/exercises.h"
#include "lib/study/init/gate.h"
#include "lib/study/init/project.h"
#include "lib/study/init/robot_scene.h"
#include "lib/study/init/strokes.h"
#include "lib/study/sweep/own_file.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

constexpr double kDropHeight = 0.05;  // m
constexpr double kHangHeight = 0.3;   // m

// Fineness is the number of both substeps and iterations. It is doubled until an exercise passes.
constexpr int kFirstFineness = 16;
constexpr int kLastFineness = 64;

class ProjectWriter {
 public:
  ProjectWriter(const fs::path& model, const fs::path& folder, const Catalog& catalog,
                const RunContext& context)
      : folder_(folder),
        name_(model.stem().string()),
        catalog_(&catalog),
        context_(&context),
        placing_{model, folder / "scenes", catalog.importer.options},
        gate_{model, folder, catalog.importer.options} {}

  Project write() {
    const Plan plan = make_plan(placing_.model, {}, *catalog_);
    if (const Node* notes = plan.runs.at(0).compiled->document->find("notes")) {
      for (const Node& note : notes->items) project_.notes.push_back(note.text);
    }
    if (const Node* dropped = plan.runs[0].compiled->document->find("dropped")) {
      has_dropped_parts_ = !dropped->items.empty();
      for (const Node& line : dropped->items)
        warn(line.text + "; so the sweeps are `invalid` until you add `allow: [dropped]` to them");
    }
    // A URDF cannot say that a joint has no motor: an effort of 0 stands for one not known. Nor
    // does an MJCF without any actuator say so.
    const Node* actuators = plan.runs[0].compiled->document->find("actuators");
    drives_all_ = is_urdf(plan.runs[0]) ||
                  (is_mjcf(plan.runs[0]) && (actuators == nullptr || actuators->items.empty()));
    start_.joints = legal_start(plan.runs[0].model());
    const Robot robot = study_as_placed();
    if (!robot.has_drives()) {
      if (robot.floats || placing_.options.floating == true)
        placing_.height = kDropHeight - robot.lowest;
      add_scene(name_, robot);
      add_sweep(rest_exercise("settle", "Everything comes to rest without sinking in.", 5, robot));
    } else if (robot.floats) {
      add_floating(robot);
    } else {
      add_scene(name_, robot);
      add_driven_sweeps(robot, holdable_pose(robot));
    }
    gate_.needs_engines = !is_urdf(plan.runs[0]);
    add_gate(gate_, project_);
    return project_;
  }

 private:
  Robot study_as_placed() {
    scene_ = {"scenes/" + name_ + ".yaml", scene_text(placing_, start_)};
    Robot robot = study(plan_of("").runs.at(0), drives_all_);
    for (std::size_t joint = 0; joint < robot.joints.size(); ++joint)
      robot.joints[joint].is_moved = start_.joints[joint].is_moved;
    return robot;
  }

  void add_floating(const Robot& robot) {
    // With the base fixed in the air, the joints carry only the limbs.
    placing_.options.floating = false;
    placing_.height = kHangHeight - robot.lowest;
    const Robot hung = study_as_placed();
    add_scene(name_, hung);
    add_driven_sweeps(hung, "");
    placing_.options.floating = true;
    placing_.height = kDropHeight - robot.lowest;
    add_scene(name_ + "-floating", robot);
    add_sweep(rest_exercise("drop", "Dropped 5 cm, it lands without sinking in.", 3, robot));
  }

  // Returns the heavy pose, or "" if no pose is far heavier than the start or the robot cannot hold
  // it.
  std::string holdable_pose(const Robot& robot) {
    for (const std::string& weakness : robot.too_weak_to_reach)
      warn(weakness + "; no gains mend that, so the sweeps stay near the start");
    const std::string pose = heavy_pose(robot);
    if (pose.empty() || !robot.too_weak_to_reach.empty() || !robot.too_weak_to_start.empty())
      return "";
    const Plan plan = plan_of(fmt::format("set: {{{}}}", pose));
    return study(plan.runs.at(0), drives_all_).overlaps ? "" : pose;
  }

  void add_driven_sweeps(const Robot& robot, const std::string& pose) {
    for (const std::string& weakness : robot.too_weak_to_start)
      warn(weakness +
           "; no gains mend that, so the sweeps fail until the limit, the masses or "
           "the start are corrected");
    for (const std::string& jam : robot.jammed) warn(jam + "; so it takes no step");
    const Exercise hold = hold_exercise(robot, pose);
    const std::optional<int> fineness =
        robot.too_weak_to_start.empty() ? fineness_for(hold, &robot) : std::nullopt;
    add_sweep(hold, fineness.value_or(kFirstFineness), fineness.has_value());
    Exercise step = step_exercise(robot);
    const auto [needed, passes] = add_steps(robot, step, fineness);
    if (!pose.empty()) step.variants.insert(step.variants.begin(), {"held outstretched", pose});
    if (!step.variants.empty()) add_sweep(step, needed, passes);
    add_motion(robot, fineness ? std::optional(needed) : std::nullopt);
  }

  // Nothing is tried without a fineness.
  void add_motion(const Robot& robot, std::optional<int> fineness) {
    const Plan plan = plan_of("");
    const SceneModel& model = plan.runs.at(0).model();
    std::vector<Stroke> strokes = strokes_of(model, robot);
    Exercise motion = motion_exercise(robot);
    if (fineness) shorten_failing_strokes(model, motion, *fineness, strokes);
    for (const Stroke& stroke : strokes) motion.variants.push_back(motion_variant(model, stroke));
    if (!motion.variants.empty())
      add_sweep(motion, fineness.value_or(kFirstFineness), fineness.has_value());
  }

  // Halves a stroke that fails, twice, and then drops it. The trial's limits are a little tighter
  // than the sweep's, so that the least change to the model does not tip a verdict.
  void shorten_failing_strokes(const SceneModel& model, Exercise trial, int fineness,
                               std::vector<Stroke>& strokes) {
    constexpr int kTries = 3;
    for (LimitedMetric& metric : trial.metrics) metric.limit *= 0.9;
    std::vector<Stroke*> untried;
    for (Stroke& stroke : strokes) untried.push_back(&stroke);
    for (int tries = 1; tries <= kTries && !untried.empty(); ++tries) {
      trial.variants.clear();
      for (const Stroke* stroke : untried) trial.variants.push_back(motion_variant(model, *stroke));
      const std::vector<RunResult> results = try_out(trial, fineness);
      std::vector<Stroke*> failing;
      for (std::size_t run = 0; run < results.size(); ++run) {
        if (results[run].passed()) continue;
        Stroke& stroke = *failing.emplace_back(untried[run]);
        stroke.end = std::stod(short_number(std::midpoint(stroke.joint->start, stroke.end)));
        stroke.obstacle = "it failed: " + reason_for(results[run]);
        if (tries == kTries)
          warn(fmt::format("{} leaves out `{}`, since {}", file_of(trial),
                           trial.variants[run].label, stroke.obstacle));
      }
      untried = failing;
    }
    for (Stroke* stroke : untried) stroke->joint = nullptr;
    std::erase_if(strokes, [](const Stroke& stroke) { return stroke.joint == nullptr; });
  }

  // Tries each failing variant's joint in one direction. Variants that pass go into `step`, and out
  // of `failing`.
  void try_steps(const std::vector<const RobotJoint*>& movers, std::size_t direction, int fineness,
                 Exercise& step, std::map<std::size_t, std::string>& failing) const {
    Exercise trial = step;
    trial.variants.clear();
    std::vector<std::size_t> tried;
    for (const auto& [index, reason] : failing) {
      if (direction >= movers[index]->steps.size()) continue;
      tried.push_back(index);
      trial.variants.push_back(step_variant(*movers[index], movers[index]->steps[direction]));
    }
    if (tried.empty()) return;
    const std::vector<RunResult> results = try_out(trial, fineness);
    for (std::size_t run = 0; run < tried.size(); ++run) {
      if (direction == 0) failing[tried[run]] = reason_for(results[run]);
      if (!results[run].passed()) continue;
      failing.erase(tried[run]);
      step.variants[tried[run]] = trial.variants[run];
    }
  }

  // Finds a direction in which each joint can step, since one direction may hit another link.
  // Returns the fineness that the joints need, and whether all pass at it. Nothing is tried without
  // `holding`, the fineness at which the robot holds its pose.
  std::pair<int, bool> add_steps(const Robot& robot, Exercise& step, std::optional<int> holding) {
    std::vector<const RobotJoint*> movers;
    for (const RobotJoint& joint : robot.joints) {
      if (joint.steps.empty()) continue;
      movers.push_back(&joint);
      step.variants.push_back(step_variant(joint, joint.steps[0]));
    }
    if (!holding) {
      warn("the sweeps that move its joints are not tried, since the robot does not hold");
      return {kFirstFineness, false};
    }
    std::map<std::size_t, std::string> failing;  // The reason for each failure, by variant.
    for (std::size_t index = 0; index < movers.size(); ++index) failing[index] = "";
    int needed = *holding;
    for (int fineness = needed; fineness <= kLastFineness && !failing.empty(); fineness *= 2) {
      const std::size_t before = failing.size();
      for (const std::size_t direction : {0U, 1U})
        try_steps(movers, direction, fineness, step, failing);
      if (failing.size() < before) needed = fineness;
    }
    for (const auto& [index, reason] : failing)
      warn(
          fmt::format("in {}, `{}` fails either way, even at {} substeps and iterations: {}; it "
                      "may be blocked by another link, or lack the effort or speed",
                      file_of(step), movers[index]->name, kLastFineness, reason));
    return {needed, failing.empty()};
  }

  void add_scene(const std::string& name, const Robot& robot) {
    scene_ = {fmt::format("scenes/{}.yaml", name), scene_text(placing_, robot)};
    project_.files.push_back(scene_);
    gate_.scenes.push_back(scene_.name);
  }

  // Plans a sweep of the latest scene, which is not on the disk yet.
  Plan plan_of(const std::string& sweep) const {
    Node root = sweep.empty() ? map_node() : parse_yaml(name_, sweep);
    put(root, "scene", parse_yaml(scene_.name, scene_.text));
    return make_plan({folder_ / scene_.name, "", root}, {}, *catalog_);
  }

  // Nothing here moves a centimetre in a step, so a narrow gap finds every contact that acts. The
  // default gap would spend nine tenths of the time on links that are far apart.
  std::vector<RunResult> try_out(const Exercise& exercise, int fineness) const {
    Plan plan =
        plan_of(fmt::format("set: {{duration: {0}, substeps: {1}, iterations: {1}, material.gap: "
                            "0.005, {2}}}\nallow: [dropped]\n{3}",
                            exercise.duration, fineness, exercise.set, judging_text(exercise)));
    add_checks(plan);
    std::vector<Job> jobs;
    for (const Run& run : plan.runs)
      jobs.push_back({.run = &run, .worlds = run.worlds, .stops_early = fineness < kLastFineness});
    return simulate(jobs, *context_,
                    fmt::format("trying `{}` at {} substeps", exercise.name, fineness));
  }

  // Returns the name of the driven joint with the largest tracking error, in degrees or
  // millimetres.
  std::string stray_joint(Exercise hold, const Robot& robot) const {
    std::vector<const RobotJoint*> driven;
    hold.metrics.clear();
    hold.duration = 1;
    for (const RobotJoint& joint : robot.joints) {
      if (!joint.is_driven) continue;
      driven.push_back(&joint);
      hold.metrics.push_back(
          {fmt::format("joint_{}", driven.size()),
           fmt::format("kind: tracking_error, joint: {}, unit: {}", yaml_scalar(joint.name),
                       joint.is_angular ? "deg" : "mm")});
    }
    const std::vector<MetricStats> figures = try_out(hold, kFirstFineness)[0].figures;
    const auto worst = std::ranges::max_element(figures, {}, &MetricStats::max) - figures.begin();
    return driven.at(static_cast<std::size_t>(worst))->name;
  }

  std::optional<int> fineness_for(const Exercise& exercise, const Robot* held = nullptr) {
    std::string reason;
    for (int fineness = kFirstFineness; fineness <= kLastFineness; fineness *= 2) {
      const RunResult result = try_out(exercise, fineness)[0];
      if (result.passed()) return fineness;
      reason = reason_for(result);
    }
    if (held != nullptr) reason += fmt::format("; `{}` strays most", stray_joint(exercise, *held));
    warn(fmt::format("{} fails even at {} substeps and iterations: {}", file_of(exercise),
                     kLastFineness, reason));
    return std::nullopt;
  }

  std::string file_of(const Exercise& exercise) const {
    return fmt::format("sweeps/{}-{}.yaml", name_, exercise.name);
  }

  void add_sweep(const Exercise& exercise, int fineness, bool passes) {
    project_.files.push_back(
        {file_of(exercise), sweep_text(exercise, "../" + scene_.name, fineness)});
    gate_.sweeps.push_back({name_ + "-" + exercise.name,
                            exercise.variants.empty()
                                ? fmt::format("--set substeps={0} --set iterations={0}", fineness)
                                : "",
                            passes && !has_dropped_parts_});
  }

  void add_sweep(const Exercise& exercise) {
    const std::optional<int> fineness = fineness_for(exercise);
    add_sweep(exercise, fineness.value_or(kFirstFineness), fineness.has_value());
  }

  void warn(const std::string& text) { project_.notes.push_back("warning: " + text); }

  fs::path folder_;
  std::string name_;
  const Catalog* catalog_;
  const RunContext* context_;
  RobotScene placing_;
  GateRequest gate_;
  bool drives_all_ = false, has_dropped_parts_ = false;
  Robot start_;        // Holds only the joints' start positions.
  ProjectFile scene_;  // The scene that was made last.
  Project project_;
};

}  // namespace

Project project_for(const fs::path& model, const fs::path& folder, const Catalog& catalog,
                    const RunContext& context) {
  return ProjectWriter(model, folder, catalog, context).write();
}

}  // namespace steel_sweep
