// The command line, parsed and checked.
#pragma once

#include <optional>
#include <string>

#include "lib/remote/engines.h"
#include "lib/report/compare/compare.h"
#include "lib/study/check/check_sweep.h"
#include "lib/study/diff/diff.h"
#include "lib/study/run/run_plan.h"
#include "lib/study/tune/space.h"

namespace steel_sweep {

enum class Command {
  kRun,
  kOptions,
  kEngines,
  kExport,
  kCheck,
  kTune,
  kFit,
  kCompare,
  kDiff,
  kMerge,
  kView,
  kImport,
  kInit,
  kCapture,
  kGenerate,
  kPrint
};
enum class Format { kTable, kMarkdown, kCsv, kJson };

struct Arguments {
  Command command = Command::kRun;
  std::string subject;  // What the command acts on, or the text to print.
  std::optional<std::string> out;
  Names overrides;
  Names allowed;  // The codes of the findings that --allow accepts.
  Format format = Format::kTable;
  Record record = Record::kAuto;
  int threads = 1;
  int lanes = 0;
  int team_size = 0;
  std::string run;  // Picks one run of a results folder.
  EngineSetup engines;
  ImportOptions models;
  bool no_cost = false;
  bool dry_run = false;
  bool verify = false;
  bool no_open = false;
  bool profile = false;
  bool resume = false;
  bool on_cluster = false;
  TuneRequest tuning;
  std::string second_subject;  // The new side of `compare` or `diff`.
  Tolerances tolerances;
  CheckRequest checking;
  DiffRequest diffing;
  Names trees;              // The folders that hold the old and the new side of `diff`, or none.
  std::string known_model;  // `check` accepts the findings that this model has too.
  bool annotates = false;
  std::optional<std::string> junit;
  Names only;                // The ids or labels of the runs to keep.
  std::optional<int> world;  // The one world of each run to keep.
  bool traces = false;
  std::string trace_file;  // Where a copy of the only run's trace goes, or empty.
  Shard shard;
  Names subjects;  // The folders of `merge`, or the files of `check`.
  std::optional<std::size_t> tasks;
  Names sbatch_options;
  CaptureRequest capture;
  Names forwarded;  // The flags that a cluster's jobs get too.
};

// Returns the commands' names, in the order of the Command enum.
const Names& command_names();

// Takes the words after the program's name, and sets the caps. Throws InputError.
Arguments parse_arguments(Names words);

}  // namespace steel_sweep
