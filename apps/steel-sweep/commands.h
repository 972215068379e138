// The commands: flags in, library call, text out.
#pragma once

#include "apps/steel-sweep/arguments.h"
#include "lib/remote/engines.h"
#include "lib/report/tables/table.h"

namespace steel_sweep {

enum ExitCode : int {
  kPassed = 0,
  kGateFailed = 1,
  kBadInput = 2,
  kCouldNotRun = 3,
  kInterrupted = 130
};

ExitCode run_sweep(const Arguments& arguments, const Engines& engines);
ExitCode merge_shards(const Arguments& arguments, const Engines& engines);
ExitCode tune_sweep(const Arguments& arguments, const Engines& engines);
ExitCode fit_model(const Arguments& arguments, const Engines& engines);
ExitCode compare_files(const Arguments& arguments, const Engines& engines);
ExitCode view_file(const Arguments& arguments, const Engines& engines);
ExitCode check_files(const Arguments& arguments, const Engines& engines);
ExitCode diff_files(const Arguments& arguments, const Engines& engines);
ExitCode export_run(const Arguments& arguments, const Engines& engines);
ExitCode import_model(const Arguments& arguments, const Engines& engines);
ExitCode start_project(const Arguments& arguments, const Engines& engines);
ExitCode capture_model(const Arguments& arguments, const Engines& engines);
ExitCode generate_file(const Arguments& arguments, const Engines& engines);
ExitCode list_options(const Arguments& arguments, const Engines& engines);
ExitCode list_engines(const Arguments& arguments, const Engines& engines);

// CSV can hold only one table, so that format renders only tables[for_csv].
std::string render(const std::vector<Table>& tables, Format format, std::size_t for_csv = 0);

// Loads a sweep, and adds the findings that --allow accepts.
Sweep sweep_of(const std::string& file, const Arguments& arguments, const Engines& engines);

// Makes the engine for the built-in solvers, as chosen by --device and --lanes.
std::unique_ptr<Engine> make_native_engine(const std::vector<Run>& runs, const Arguments& arguments,
                                           Profiler* profiler = nullptr);

}  // namespace steel_sweep
