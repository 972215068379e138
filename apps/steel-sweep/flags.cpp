#include "apps/steel-sweep/flags.h"

#include <fmt/core.h>

#include "lib/base/caps.h"

namespace steel_sweep {
namespace {

constexpr const char* kFooter =
    R"(`run` may be left out. The other commands, each with its own --help:
  tune SWEEP          Find the cheapest settings that meet the limits
  fit FILE            Find a model's numbers from logs
  compare OLD NEW     Hold new results against old ones
  view FILE           Open the page for results or a replay
  diff OLD NEW        Say what changed physically between two models
  merge SHARD...      Join the folders that --shard wrote
  check FILE...       Check gains, contacts and the model, without simulating
  init [MODEL]        Write the examples, or a scene and sweeps for a model file
  import MODEL        Write a URDF, MJCF or USD file as a scene
  capture SCRIPT      Run a Newton script, and write a sweep of it
  options [SOLVER]    List the solvers and settings
  engines [install]   Show or install Newton and MuJoCo
  export RESULTS      Write one run as a Newton script
  generate WHAT       Print the man page, shell completion or a JSON Schema

Examples:
  steel-sweep sweeps/stack.yaml
  steel-sweep scenes/stack.yaml --set iterations=4,8,16 --set relaxation=1.4
  steel-sweep scenes/stack.yaml --set solver=steel,newton.steel

Exit codes: 0 passed, 1 the gate failed, 2 bad usage or input, 3 could not run or write,
130 interrupted.)";

// A flag that is given twice takes its last value.
CLI::Option* add_flag(CLI::App& app, const std::string& name, const std::string& values,
                      const std::string& help,
                      const std::function<void(const std::string&)>& store) {
  return app.add_option_function<std::string>(name, store, help)
      ->type_name(values)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CLI::Option* add_repeatable(CLI::App& app, const std::string& name, const std::string& values,
                            const std::string& help, Names& store) {
  return app.add_option(name, store, help + ". Repeatable")
      ->type_name(values)
      ->allow_extra_args(false);
}

void add_set_flag(CLI::App& app, Arguments& arguments) {
  add_repeatable(app, "--set", "KEY=VALUE", "Override a setting; KEY=1,2,4 makes a grid axis",
                 arguments.overrides);
}

void add_overrides(CLI::App& app, Arguments& arguments) {
  add_set_flag(app, arguments);
  add_repeatable(app, "--allow", "CODE",
                 "Accept a finding or a broken joint limit, which would make a run invalid",
                 arguments.allowed)
      ->delimiter(',');
}

void add_annotate_flag(CLI::App& app, Arguments& arguments) {
  app.add_flag("--annotate", arguments.annotates,
               "In GitHub Actions, also mark the lines of a pull request");
}

void add_target_flag(CLI::App& app, Arguments& arguments) {
  add_flag(app, "--for", join(target_names(), "|"),
           "Where the model will run (default: newton, on any device)",
           [&](const auto& value) { arguments.tuning.target = target_named(value).name; });
}

void declare_check(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep check");
  app.description(
      "Works out ω_n·Δt, damping and the longest stable step of each drive, spring and contact, "
      "and looks for faults in the model. Exits 1 on an error.");
  app.add_option("FILES", arguments.subjects,
                 "Scenes, URDF, MJCF or USD models, or sweeps to check at every point")
      ->type_name("");
  add_overrides(app, arguments);
  add_target_flag(app, arguments);
  app.add_flag("--verify", arguments.verify, "Also measure the longest stable step, by simulating");
  app.add_flag("--model-only", arguments.checking.model_only,
               "List only the faults of the model itself, whatever the solver, start and task")
      ->excludes("--verify");
  add_repeatable(app, "--deny", "WHAT",
                 "Make an error of every `warning`, or of the findings with a code",
                 arguments.checking.denied)
      ->delimiter(',');
  app.add_option("--known", arguments.known_model,
                 "Accept the findings that this older model has too, on the same links and joints")
      ->type_name("MODEL");
  add_annotate_flag(app, arguments);
}

void declare_diff(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep diff");
  app.description(
      "Says what changed physically between two models, and what that does to ω_n·Δt and gravity "
      "loads. Their formats may differ. Exits 1 if they differ by more than --rel-tol.");
  app.footer("The kinds of change: " + join(change_kind_names(), ", "));
  app.add_option("OLD", arguments.subject, "A URDF, MJCF or USD model, or a scene")->type_name("");
  app.add_option("NEW", arguments.second_subject, "Another")->type_name("");
  add_repeatable(app, "--rel-tol", "[KIND=]X",
                 "The share by which a number may change (default: 0.1%)",
                 texts.relative_tolerances);
  add_repeatable(app, "--ignore", "KIND", "Do not compare this kind", arguments.diffing.ignored)
      ->delimiter(',');
  add_set_flag(app, arguments);
  add_annotate_flag(app, arguments);
  app.add_option("--trees", arguments.trees,
                 "The old and new copies of the repository, so that OLD reads no file of the new")
      ->type_name("OLD_DIR NEW_DIR")
      ->expected(2)
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory.description(""));
}

void add_threads_flag(CLI::App& app, FlagTexts& texts) {
  add_flag(app, "--threads", "N", "Threads to use (default: one for each core)",
           [&](const auto& value) { texts.threads = value; });
}

void add_work_flags(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  if (arguments.command != Command::kMerge) add_overrides(app, arguments);
  add_flag(app, "--out", "DIR", "The results folder (default: results/<sweep name>)",
           [&](const auto& value) { arguments.out = value; });
  add_threads_flag(app, texts);
  add_flag(app, "--device", "auto|cpu|cuda",
           "Where to run (auto: the faster, if there are many worlds; Newton takes a GPU if it "
           "sees one)",
           [&](const auto& value) { texts.device = value; });
  add_flag(app, "--lanes", "auto|1|4|8|16", "Worlds in each SIMD pack; the results are the same",
           [&](const auto& value) { texts.lanes = value; });
  add_flag(app, "--team", "auto|1|2|4|8|16|32",
           "GPU threads for each world; the results are the same",
           [&](const auto& value) { texts.team = value; });
  app.add_flag("--no-cost", arguments.no_cost, "Time nothing");
}

void declare_tune(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep tune");
  app.description(
      "Finds the cheapest settings that meet the limits in every run of the sweep, on fresh "
      "jittered starts and under each contact order. Confirms them on the real engine, if that is "
      "installed, and writes tuned.yaml and apply.py. Exits 1 if there are none.");
  app.add_option("SWEEP", arguments.subject, "A sweep with limits, and perhaps a `search`")
      ->type_name("");
  add_target_flag(app, arguments);
  add_flag(app, "--objective", "cpu|steel-gpu",
           "Whose cost to lower: ours, or a model of Steel's on a GPU",
           [&](const auto& value) { texts.objective = value; });
  add_flag(
      app, "--confirm-with", "SOLVER", "Confirm on this, and not on the target's own solver",
      [&](const auto& value) { arguments.tuning.confirm_with = solver_named(value, {}).name; });
  app.add_flag_callback(
         "--no-confirm", [&] { arguments.tuning.confirms = false; },
         "Do not rerun the answer on the real engine")
      ->excludes("--confirm-with");
  app.add_flag("--exhaustive", arguments.tuning.exhaustive,
               "Try every candidate, and time more finalists");
  add_work_flags(app, arguments, texts);
}

void declare_fit(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep fit");
  app.description(
      "Finds the values with which a model best reproduces its logs, says how well the logs "
      "determine each, and writes them to fitted.yaml. Exits 1 if the fit cannot be trusted.");
  app.add_option("FILE", arguments.subject, "A `scene`, its `logs`, and bounds under `fit`")
      ->type_name("");
  add_overrides(app, arguments);
  add_flag(app, "--out", "DIR", "The results folder (default: results/<file name>)",
           [&](const auto& value) { arguments.out = value; });
  add_threads_flag(app, texts);
}

void declare_compare(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep compare");
  app.description(
      "Shows what changed between two results. Exits 1 if a figure moved by more than the two "
      "tolerances and its noise together, or if a run or figure is missing.");
  app.add_option("OLD", arguments.subject, "A results folder, or its results.json")->type_name("");
  app.add_option("NEW", arguments.second_subject, "Another")->type_name("");
  add_repeatable(app, "--abs-tol", "[METRIC=]X",
                 "In the metric's unit (default: the old sweep's, or 1e-6)",
                 texts.absolute_tolerances);
  add_repeatable(app, "--rel-tol", "[METRIC=]X",
                 "A share of the old figure (default: the old sweep's, or 0.1%)",
                 texts.relative_tolerances);
  app.add_flag("--worse-only", arguments.tolerances.worse_only, "Fail only on what got worse");
  app.add_flag_callback(
      "--no-noise", [&] { arguments.tolerances.allows_noise = false; },
      "Make no allowance for the spread of jittered starts");
  add_flag(app, "--time-tol", "X",
           "Also fail if a step is slower by this share, beyond the rounds' spread",
           [&](const auto& value) { texts.time_tolerance = value; });
  add_flag(app, "--out", "DIR", "Also write a page there, or to a name that ends in .html",
           [&](const auto& value) { arguments.out = value; });
  add_flag(app, "--junit", "FILE", "Also write the verdicts as JUnit XML",
           [&](const auto& value) { arguments.junit = value; });
}

void add_record_flag(CLI::App& app, FlagTexts& texts) {
  add_flag(app, "--record", "auto|all|none", "Which runs go in replay.json",
           [&](const auto& value) { texts.record = value; });
}

void add_spreading_flags(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  constexpr const char* kGroup = "Long sweeps";
  app.add_flag("--resume", arguments.resume, "Skip the runs that the folder's journal has")
      ->group(kGroup);
  add_flag(app, "--shard", "I/N", "Run only part I of N, counting from 0; `merge` joins them",
           [&](const auto& value) { texts.shard = value; })
      ->group(kGroup);
  add_flag(app, "--cluster", "slurm", "Run the shards as a job array, and merge them",
           [&](const auto& value) { texts.cluster = value; })
      ->group(kGroup);
  add_flag(app, "--tasks", "N", "The size of that array (default: up to 32)",
           [&](const auto& value) { texts.tasks = value; })
      ->group(kGroup);
  add_repeatable(app, "--sbatch", "OPTION", "One word for sbatch, as in --sbatch=--time=60",
                 arguments.sbatch_options)
      ->group(kGroup);
}

void declare_merge(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep merge");
  app.description(
      "Joins the shards of a sweep into one results folder, and judges it. The sweep's files must "
      "still be here.");
  app.add_option("SHARDS", arguments.subjects, "The folders that --shard wrote")->type_name("");
  add_work_flags(app, arguments, texts);
  add_record_flag(app, texts);
}

void declare_run(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep [run]");
  app.description("Runs a sweep of solver settings over a rigid-body scene, and judges each run.");
  app.footer(kFooter);
  app.add_option("SWEEP", arguments.subject,
                 "A sweep file, a scene to run as it is, or - for standard input")
      ->type_name("");
  add_work_flags(app, arguments, texts);
  add_record_flag(app, texts);
  app.add_flag("--dry-run", arguments.dry_run,
               "List the runs and estimate time, memory and disk, but run nothing");
  add_repeatable(app, "--only", "RUN",
                 "Run only the run with this id or label, into a folder of its own",
                 arguments.only);
  add_flag(app, "--world", "N",
           "Run and replay only this world, with its draws, into a folder of its own",
           [&](const auto& value) { texts.world = value; });
  app.add_flag(
      "--trace", arguments.traces,
      "Also write each run's joints and bodies as CSV. A name that ends in .csv may follow");
  app.add_flag("--profile", arguments.profile,
               "Also print time by stage, lane occupancy and rows swept");
  add_spreading_flags(app, arguments, texts);
}

void declare_view(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep view");
  app.description(
      "Writes the page for stored results or any replay, prints its path, and opens it if there is "
      "a desktop.");
  app.add_option("FILE", arguments.subject, "A results folder, its results.json, or a replay")
      ->type_name("");
  add_flag(app, "-o,--out", "DIR",
           "A folder, or a name that ends in .html (default: the results folder, or "
           "results/<replay name>)",
           [&](const auto& value) { arguments.out = value; });
  app.add_flag("--no-open", arguments.no_open, "Start no browser");
}

void declare_options(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep options");
  app.description("Lists the solvers, settings and metrics, or one solver's options.");
  app.add_option("SOLVER", arguments.subject, "Such as steel")->type_name("");
}

void declare_engines(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep engines");
  app.description(
      "Shows which solvers can run here. `install` first makes a private Python environment with "
      "tested versions of Newton and MuJoCo.");
  app.footer("The environment is in " + printable(private_environment().string()) +
             ", or wherever STEEL_SWEEP_ENGINES says.");
  app.add_option("install", arguments.subject, "Install or update them")->type_name("");
}

void declare_export(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep export");
  app.description("Writes one run's scene and options as a standalone Newton script.");
  app.add_option("RESULTS", arguments.subject, "A results folder, or its results.json")
      ->type_name("");
  add_flag(app, "--run", "ID", "The run's id or label",
           [&](const auto& value) { arguments.run = value; });
  add_flag(app, "-o,--out", "FILE", "Where to write it (default: standard output)",
           [&](const auto& value) { arguments.out = value; });
}

void declare_import(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep import");
  app.description(
      "Writes a model as a scene that you can read and edit, and lists what it leaves out.");
  app.add_option("MODEL", arguments.subject, "A URDF, MJCF or USD file")->type_name("");
  add_flag(app, "-o,--out", "FILE", "Where to write it (default: standard output)",
           [&](const auto& value) { arguments.out = value; });
}

void declare_init(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep init");
  app.description(
      "Starts a project in scenes/ and sweeps/: the examples, or for a model, a scene with "
      "suggested gains, sweeps that hold it, move each joint and drop it, and a gate for CI. "
      "Replaces only its schemas.");
  app.add_option("MODEL", arguments.subject, "A URDF, MJCF or USD file")->type_name("");
  add_flag(app, "-o,--out", "DIR", "The project's folder (default: the current one)",
           [&](const auto& value) { arguments.out = value; });
  add_threads_flag(app, texts);
}

void declare_capture(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep capture");
  app.description(
      "Runs an unmodified Newton script, and writes a sweep of its model, solver, options, step, "
      "start and controls. Words after -- go to the script.");
  app.add_option("SCRIPT", arguments.subject, "A Python file")->type_name("");
  add_flag(app, "-o,--out", "FILE", "The sweep to write (default: the script's name, with .yaml)",
           [&](const auto& value) { arguments.out = value; });
  app.add_option("--duration", arguments.capture.duration,
                 fmt::format("Stop the script after so much simulated time (default: {})",
                             arguments.capture.duration))
      ->type_name("SECONDS")
      ->check(CLI::Range(1e-6, 1e6));
}

void declare_generate(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep generate");
  app.description("Prints the man page, shell completion, or a JSON Schema for editors.");
  app.add_option("WHAT", arguments.subject, "man, bash, fish, scene-schema or sweep-schema")
      ->type_name("");
}

void add_model_flags(CLI::App& app, ImportOptions& models) {
  constexpr const char* kGroup = "Model files";
  add_repeatable(app, "--package-path", "DIR", "A folder to search for meshes and packages",
                 models.search_roots)
      ->group(kGroup);
  app.add_flag_callback(
         "--floating", [&] { models.floating = true; }, "Leave a URDF's root free")
      ->group(kGroup);
  add_flag(app, "--keyframe", "NAME", "Start an MJCF at this keyframe", [&](const auto& value) {
    models.keyframe = value;
  })->group(kGroup);
  app.add_flag("--repair", models.repair,
               "Mend impossible inertias with less change than Newton makes, and an MJCF's too")
      ->group(kGroup);
}

void add_caps(CLI::App& app, FlagTexts& texts) {
  for (const CapSetting& setting : caps()) {
    add_flag(app, setting.flag, "N",
             fmt::format("{} (default: {:.0f})", setting.what, setting.value),
             [&](const auto& value) { texts.caps[setting.flag] = value; })
        ->group("Limits");
  }
}

}  // namespace

void declare_flags(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  using enum Command;
  const auto is_one_of = [&](std::initializer_list<Command> commands) {
    return std::ranges::count(commands, arguments.command) > 0;
  };
  if (is_one_of({kGenerate})) return declare_generate(app, arguments);
  if (is_one_of({kRun})) declare_run(app, arguments, texts);
  if (is_one_of({kTune})) declare_tune(app, arguments, texts);
  if (is_one_of({kFit})) declare_fit(app, arguments, texts);
  if (is_one_of({kCompare})) declare_compare(app, arguments, texts);
  if (is_one_of({kDiff})) declare_diff(app, arguments, texts);
  if (is_one_of({kMerge})) declare_merge(app, arguments, texts);
  if (is_one_of({kCheck})) declare_check(app, arguments);
  if (is_one_of({kOptions})) declare_options(app, arguments);
  if (is_one_of({kEngines})) declare_engines(app, arguments);
  if (is_one_of({kView})) declare_view(app, arguments);
  if (is_one_of({kExport})) declare_export(app, arguments);
  if (is_one_of({kImport})) declare_import(app, arguments);
  if (is_one_of({kInit})) declare_init(app, arguments, texts);
  if (is_one_of({kCapture})) declare_capture(app, arguments);
  if (!is_one_of({kView, kExport, kImport, kInit, kCapture}))
    add_flag(app, "--format", "table|md|csv|json", "What goes to standard output",
             [&](const auto& value) { texts.format = value; });
  if (!is_one_of({kOptions, kEngines})) add_caps(app, texts);
  if (is_one_of({kCompare, kView})) return;
  if (!is_one_of({kOptions, kEngines, kCapture})) add_model_flags(app, arguments.models);
  add_flag(
      app, "--python", "PATH",
      "The Python for Newton, MuJoCo and controllers (default: STEEL_SWEEP_PYTHON, or our own)",
      [&](const auto& value) { texts.python = value; });
  add_flag(
      app, "--engine-timeout", "SECONDS",
      fmt::format("Stop an engine that is silent for so long (default: {})", kDefaultEngineTimeout),
      [&](const auto& value) { texts.timeout = value; });
}

}  // namespace steel_sweep
