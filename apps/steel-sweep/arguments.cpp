#include "apps/steel-sweep/arguments.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "lib/base/parallel.h"
#include "lib/base/version.h"

namespace steel_sweep {
namespace {

constexpr const char* kSeeHelp = "`steel-sweep --help` shows the usage";

constexpr const char* kFooter =
    R"(`run` may be left out. The other commands, each with its own --help:
  tune SWEEP          Find the cheapest settings that meet the limits
  compare OLD NEW     Hold new results against old ones
  check FILE          Check gains, contacts and the model, without simulating
  options [SOLVER]    List the solvers and settings
  engines [install]   Show or install Newton and MuJoCo
  export RESULTS      Write one run as a Newton script

Examples:
  steel-sweep sweeps/stack.yaml
  steel-sweep scenes/stack.yaml --set iterations=4,8,16 --set relaxation=1.4
  steel-sweep scenes/stack.yaml --set solver=steel,newton.steel

Exit codes: 0 passed, 1 the gate failed, 2 bad usage or input, 3 could not run or write,
130 interrupted.)";

// CLI11 would read 010 as 8, an empty value as 0 and -1 as a vast number, so flags arrive as text.
struct FlagTexts {
  std::string format = "table";
  std::string record = "auto";
  std::string device = "auto";
  std::string lanes = "auto";
  std::string objective = "cpu";
  std::optional<std::string> threads, timeout, python, time_tolerance;
  Names absolute_tolerances, relative_tolerances;
};

std::size_t choose(const std::string& flag, const std::string& value, const Names& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  throw InputError({}, fmt::format("{} cannot be `{}`", flag, value), suggest(value, choices));
}

int read_threads(const std::string& text) {
  constexpr int kMostThreads = 4096;
  int threads = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), threads);
  if (error != std::errc() || end != text.data() + text.size() || threads < 1 ||
      threads > kMostThreads) {
    throw InputError({}, fmt::format("--threads cannot be `{}`", text),
                     fmt::format("give a whole number from 1 to {}", kMostThreads));
  }
  return threads;
}

double read_timeout(const std::string& text) {
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || end != text.data() + text.size() || !(seconds > 0))
    throw InputError({}, fmt::format("--engine-timeout cannot be `{}`", text),
                     "give seconds, above 0");
  return seconds;
}

// A number of at least zero. A share may be written as a percentage.
double read_tolerance(const std::string& flag, const std::string& text, bool is_share) {
  const bool is_percent = is_share && text.ends_with('%');
  const char* last = text.data() + text.size() - (is_percent ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || !(value >= 0) || std::isinf(value))
    throw InputError({}, fmt::format("{} cannot be `{}`", flag, text),
                     is_share ? "give a share, as in 0.05 or 5%"
                              : "give a number in the metric's unit, as in sag_mm=0.1");
  return is_percent ? value / 100 : value;
}

void read_tolerances(const std::string& flag, const Names& texts, bool is_share,
                     std::map<std::string, double>& table) {
  for (const std::string& text : texts) {
    const std::size_t equals = text.rfind('=');  // npos + 1 is 0.
    table[equals == std::string::npos ? "" : text.substr(0, equals)] =
        read_tolerance(flag, text.substr(equals + 1), is_share);
  }
}

// A flag that is given twice takes its last value.
void add_flag(CLI::App& app, const std::string& name, const std::string& values,
              const std::string& help, const std::function<void(const std::string&)>& store) {
  app.add_option_function<std::string>(name, store, help)
      ->type_name(values)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_overrides(CLI::App& app, Arguments& arguments) {
  app.add_option("--set", arguments.overrides,
                 "Override a setting; KEY=1,2,4 makes a grid axis. Repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void declare_check(CLI::App& app, Arguments& arguments) {
  app.name("steel-sweep check");
  app.description(
      "Works out ω_n·Δt, damping and the longest stable step of each drive, spring and contact, "
      "and looks for faults in the model. Exits 1 on an error.");
  app.add_option("FILE", arguments.subject, "A scene, or a sweep to check at every point")
      ->type_name("");
  add_overrides(app, arguments);
  app.add_flag("--verify", arguments.verify, "Also measure the longest stable step, by simulating");
}

void add_work_flags(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  add_overrides(app, arguments);
  add_flag(app, "--out", "DIR", "The results folder (default: results/<sweep name>)",
           [&](const auto& value) { arguments.out = value; });
  add_flag(app, "--threads", "N", "Threads to use (default: one for each core)",
           [&](const auto& value) { texts.threads = value; });
  add_flag(app, "--device", "auto|cpu|cuda",
           "Where to run (auto: our solvers on the CPU, Newton on a GPU if it sees one)",
           [&](const auto& value) { texts.device = value; });
  add_flag(app, "--lanes", "auto|1|4|8|16", "Worlds in each SIMD pack; the results are the same",
           [&](const auto& value) { texts.lanes = value; });
  app.add_flag("--no-cost", arguments.no_cost, "Time nothing");
}

void declare_tune(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep tune");
  app.description(
      "Finds the cheapest settings that meet the limits in every run of the sweep, on fresh "
      "jittered "
      "starts and under each contact order, and writes them to tuned.yaml. Exits 1 if there are "
      "none.");
  app.add_option("SWEEP", arguments.subject, "A sweep with limits, and perhaps a `search`")
      ->type_name("");
  add_flag(app, "--objective", "cpu|steel-gpu",
           "Whose cost to lower: ours, or a model of Steel's on a GPU",
           [&](const auto& value) { texts.objective = value; });
  add_flag(
      app, "--confirm-with", "SOLVER", "Rerun the finalists on this, such as newton.steel",
      [&](const auto& value) { arguments.tuning.confirm_with = solver_named(value, {}).name; });
  app.add_flag("--exhaustive", arguments.tuning.exhaustive,
               "Try every candidate, and time more finalists");
  add_work_flags(app, arguments, texts);
}

void declare_compare(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep compare");
  app.description(
      "Shows what changed between two results. Exits 1 if a figure moved by more than the two "
      "tolerances together, or if a run or figure is missing.");
  app.add_option("OLD", arguments.subject, "A results folder, or its results.json")->type_name("");
  app.add_option("NEW", arguments.second_subject, "Another")->type_name("");
  app.add_option("--abs-tol", texts.absolute_tolerances,
                 "In the metric's unit (default: 1e-6). Repeatable")
      ->type_name("[METRIC=]X")
      ->allow_extra_args(false);
  app.add_option("--rel-tol", texts.relative_tolerances,
                 "A share of the old figure (default: 0.1%). Repeatable")
      ->type_name("[METRIC=]X")
      ->allow_extra_args(false);
  add_flag(app, "--time-tol", "X",
           "Also fail if a step is slower by this share, beyond the rounds' spread",
           [&](const auto& value) { texts.time_tolerance = value; });
  add_flag(app, "--junit", "FILE", "Also write the verdicts as JUnit XML",
           [&](const auto& value) { arguments.junit = value; });
}

void declare_run(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  app.name("steel-sweep [run]");
  app.description("Runs a sweep of solver settings over a rigid-body scene, and judges each run.");
  app.footer(kFooter);
  app.add_option("SWEEP", arguments.subject, "A sweep file, or a scene to run as it is")
      ->type_name("");
  add_work_flags(app, arguments, texts);
  add_flag(app, "--record", "auto|all|none", "Which runs go in replay.json",
           [&](const auto& value) { texts.record = value; });
  app.add_flag("--dry-run", arguments.dry_run,
               "Check the files and list the runs, but run nothing");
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

void declare(CLI::App& app, Arguments& arguments, FlagTexts& texts) {
  if (arguments.command == Command::kRun) declare_run(app, arguments, texts);
  if (arguments.command == Command::kTune) declare_tune(app, arguments, texts);
  if (arguments.command == Command::kCompare) declare_compare(app, arguments, texts);
  if (arguments.command == Command::kCheck) declare_check(app, arguments);
  if (arguments.command == Command::kOptions) declare_options(app, arguments);
  if (arguments.command == Command::kEngines) declare_engines(app, arguments);
  if (arguments.command == Command::kExport) {
    declare_export(app, arguments);
  } else {
    add_flag(app, "--format", "table|md|csv|json", "What goes to standard output",
             [&](const auto& value) { texts.format = value; });
  }
  if (arguments.command == Command::kCompare) return;
  add_flag(app, "--python", "PATH",
           "The Python that has Newton or MuJoCo (default: STEEL_SWEEP_PYTHON, or our own)",
           [&](const auto& value) { texts.python = value; });
  add_flag(
      app, "--engine-timeout", "SECONDS",
      fmt::format("Stop an engine that is silent for so long (default: {})", kDefaultEngineTimeout),
      [&](const auto& value) { texts.timeout = value; });
}

// In the order of Command.
const Names& command_names() {
  static const Names names = {"run", "options", "engines", "export", "check", "tune", "compare"};
  return names;
}

// Takes the command's name off the front, if there is one.
Command take_command(Names& words) {
  if (words.empty()) return Command::kRun;
  const std::string first = words[0];
  if (contains({"view", "init", "import", "merge"}, first)) {
    throw InputError({}, fmt::format("this version has no `{}` command", first),
                     "it has " + join(command_names(), ", "));
  }
  if (first == "help") words[0] = "--help";
  const auto found = std::ranges::find(command_names(), first);
  if (found == command_names().end()) return Command::kRun;
  words.erase(words.begin());
  return static_cast<Command>(found - command_names().begin());
}

void refuse_leftovers(const CLI::App& app, const std::string& subject) {
  const Names leftovers = app.remaining();
  for (const std::string& word : leftovers) {
    if (!word.starts_with('-') || word == "--") continue;
    Names flags;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
    }
    const std::string flag = word.substr(0, word.find('='));
    if (flag == "--resume" || flag == "--shard") {
      throw InputError({}, fmt::format("this version has no `{}`", flag),
                       "leave it out; every run starts afresh");
    }
    throw InputError({}, fmt::format("there is no flag `{}`", flag), suggest(flag, flags));
  }
  for (const std::string& word : leftovers) {
    if (word == "--") continue;
    const std::string command = nearest_name(subject, command_names());
    throw InputError({}, fmt::format("`{}` and `{}` are one argument too many", subject, word),
                     command.empty() ? "give one file; each setting needs its own --set"
                                     : suggest(command, {command}));
  }
}

void require_subjects(const Arguments& arguments) {
  const auto require = [&](Command command, const std::string& subject, const char* cause,
                           const std::string& example) {
    if (arguments.command == command && subject.empty())
      throw InputError({}, cause, fmt::format("try `steel-sweep {}`; {}", example, kSeeHelp));
  };
  require(Command::kRun, arguments.subject, "no sweep file is given", "sweeps/stack.yaml");
  require(Command::kTune, arguments.subject, "no sweep file is given",
          "tune sweeps/tune/stack.yaml");
  require(Command::kCheck, arguments.subject, "no file is given", "check scenes/arm.yaml");
  require(Command::kExport, arguments.subject, "no results are given",
          "export results/stack --run ID");
  require(Command::kCompare, arguments.second_subject, "it takes two results",
          "compare baseline.json results/stack");
}

void interpret_comparison(const FlagTexts& texts, Arguments& arguments) {
  read_tolerances("--abs-tol", texts.absolute_tolerances, false, arguments.tolerances.absolute);
  read_tolerances("--rel-tol", texts.relative_tolerances, true, arguments.tolerances.relative);
  if (texts.time_tolerance)
    arguments.tolerances.time = read_tolerance("--time-tol", *texts.time_tolerance, true);
  if (arguments.junit && (arguments.junit->empty() || arguments.junit->starts_with("--")))
    throw InputError({}, "--junit needs a path", "name one; is a shell variable unset?");
}

void interpret(const FlagTexts& texts, Arguments& arguments) {
  arguments.tuning.objective =
      static_cast<Objective>(choose("--objective", texts.objective, {"cpu", "steel-gpu"}));
  arguments.tuning.overrides = arguments.overrides;
  arguments.tuning.timed = !arguments.no_cost;

  arguments.format =
      static_cast<Format>(choose("--format", texts.format, {"table", "md", "csv", "json"}));
  arguments.record = static_cast<Record>(choose("--record", texts.record, {"auto", "all", "none"}));
  choose("--device", texts.device, {"auto", "cpu", "cuda"});
  arguments.lanes = choose("--lanes", texts.lanes, {"auto", "1", "4", "8", "16"}) == 0
                        ? 0
                        : std::stoi(texts.lanes);
  arguments.threads = texts.threads ? read_threads(*texts.threads) : available_threads();
  arguments.engines = {texts.python.value_or(""), texts.device,
                       texts.timeout ? read_timeout(*texts.timeout) : kDefaultEngineTimeout,
                       arguments.threads};
  if (texts.python && texts.python->empty())
    throw InputError({}, "--python needs a path", "name one; is a shell variable unset?");
  if (arguments.command == Command::kEngines && !arguments.subject.empty())
    choose("the word after `engines`", arguments.subject, {"install"});

  if (texts.device == "cuda" && arguments.lanes != 0) {
    throw InputError({}, "--lanes applies to the CPU, not to --device cuda",
                     "leave one of them out");
  }
  if (arguments.out && (arguments.out->empty() || arguments.out->starts_with("--"))) {
    throw InputError({}, "--out needs a path", "name one; is a shell variable unset?");
  }
}

Arguments printing(std::string text) {
  Arguments arguments;
  arguments.command = Command::kPrint;
  arguments.subject = std::move(text);
  return arguments;
}

}  // namespace

Arguments parse_arguments(Names words) {
  Arguments arguments;
  FlagTexts texts;
  arguments.command = take_command(words);
  for (const std::string& word : words) {
    // CLI11 would take the next word for the value.
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      throw InputError({}, fmt::format("`{}` has no value", word),
                       "give one; is a shell variable unset?");
    }
  }
  CLI::App app;
  app.allow_extras();
  app.set_version_flag("--version", fmt::format("{} {}", kProgramName, kVersion));
  declare(app, arguments, texts);
  try {
    std::ranges::reverse(words);  // As CLI11 wants them.
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return printing(app.help());
  } catch (const CLI::CallForVersion& version) {
    return printing(std::string(version.what()) + "\n");
  } catch (const CLI::ParseError& error) {
    throw InputError({}, error.what(), kSeeHelp);
  }
  refuse_leftovers(app, arguments.subject);
  interpret(texts, arguments);
  interpret_comparison(texts, arguments);
  require_subjects(arguments);

  return arguments;
}

}  // namespace steel_sweep
