// steel-sweep: picks the command, and turns whatever ends it early into a message and an exit code.
#include <cstdlib>
#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"

namespace steel_sweep {
namespace {

ExitCode dispatch(Arguments arguments) {
  if (arguments.command == Command::kEngines && !arguments.subject.empty())
    arguments.engines.python = install_engines(arguments.engines.python);
  arguments.engines.waiting = wait_for_engine;
  arguments.engines.start_progress = [](const std::string& activity) {
    return [line = std::make_shared<ProgressLine>(), activity](double done) {
      line->update(activity, done);
    };
  };
  if (const char* python = std::getenv("STEEL_SWEEP_PACKAGE_PYTHON"))
    arguments.engines.package_python = python;
  Engines engines(arguments.engines);
  engines.importer.options = arguments.models;
  switch (arguments.command) {
    case Command::kRun:
      return run_sweep(arguments, engines);
    case Command::kOptions:
      return list_options(arguments, engines);
    case Command::kEngines:
      return list_engines(arguments, engines);
    case Command::kExport:
      return export_run(arguments, engines);
    case Command::kCheck:
      return check_files(arguments, engines);
    case Command::kDiff:
      return diff_files(arguments, engines);
    case Command::kTune:
      return tune_sweep(arguments, engines);
    case Command::kFit:
      return fit_model(arguments, engines);
    case Command::kCompare:
      return compare_files(arguments, engines);
    case Command::kMerge:
      return merge_shards(arguments, engines);
    case Command::kView:
      return view_file(arguments, engines);
    case Command::kImport:
      return import_model(arguments, engines);
    case Command::kInit:
      return start_project(arguments, engines);
    case Command::kCapture:
      return capture_model(arguments, engines);
    case Command::kGenerate:
      return generate_file(arguments, engines);
    case Command::kPrint:
      print_result(arguments.subject);
  }
  return kPassed;
}

ExitCode run_program(const Names& words) {
  try {
    return dispatch(parse_arguments(words));
  } catch (const InputError& error) {
    print_message(error.what());
    return kBadInput;
  } catch (const Interrupted&) {
    print_message("steel-sweep: interrupted");
    return kInterrupted;
  } catch (const std::bad_alloc&) {
    print_message(
        "steel-sweep: error: out of memory; use fewer worlds or bodies, or a smaller `gap`");
    return kCouldNotRun;
  } catch (const std::exception& error) {
    print_message("steel-sweep: error: " + printable(error.what()));
    return kCouldNotRun;
  }
}

}  // namespace
}  // namespace steel_sweep

int main(int count, char** words) { return steel_sweep::run_program({words + 1, words + count}); }
