// steel-sweep: picks the command, and turns whatever ends it early into a message and an exit code.
#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"

namespace steel_sweep {
namespace {

ExitCode dispatch(Arguments arguments) {
  if (arguments.command == Command::kPrint) {
    print_result(arguments.subject);
    return kPassed;
  }
  if (arguments.command == Command::kEngines && !arguments.subject.empty())
    arguments.engines.python = install_engines(arguments.engines.python);
  arguments.engines.waiting = wait_for_engine;
  // In the order of Command.
  constexpr std::array kCommands = {run_sweep,  list_options, list_engines,  export_run,
                                    check_file, tune_sweep,   compare_files, merge_shards,
                                    view_file,  import_model, start_project, generate_file};
  Engines engines(arguments.engines);
  engines.importer.options = arguments.models;
  return kCommands.at(static_cast<std::size_t>(arguments.command))(arguments, engines);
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
