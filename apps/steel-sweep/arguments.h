// The command line, parsed and checked.
#pragma once

#include <optional>
#include <string>

#include "lib/run/run_plan.h"

namespace steel_sweep {

enum class Command { kRun, kOptions, kPrint };
enum class Format { kTable, kMarkdown, kCsv, kJson };

struct Arguments {
  Command command = Command::kRun;
  std::string subject;  // The sweep file, the solver's name, or the text to print.
  std::optional<std::string> out;
  Names overrides;
  Format format = Format::kTable;
  Record record = Record::kAuto;
  int threads = 1;
  int lanes = 0;
  bool cuda = false;
  bool no_cost = false;
  bool dry_run = false;
};

// Takes the words after the program's name. Throws InputError.
Arguments parse_arguments(Names words);

}  // namespace steel_sweep
