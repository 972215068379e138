// A scene and sweeps for a URDF or MJCF model.
#include <fmt/core.h>

#include <algorithm>

#include "lib/base/files.h"
#include "lib/input/write_yaml.h"
#include "lib/plan/sweep.h"
#include "lib/starter/robot.h"
#include "lib/starter/starter.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

constexpr double kDropHeight = 0.05;  // m
constexpr double kHangHeight = 0.3;   // m
constexpr int kFinestSubsteps = 16;
constexpr int kMostIterations = 16;

// A metric, and the least limit that is worth setting on it.
struct Gauge {
  std::string name, definition;
  double floor = 0;               // 0 for no limit.
  double alarm = kLargestNumber;  // A figure above it is poor at any settings.
};

// One run of a sweep, or one of its variants.
struct Exercise {
  std::string label, set;
  std::vector<Gauge> gauges;
};

std::string short_number(double value, int digits = 3) {
  return number_node(std::stod(format_rounded(value, digits))).text;
}

std::string drive_line(const SuggestedDrive& drive) {
  std::string keys =
      fmt::format("ke: {} * stiffness, kd: {} * zeta * sqrt(stiffness), target: {}",
                  short_number(drive.ke), short_number(drive.kd), number_node(drive.start).text);
  if (drive.is_moved) keys += ", q: " + number_node(drive.start).text;
  return fmt::format("  {}: {{{}}}{}\n", yaml_scalar(drive.joint), keys,
                     drive.is_given ? "  # The model's own gains." : "");
}

std::string joints_of_kind(const Robot& robot, bool turns) {
  Names names;
  for (const SuggestedDrive& drive : robot.drives) {
    if (drive.turns == turns) names.push_back(yaml_scalar(drive.joint));
  }
  return join(names, ", ");
}

std::vector<Gauge> holding_gauges(const Robot& robot) {
  std::vector<Gauge> gauges;
  if (const std::string hinges = joints_of_kind(robot, true); !hinges.empty())
    gauges.push_back({"error_deg",
                      fmt::format("kind: tracking_error, unit: deg, from: 1, joint: [{}]", hinges),
                      0.1});
  if (const std::string slides = joints_of_kind(robot, false); !slides.empty())
    gauges.push_back({"error_mm",
                      fmt::format("kind: tracking_error, unit: mm, from: 1, joint: [{}]", slides),
                      0.5});
  return gauges;
}

Exercise step_exercise(const SuggestedDrive& drive) {
  const std::string joint = yaml_scalar(drive.joint);
  const double floor = std::abs(drive.step) * (drive.turns ? 180 / portable::kPi : 1e3) / 20;
  const char* unit = drive.turns ? "deg" : "mm";
  return {
      drive.joint,
      fmt::format("{}: {}", yaml_scalar("joints." + drive.joint + ".target"),
                  short_number(drive.start + drive.step, 4)),
      {{"overshoot_percent", fmt::format("kind: overshoot, joint: {}, unit: \"%\"", joint), 5, 20},
       {fmt::format("error_{}", unit),
        fmt::format("kind: tracking_error, joint: {}, unit: {}, from: 0.5", joint, unit), floor},
       {"settling_s", fmt::format("kind: settling_time, joint: {}, band: {}", joint,
                                  short_number(std::abs(drive.step) / 10))}}};
}

class ProjectWriter {
 public:
  ProjectWriter(fs::path model, fs::path folder, const Catalog& catalog, const Workshop& workshop)
      : model_(std::move(model)),
        folder_(std::move(folder)),
        name_(model_.stem().string()),
        catalog_(&catalog),
        workshop_(&workshop) {}

  Starter write() {
    const Plan plan = make_plan(model_, {}, *catalog_);
    const Robot robot = study(plan.runs.at(0));
    if (const Node* notes = plan.runs[0].subject->document->find("notes")) {
      for (const Node& note : notes->items) starter_.notes.push_back(note.text);
    }
    std::ranges::copy(robot.warnings, std::back_inserter(starter_.notes));
    for (const std::string& option : robot.switches) switches_ += option + ", ";
    if (robot.drives.empty()) {
      add_scene(name_, robot, "");
      add_sweep("settle", "Everything comes to rest without sinking in.", {resting_exercise()}, 5,
                false);
      return starter_;
    }
    add_held(robot);
    if (!robot.floats) return starter_;
    add_scene(name_ + "-floating", robot, "floating: true, " + lifted(robot, kDropHeight));
    add_sweep("drop", "Dropped 5 cm, it lands without sinking in.", {resting_exercise()}, 3, false);
    return starter_;
  }

 private:
  static Exercise resting_exercise() {
    return {"",
            "",
            {{"penetration_mm", "kind: penetration, from: 1", 1},
             {"energy_gain_J", "kind: energy_gain"},
             {"speed", "kind: residual_speed"}}};
  }

  static std::string lifted(const Robot& robot, double height) {
    return fmt::format("position: [0, 0, {}], ", short_number(height - robot.lowest, 4));
  }

  // Entries of `set`; none if the start is about as heavy, or if the pose cannot be held.
  std::string heavy_pose(const Robot& robot) const {
    Names entries;
    for (const SuggestedDrive& drive : robot.drives) {
      if (!drive.reach) continue;
      for (const char* key : {"q", "target"})
        entries.push_back(fmt::format("{}: {}",
                                      yaml_scalar(fmt::format("joints.{}.{}", drive.joint, key)),
                                      short_number(*drive.reach)));
    }
    if (entries.empty() || !robot.warnings.empty()) return "";
    const std::string pose = join(entries, ", ");
    return study(plan_of(fmt::format("set: {{{}}}", pose)).runs.at(0)).overlaps ? "" : pose;
  }

  void add_held(Robot robot) {
    const std::string placing =
        robot.floats ? "floating: false, " + lifted(robot, kHangHeight) : "";
    if (robot.floats) {
      // Hung up, the joints carry only the limbs.
      add_scene(name_, {}, placing);
      robot.drives = study(plan_of("").runs.at(0)).drives;
      starter_.files.pop_back();
    }
    add_scene(name_, robot, placing);
    const std::string pose = robot.floats ? "" : heavy_pose(robot);
    add_sweep("hold",
              fmt::format("The drives hold {} under gravity.",
                          pose.empty() ? "the start pose" : "an outstretched pose"),
              {{"", pose, holding_gauges(robot)}}, 5, true);
    std::vector<Exercise> steps;
    if (!pose.empty()) steps.push_back({"held outstretched", pose, holding_gauges(robot)});
    for (const SuggestedDrive& drive : robot.drives) {
      if (drive.step != 0) steps.push_back(step_exercise(drive));
    }
    if (!steps.empty())
      add_sweep("step",
                "Each joint in turn moves to a new target, and settles within half a second.",
                steps, 1, true);
  }

  std::string path_of(const fs::path& file) const {
    return yaml_scalar(path_seen_from(folder_ / "scenes", file));
  }

  void add_scene(const std::string& name, const Robot& robot, const std::string& placing) {
    const ImportOptions& options = catalog_->importer.options;
    std::string keys = fmt::format("file: {}, {}", path_of(model_), placing);
    if (options.floating == true && placing.empty()) keys += "floating: true, ";
    if (robot.overlaps_itself) keys += "self_collision: false, ";
    if (options.repair) keys += "repair: true, ";
    if (!options.keyframe.empty())
      keys += fmt::format("keyframe: {}, ", yaml_scalar(options.keyframe));
    Names roots;
    for (const std::string& root : options.search_roots) roots.push_back(path_of(root));
    if (!roots.empty()) keys += fmt::format("package_path: [{}], ", join(roots, ", "));
    std::string text = fmt::format("import:\n  - {{{}}}\n", keys.substr(0, keys.size() - 2));
    if (robot.overlaps_itself)
      text.insert(0, "# Its links overlap at the start, so they do not collide with each other.\n");
    if (!robot.has_ground && keys.find("floating: true") != std::string::npos)
      text += "ground: true\n";
    if (!robot.drives.empty())
      text += fmt::format(
          "\n# Each drive is critically damped on its joint's inertia. Its ω_n is {} rad/s, or "
          "more where\n# its load would bend it by over 0.02 rad or 2 mm. These two scale them "
          "all.\n"
          "params: {{stiffness: 1, zeta: 1}}\njoints:\n",
          kSuggestedFrequency);
    for (const SuggestedDrive& drive : robot.drives) text += drive_line(drive);
    starter_.files.push_back({fmt::format("scenes/{}.yaml", name), text});
    scene_ = starter_.files.back();
  }

  // Of the latest scene, which is not on the disk yet.
  Plan plan_of(const std::string& sweep, const Names& overrides = {}) const {
    Node root = sweep.empty() ? map_node() : parse_yaml(name_, sweep);
    put(root, "scene", parse_yaml(scene_.name, scene_.text));
    return make_plan({folder_ / scene_.name, "", root}, overrides, *catalog_);
  }

  static std::string entries_of(const Exercise& exercise, const std::string& margin) {
    std::string text = margin + "metrics:\n";
    for (const Gauge& gauge : exercise.gauges)
      text += fmt::format("{}  {}: {{{}}}\n", margin, gauge.name, gauge.definition);
    return text;
  }

  std::string capacities() const {
    return capacity_ == 0
               ? ""
               : fmt::format("free_body_constraint_max: {0}, articulation_constraint_max: {0}, ",
                             capacity_);
  }

  // Under each contact order, from a jittered start too, and with room for its rows.
  std::vector<RunResult> try_out(const Exercise& exercise, double duration) {
    constexpr int kMostRows = 1 << 18;
    for (;; capacity_ = std::max(4 * capacity_, 2048)) {
      const Plan plan =
          plan_of(fmt::format("set: {{{}{}duration: {}, substeps: {}, iterations: {}, worlds: 2, "
                              "jitter_xy: 1e-4, jitter_yaw: 1e-3, {}}}\n{}",
                              switches_, capacities(), duration, kFinestSubsteps, kMostIterations,
                              exercise.set, entries_of(exercise, "")),
                  {"contact_order=interleaved,by_pair,shuffled"});
      std::vector<Job> jobs;
      for (const Run& run : plan.runs)
        jobs.push_back({.run = &run, .worlds = run.worlds, .stops_early = true});
      std::vector<RunResult> results = simulate(jobs, *workshop_, "finding limits");
      const auto overflowed = [](const RunResult& result) {
        return result.diagnosis.status == Status::kOverflow;
      };
      if (capacity_ >= kMostRows || std::ranges::none_of(results, overflowed)) return results;
    }
  }

  // Twice the worst figure.
  std::string limits_for(const Exercise& exercise, double duration, const std::string& file) {
    const std::vector<RunResult> results = try_out(exercise, duration);
    const auto failed =
        std::ranges::find_if(results, [](const RunResult& result) { return !result.passed(); });
    if (failed != results.end())
      starter_.notes.push_back(
          fmt::format("warning: {} fails at its finest settings: {}; see `steel-sweep check` on it",
                      file, reason_for(*failed)));
    Names limits;
    for (std::size_t index = 0; index < exercise.gauges.size(); ++index) {
      double limit = exercise.gauges[index].floor;
      if (limit == 0) continue;
      for (const RunResult& result : results)
        limit = result.passed() ? std::max(limit, 2 * result.figures[index].max) : limit;
      if (limit > 2 * exercise.gauges[index].alarm)
        starter_.notes.push_back(fmt::format(
            "warning: in {}, `{}` has {} {} even at the finest settings, so its limit "
            "is loose; it may lack the effort to brake",
            file, exercise.label, exercise.gauges[index].name, short_number(limit / 2, 2)));
      limits.push_back(
          fmt::format("{}: {{max: {}}}", exercise.gauges[index].name, short_number(limit, 2)));
    }
    return fmt::format("limits: {{{}}}\n", join(limits, ", "));
  }

  void add_sweep(const std::string& job, const std::string& aim,
                 const std::vector<Exercise>& exercises, double duration, bool tunes_gains) {
    const std::string file = fmt::format("sweeps/{}-{}.yaml", name_, job);
    std::string text = fmt::format(
        "# {}\n# A limit starts at twice what {} substeps of {} iterations give. Put in your "
        "own.\nscene: {}\n",
        aim, kFinestSubsteps, kMostIterations, yaml_scalar("../" + scene_.name));
    std::string body =
        exercises[0].label.empty()
            ? fmt::format("{}}}\ngrid: {{substeps: [4, 8, {}], iterations: [4, {}]}}\ngate: any\n",
                          exercises[0].set.empty() ? "" : ",\n  " + exercises[0].set,
                          kFinestSubsteps, kMostIterations)
            : fmt::format(", substeps: {}, iterations: {}}}\nvariants:\n", kFinestSubsteps,
                          kMostIterations);
    for (const Exercise& exercise : exercises) {
      const std::string margin = exercise.label.empty() ? "" : "    ";
      if (!exercise.label.empty())
        body += fmt::format("  - label: {}\n    set: {{{}}}\n", yaml_scalar(exercise.label),
                            exercise.set);
      body += entries_of(exercise, margin) + margin + limits_for(exercise, duration, file);
    }
    text += fmt::format("set: {{{}{}duration: {}{}", switches_, capacities(), duration, body);
    text +=
        "search:  # For `steel-sweep tune`.\n  substeps: [1, 2, 4, 8, 16, 32]\n  iterations: [1, "
        "2, 4, 8, 16, 32]\n";
    if (tunes_gains) text += "  params.stiffness: [0.5, 1, 2, 4]\n  params.zeta: [0.7, 1, 1.5]\n";
    starter_.files.push_back({file, text});
  }

  fs::path model_, folder_;
  std::string name_;
  const Catalog* catalog_;
  const Workshop* workshop_;
  std::string switches_;  // Entries of `set`, each with its comma.
  int capacity_ = 0;      // Rows; 0 while the defaults will do.
  StarterFile scene_;     // The latest.
  Starter starter_;
};

}  // namespace

Starter project_for(const fs::path& model, const fs::path& folder, const Catalog& catalog,
                    const Workshop& workshop) {
  return ProjectWriter(model, folder, catalog, workshop).write();
}

}  // namespace steel_sweep
