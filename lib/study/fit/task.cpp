#include "lib/study/fit/task.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/base/caps.h"
#include "lib/io/files/files.h"
#include "lib/io/import/scene_files.h"
#include "lib/io/scene/read_scene.h"
#include "lib/io/scene/trajectory.h"
#include "lib/io/yaml/read_values.h"
#include "lib/io/yaml/write_yaml.h"
#include "lib/study/check/check.h"
#include "lib/study/fit/unknowns.h"
#include "lib/study/fit/windows.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

constexpr double kUsualStep = 1e-3;  // s
constexpr double kReferenceFps = 200;

Node without(Node map, const Names& keys) {
  std::erase_if(map.items, [&](const Node& entry) { return contains(keys, entry.key); });
  return map;
}

// Returns the entries of `logs` as maps, each of one kind.
std::vector<Node> log_entries(const Node& root) {
  std::vector<Node> entries;
  const Node& logs = require(root, "logs", "list CSV files, as in `logs: [{file: chirp.csv}]`");
  for (const Node* item : one_or_many(logs)) {
    Node& entry = entries.emplace_back(item->is_scalar() ? map_node({{"file", *item}}) : *item);
    place_all(entry, item->place);
    Names keys = {"file", "interpolate", "columns", "scale", "start", "hold_out", "dt"};
    if (entry.find("replay") != nullptr) keys = {"replay", "run", "hold_out"};
    if (entry.find("solver") != nullptr) keys = {"solver", "set", "hold_out"};
    expect_keys(entry, keys, "a log");
    require(entry, keys[0], "give a CSV `file`, a `replay`, or a `solver` to run the scene on");
  }
  return entries;
}

bool is_held_out(const Node& entry) {
  return entry.find("hold_out") != nullptr && read_boolean(*entry.find("hold_out"));
}

// Returns the log's file as a pinned `trajectory`.
Node pinned_log(const Node& entry, const fs::path& folder, std::vector<InputFile>& inputs) {
  Node holder = map_node({{"trajectory", without(entry, {"hold_out", "dt"})}});
  pin_task_files(holder, folder, inputs);
  return *holder.find("trajectory");
}

// The log's commands take the place of the scene's, and the run lasts as long as the log.
Layer variant_for_csv(const Layer& base, const Node& block) {
  Layer variant = base;
  const double end = trajectory_end(block);
  if (!(end > 0))
    throw InputError(block.find("file")->place, "the log ends before the run starts",
                     "check its times, and `start`");
  SceneSource scene = *base.scene;
  if (has_commands(block)) {
    scene.root = without(std::move(scene.root), {"controller"});
    put(scene.root, "trajectory", block);
  }
  scene.root = without(std::move(scene.root), {"metrics"});
  variant.scene = std::make_shared<const SceneSource>(std::move(scene));
  variant.set = read_command_line({"duration=" + format_exact(end + kUsualStep)}).set;
  return variant;
}

Log run_reference(const FitTask& task, const Node& entry, const Catalog& catalog,
                  const RunContext& context) {
  Sweep sweep = task.sweep;
  sweep.variants.resize(1);
  Layer& variant = sweep.variants[0] = task.sweep.top;
  variant.options_for = task.plan.runs[0].solver->name;
  // The step and the solver's options under `set` are those being fitted, and not the reference's.
  std::erase_if(variant.set, [](const Node& setting) {
    return contains({"dt", "substeps"}, setting.key);
  });
  sweep.top.set.clear();
  const Layer given = read_command_line(task.plan.overrides);
  for (const Node& setting : given.set) {
    std::erase_if(variant.set, [&](const Node& old) { return old.key == setting.key; });
    if (is_scene_setting(setting.key) || setting.key == "duration") variant.set.push_back(setting);
  }
  Layer own;
  own.set = {*entry.find("solver")};
  if (const Node* settings = entry.find("set")) {
    expect_map(*settings, "settings and their values");
    own.set.insert(own.set.end(), settings->items.begin(), settings->items.end());
  }
  const std::vector<Run> runs = plan_trials(sweep, own, {}, {}, catalog);
  if (runs.empty())
    throw InputError(entry.place, "the solver rejects these settings",
                     "try them with `steel-sweep run`");
  const double dt = runs[0].clock.dt;
  Plan plan;
  plan.runs = {Replanner(sweep, plan, catalog)
                   .changed(runs[0], {"dt=" + format_exact(dt),
                                      "fps=" + format_exact(std::min(kReferenceFps, 1 / dt))})
                   .value_or(runs[0])};
  add_checks(plan);
  return log_from_run(plan.runs[0], entry.place, context);
}

void refuse_unfit_runs(const Plan& plan, const Node& root) {
  for (const Run& run : plan.runs) {
    const auto refuse = [&](const std::string& cause, const std::string& remedy) {
      throw InputError(root.find("scene")->place, cause, remedy);
    };
    if (!is_built_in(run))
      refuse(fmt::format("`fit` needs a built-in solver, and not `{}`", run.solver->name),
             "to reproduce that solver's run, name it in a log: `logs: [{solver: mujoco}]`");
    if (has_controller(run))
      refuse("`fit` cannot run a `controller`",
             "record its commands with --trace, and fit to a log that has them");
    for (std::size_t dof = 0; dof < run.model().dofs.size(); ++dof) {
      if (run.model().dofs[dof].has_explicit_pd &&
          std::isfinite(run.model().axis_of(dof).target_rate))
        refuse("`fit` cannot follow a `target_rate` into an explicit PD",
               "log the ramped target, and remove `target_rate`");
    }
    for (const ErrorFinding& error : run.errors) {
      if (!contains(run.allowed, error.code) && error.code != "unstable-joint")
        refuse("the model has an error: " + error.message,
               fmt::format("mend it, or accept it with `--allow {}`", error.code));
    }
  }
}

// Without a step of the user's, the step is short enough for every drive's period.
void choose_step(FitTask& task, const Catalog& catalog) {
  constexpr double kMostOmegaDt = 0.25;
  constexpr double kShortestStep = 1e-4;
  const Run& run = task.plan.runs[0];
  const auto is_of_solver = [&](const Unknown& unknown) { return !is_scene_setting(unknown.key); };
  task.is_continuous = !contains(run.assigned, "dt") && !contains(run.assigned, "substeps") &&
                       std::ranges::none_of(task.unknowns, is_of_solver) &&
                       std::ranges::none_of(task.logs, &Log::starts_as_scene) &&
                       run.solver->is_steel;
  if (!task.is_continuous) return;
  double dt = kUsualStep;
  const CheckReport report = check_plan(task.plan);
  for (const SpringFigures& spring : report.runs[0].mechanics->springs) {
    while (spring.omega_n() * dt > kMostOmegaDt && dt / 2 >= kShortestStep) dt /= 2;
  }
  task.sweep.top.set.push_back(read_command_line({"dt=" + format_exact(dt)}).set[0]);
  task.plan = make_plan(task.sweep, task.plan.overrides, catalog);
  add_checks(task.plan);
}

// A log's dry friction is seldom Coulomb's. If it reverses early, it passes for armature.
void allow_for_friction_lead(FitTask& task) {
  constexpr double kLongestLead = 0.02;  // s
  const auto fits = [&](const char* field) {
    return std::ranges::any_of(task.unknowns, [&](const Unknown& unknown) {
      return unknown.key.starts_with("joints.") && unknown.key.ends_with(field);
    });
  };
  const bool is_given = std::ranges::any_of(
      task.plan.runs[0].model().dofs, [](const ModelDof& dof) { return dof.friction_lead > 0; });
  if (task.is_continuous && fits(".friction") && !fits(".friction_lead") && !is_given)
    task.unknowns.push_back({{0, kLongestLead}, "joints.*.friction_lead", {}, true});
}

// Finds now what would be wrong with a value between the bounds, and refuses a job that is too
// large.
void check_bounds(FitTask& task, const Catalog& catalog, const Node& block) {
  constexpr double kMostNumbers = 2e8;  // In the Jacobian.
  const Replanner replanner(task.sweep, task.plan, catalog);
  for (const double share : {0, 1}) {
    const std::optional<Run> run =
        replanner.changed(task.plan.runs[0], task.settings_at(Shares(task.unknowns.size(), share)));
    if (!run)
      throw InputError(block.key_place, "the solver rejects these settings together",
                       "fit fewer, or narrow the bounds");
    for (const ModelDof& dof : run->model().dofs)
      task.longest_delay = std::max(task.longest_delay, dof.delay);
  }
  double numbers = 0;
  for (const Log& log : task.logs)
    numbers += static_cast<double>(log.times.size() * log.channels.size() *
                                   (task.unknowns.size() + 2 * log.channels.size()));
  if (numbers > kMostNumbers)
    throw InputError(
        block.key_place,
        fmt::format("the logs and unknowns make {:.3g} derivatives, and the limit is {:.0g}",
                    numbers, kMostNumbers),
        "keep every tenth row, or a shorter stretch of the log");
  double commands = 0;  // Each difference holds its own, for every step.
  for (const Run& run : task.plan.runs)
    commands += static_cast<double>(run.clock.steps) *
                static_cast<double>(run.model().dofs.size() * (task.unknowns.size() + 1));
  check_memory(commands * sizeof(DofControl), block.key_place, "this fit",
               "fit a shorter stretch of the log, or fewer numbers");
}

// An interval from a few rows would be tight by chance.
void refuse_short_logs(const FitTask& task, const std::vector<Node>& entries) {
  constexpr std::size_t kForEachUnknown = 10;
  std::vector<std::size_t> counts(task.logs.size());
  std::size_t fitted = 0;
  for (const Window& window : windows_of(task)) {
    const Log& log = task.logs[window.log];
    for (const Channel& channel : log.channels) {
      const auto count = static_cast<std::size_t>(
          std::ranges::count_if(std::span(channel.values).subspan(window.first_row, window.rows),
                                [](double value) { return !std::isnan(value); }));
      counts[window.log] += count;
      if (!log.is_held_out) fitted += count;
    }
  }
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] == 0 || fitted < kForEachUnknown * task.unknowns.size())
      throw InputError(
          entries[index].place,
          fmt::format("the log is too short: it has {} usable measurements", counts[index]),
          fmt::format(
              "log for longer: a fit needs {} for each unknown, in stretches of ten rows or more",
              kForEachUnknown));
  }
}

}  // namespace

const Names& fit_keys() {
  static const Names keys = {"scene", "logs",           "fit",   "set", "window", "method",
                             "allow", "import_options", "format"};
  return keys;
}

Names FitTask::settings_at(const Shares& shares) const {
  Names settings;
  for (std::size_t index = 0; index < unknowns.size(); ++index)
    settings.push_back(unknowns[index].key + "=" +
                       format_exact(unknowns[index].value_at(shares[index])));
  return settings;
}

FitTask read_fit(const fs::path& file, const Names& overrides, const Names& allowed,
                 const Catalog& catalog, const RunContext& context) {
  Document document = load_input(file);
  const Node root = document.root;
  const fs::path folder = document.path.parent_path();
  expect_keys(root, fit_keys(), "a fit");
  require(root, "scene", "name the model, as in `scene: leg.urdf`");
  const Node& block = require(
      root, "fit", "list the numbers to find, as in `joints.knee.damping: {min: 0, max: 1}`");
  const std::vector<Node> entries = log_entries(root);
  if (std::ranges::all_of(entries, is_held_out))
    throw InputError(root.find("logs")->place, "there is no log to fit to",
                     "add one without `hold_out`");
  if (const Layer given = read_command_line(overrides); !given.grid.empty())
    throw InputError(given.grid[0].place, "a fit takes one value for each setting",
                     "to find a value, put the setting under `fit`");

  FitTask task;
  task.name = document.path.stem().string();
  document.root = without(root, {"logs", "fit", "window", "method"});
  task.sweep = read_sweep(std::move(document), catalog.importer);
  for (const std::string& code : allowed) allow(task.sweep, code, {});
  if (const Node* window = root.find("window")) task.window = read_number(*window, {}, kPositive);
  if (const Node* method = root.find("method")) {
    const Names names = {"auto", "local", "global"};
    task.method =
        static_cast<Method>(std::ranges::find(names, read_choice(*method, names)) - names.begin());
  }
  const Layer base = std::exchange(task.sweep.variants, {})[0];
  std::vector<Node> blocks;
  for (const Node& entry : entries) {
    const bool is_csv = entry.find("file") != nullptr;
    blocks.push_back(is_csv ? pinned_log(entry, folder, task.sweep.inputs) : entry);
    task.sweep.variants.push_back(is_csv ? variant_for_csv(base, blocks.back()) : base);
  }
  task.plan = make_plan(task.sweep, overrides, catalog);
  add_checks(task.plan);
  refuse_unfit_runs(task.plan, root);
  task.unknowns = read_unknowns(block, task.plan.runs[0]);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Node& entry = blocks[index];
    const Run& run = task.plan.runs[index];
    const Node* replay = entry.find("replay");
    task.logs.push_back(entry.find("file") != nullptr ? log_from_csv(entry, run)
                        : replay != nullptr
                            ? log_from_replay(entry, path_from(folder, read_text(*replay)), run)
                            : run_reference(task, entry, catalog, context));
    task.logs.back().is_held_out = is_held_out(entries[index]);
    if (const Node* step = entries[index].find("dt"))
      task.logs.back().step = read_number(*step, {}, {0, 0.1});
  }
  choose_step(task, catalog);
  allow_for_friction_lead(task);
  check_bounds(task, catalog, block);
  refuse_short_logs(task, entries);
  return task;
}

}  // namespace steel_sweep
