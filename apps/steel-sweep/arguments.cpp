#include "apps/steel-sweep/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "apps/steel-sweep/flags.h"
#include "lib/base/caps.h"
#include "lib/base/parallel.h"
#include "lib/base/version.h"

namespace steel_sweep {
namespace {

constexpr const char* kSeeHelp = "`steel-sweep --help` shows the usage";

std::size_t choose(const std::string& flag, const std::string& value, const Names& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  throw InputError({}, fmt::format("{} cannot be `{}`", flag, value), suggest(value, choices));
}

std::size_t read_whole(const std::string& flag, const std::string& text, double least,
                       double most) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() ||
      !(value >= least && value <= most) || value != std::floor(value)) {
    throw InputError({}, fmt::format("{} cannot be `{}`", flag, text),
                     fmt::format("give a whole number from {:.0f} to {:.0f}", least, most));
  }
  return static_cast<std::size_t>(value);
}

Shard read_shard(const std::string& text) {
  constexpr double kMaxShards = 1e6;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw InputError({}, fmt::format("--shard cannot be `{}`", text),
                     "write I/N, as in 0/4 for the first of four");
  const std::size_t count = read_whole("the N of --shard", text.substr(slash + 1), 1, kMaxShards);
  return {read_whole("the I of --shard", text.substr(0, slash), 0, static_cast<double>(count - 1)),
          count};
}

double read_timeout(const std::string& text) {
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || end != text.data() + text.size() || !(seconds > 0))
    throw InputError({}, fmt::format("--engine-timeout cannot be `{}`", text),
                     "give seconds, above 0");
  return seconds;
}

// Parses a non-negative number. A fraction (`is_share`) may be written as a percentage.
double read_tolerance(const std::string& flag, const std::string& text, bool is_share) {
  const bool is_percent = is_share && text.ends_with('%');
  const char* last = text.data() + text.size() - (is_percent ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || !(value >= 0) || std::isinf(value))
    throw InputError({}, fmt::format("{} cannot be `{}`", flag, text),
                     is_share ? "give a share, as in 0.05 or 5%"
                              : "give a number in the metric's unit, as in sag_mm=0.1");
  return is_share ? tolerance_as_share(value, is_percent, text, flag + " " + text, {}) : value;
}

void read_tolerances(const std::string& flag, const Names& texts, bool is_share,
                     std::map<std::string, double>& table) {
  for (const std::string& text : texts) {
    const std::size_t equals = text.rfind('=');  // npos + 1 is 0.
    table[equals == std::string::npos ? "" : text.substr(0, equals)] =
        read_tolerance(flag, text.substr(equals + 1), is_share);
  }
}

// Takes the command's name off the front, if there is one.
Command take_command(Names& words) {
  if (words.empty()) return Command::kRun;
  const std::string first = words[0];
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
    throw InputError({}, fmt::format("there is no flag `{}`", flag),
                     contains(flags, "--duration") ? "put the script's own arguments after --"
                                                   : suggest(flag, flags));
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
  require(Command::kFit, arguments.subject, "no file is given", "fit sweeps/fit/leg.yaml");
  require(Command::kCheck, join(arguments.subjects, ""), "no file is given",
          "check scenes/arm.yaml");
  require(Command::kImport, arguments.subject, "no model is given",
          "import robot.urdf -o robot.yaml");
  require(Command::kCapture, arguments.subject, "no script is given",
          "capture script.py -o sweep.yaml");
  require(Command::kView, arguments.subject, "no results are given", "view results/stack");
  require(Command::kExport, arguments.subject, "no results are given",
          "export results/stack --run ID");
  require(Command::kMerge, join(arguments.subjects, ""), "no shards are given",
          "merge shard-0 shard-1 --out results/all");
  require(Command::kDiff, arguments.second_subject, "it takes two models",
          "diff old/robot.urdf robot.urdf");
  require(Command::kCompare, arguments.second_subject, "it takes two results",
          "compare baseline.json results/stack");
}

void interpret_comparison(const FlagTexts& texts, Arguments& arguments) {
  read_tolerances("--abs-tol", texts.absolute_tolerances, false, arguments.tolerances.absolute);
  read_tolerances("--rel-tol", texts.relative_tolerances, true,
                  arguments.command == Command::kDiff ? arguments.diffing.tolerances
                                                      : arguments.tolerances.relative);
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
  arguments.checking.target = arguments.tuning.target;
  expect_deniable(arguments.checking.denied);

  arguments.format =
      static_cast<Format>(choose("--format", texts.format, {"table", "md", "csv", "json"}));
  arguments.record = static_cast<Record>(choose("--record", texts.record, {"auto", "all", "none"}));
  choose("--device", texts.device, {"auto", "cpu", "cuda"});
  const auto count_or_auto = [](const char* flag, const std::string& text, const Names& choices) {
    return choose(flag, text, choices) == 0 ? 0 : std::stoi(text);
  };
  arguments.lanes = count_or_auto("--lanes", texts.lanes, {"auto", "1", "4", "8", "16"});
  arguments.team_size =
      count_or_auto("--team", texts.team, {"auto", "1", "2", "4", "8", "16", "32"});
  arguments.threads =
      texts.threads ? static_cast<int>(read_whole("--threads", *texts.threads, 1, kMaxThreads))
                    : available_threads();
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
  if (texts.device != "cuda" && arguments.team_size != 0)
    throw InputError({}, "--team applies to a GPU", "add --device cuda, or leave it out");
  if (arguments.out && (arguments.out->empty() || arguments.out->starts_with("--"))) {
    throw InputError({}, "--out needs a path", "name one; is a shell variable unset?");
  }
}

// --trace may stand before the sweep, so only a name that ends in .csv is taken for its value.
void take_trace_file(Names& words, Arguments& arguments) {
  const std::string flag = "--trace";
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->starts_with(flag + "="))
      arguments.trace_file = std::exchange(*word, flag).substr(flag.size() + 1);
    if (*word != flag || word + 1 == words.end() || !word[1].ends_with(".csv")) continue;
    arguments.trace_file = word[1];
    word = words.erase(word + 1) - 1;
  }
}

void interpret_spreading(const FlagTexts& texts, Arguments& arguments) {
  for (CapSetting& setting : caps()) {
    const auto given = texts.caps.find(setting.flag);
    if (given == texts.caps.end()) continue;
    setting.value =
        static_cast<double>(read_whole(setting.flag, given->second, 1, setting.ceiling));
    arguments.forwarded.push_back(given->first + "=" + given->second);
  }
  if (texts.shard) arguments.shard = read_shard(*texts.shard);
  if (texts.tasks) arguments.tasks = read_whole("--tasks", *texts.tasks, 1, 1e6);
  arguments.on_cluster = texts.cluster && choose("--cluster", *texts.cluster, {"slurm"}) == 0;
  if (!arguments.on_cluster && (texts.tasks || !arguments.sbatch_options.empty()))
    throw InputError({}, "--tasks and --sbatch are for a cluster", "add --cluster slurm");
  if (!arguments.only.empty() && (arguments.on_cluster || texts.shard))
    throw InputError({}, "--only picks runs, and so does a shard", "leave one of them out");
  if (texts.world)
    arguments.world = static_cast<int>(read_whole("--world", *texts.world, 0, 1 << 29));
  if ((arguments.world || arguments.traces) && (arguments.on_cluster || texts.shard))
    throw InputError({}, "--world and --trace are for a sweep that runs here, whole",
                     "leave out --shard and --cluster");
  if (arguments.traces && (arguments.resume || arguments.record == Record::kNone))
    throw InputError({}, "--trace needs every run to be recorded",
                     "leave out --resume and --record");
  if (arguments.traces) arguments.record = Record::kAll;
  if (arguments.on_cluster && (texts.shard || arguments.profile))
    throw InputError({}, "--cluster makes its own shards, and profiles none",
                     "leave out --shard and --profile");
  const std::map<std::string, std::optional<std::string>> shared = {
      {"--format", texts.format},          {"--record", texts.record},
      {"--device", texts.device},          {"--lanes", texts.lanes},
      {"--threads", texts.threads},        {"--python", texts.python},
      {"--engine-timeout", texts.timeout}, {"--team", texts.team}};
  for (const auto& [flag, value] : shared) {
    if (value) arguments.forwarded.push_back(flag + "=" + *value);
  }
  std::ranges::copy(flags_of(arguments.models), std::back_inserter(arguments.forwarded));
  if (arguments.no_cost) arguments.forwarded.emplace_back("--no-cost");
}

Arguments printing(std::string text) {
  Arguments arguments;
  arguments.command = Command::kPrint;
  arguments.subject = std::move(text);
  return arguments;
}

}  // namespace

const Names& command_names() {
  static const Names names = {"run",  "options", "engines", "export",  "check",
                              "tune", "fit",     "compare", "diff",    "merge",
                              "view", "import",  "init",    "capture", "generate"};
  return names;
}

Arguments parse_arguments(Names words) {
  Arguments arguments;
  FlagTexts texts;
  arguments.command = take_command(words);
  if (const auto dashes = std::ranges::find(words, "--");
      arguments.command == Command::kCapture && dashes != words.end()) {
    arguments.capture.arguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  for (const std::string& word : words) {
    // After an empty `--flag=`, CLI11 would take the next word for the value.
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      throw InputError({}, fmt::format("`{}` has no value", word),
                       "give one; is a shell variable unset?");
    }
  }
  if (arguments.command == Command::kRun) take_trace_file(words, arguments);
  CLI::App app;
  app.allow_extras();
  app.set_version_flag("--version", fmt::format("{} {}", kProgramName, kVersion));
  declare_flags(app, arguments, texts);
  try {
    std::ranges::reverse(words);  // CLI11 expects the words in reverse order.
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
  interpret_spreading(texts, arguments);
  require_subjects(arguments);
  return arguments;
}

}  // namespace steel_sweep
