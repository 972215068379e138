// steel-sweep: flags in, library call, text out.
#include <fmt/core.h>

#include "apps/steel-sweep/arguments.h"
#include "apps/steel-sweep/console.h"
#include "lib/base/files.h"
#include "lib/report/json.h"
#include "lib/report/results_folder.h"
#include "lib/report/tables.h"

namespace steel_sweep {
namespace {

enum ExitCode : int {
  kPassed = 0,
  kGateFailed = 1,
  kBadInput = 2,
  kCouldNotRun = 3,
  kInterrupted = 130
};

// CSV holds one table, so it takes the one given.
std::string render(const std::vector<Table>& tables, Format format, std::size_t for_csv = 0) {
  if (format == Format::kCsv) return to_csv(tables[for_csv]);
  return format == Format::kMarkdown ? to_markdown(tables) : to_terminal(tables, output_terminal());
}

std::string render_options(const Arguments& arguments) {
  const Solver* solver = arguments.subject.empty() ? nullptr : &solver_named(arguments.subject, {});
  if (arguments.format == Format::kJson) return options_json(solver);
  if (solver != nullptr) return render(solver_tables(*solver), arguments.format);
  return render(overview_tables(), arguments.format, 1);
}

std::string render_results(const Plan& plan, const Results& results, Format format) {
  if (format == Format::kJson) return results_json(plan, results);
  return format == Format::kCsv ? to_csv(flat_table(plan, results))
                                : render(result_tables(plan, results), format);
}

Results run_with_progress(const Plan& plan, const Engine& engine, const Arguments& arguments) {
  ProgressLine line;
  const auto progress = [&](std::string_view activity, double done) {
    line.update(activity, done);
  };
  return run_plan(plan, {engine, arguments.threads, progress}, arguments.record);
}

ExitCode run_sweep(const Arguments& arguments) {
  Plan plan = make_plan(arguments.subject, arguments.overrides);
  if (arguments.no_cost) plan.cost.reset();
  for (const std::string& note : plan.notes) print_message("note: " + printable(note));
  if (arguments.dry_run) {
    print_result(arguments.format == Format::kJson ? plan_json(plan)
                                                   : render({plan_table(plan)}, arguments.format));
    return kPassed;
  }
  const std::unique_ptr<Engine> engine =
      arguments.cuda ? make_cuda_engine(plan.runs[0]) : make_cpu_engine(arguments.lanes);
  const std::filesystem::path folder = arguments.out.value_or("results/" + plan.name);
  catch_interrupts();
  prepare_folder(folder);  // Find out now, not after the night's run.

  const Results results = run_with_progress(plan, *engine, arguments);
  // The files come first, in case a pipe is closed on us; the table is shown even if they fail.
  try {
    write_results(folder, plan, results);
  } catch (const RunError&) {
    print_result(render_results(plan, results, arguments.format));
    throw;
  }
  print_result(render_results(plan, results, arguments.format));
  print_message(fmt::format("Took {:.1f} s. Results are in {}", results.wall_seconds,
                            printable(folder.string())));
  return results.gate_holds ? kPassed : kGateFailed;
}

ExitCode run_program(const Names& words) {
  try {
    const Arguments arguments = parse_arguments(words);
    if (arguments.command == Command::kRun) return run_sweep(arguments);
    print_result(arguments.command == Command::kOptions ? render_options(arguments)
                                                        : arguments.subject);
    return kPassed;
  } catch (const InputError& error) {
    print_message(error.what());
    return kBadInput;
  } catch (const Interrupted&) {
    print_message("steel-sweep: interrupted; no results were written");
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
