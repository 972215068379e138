// steel-sweep: flags in, library call, text out.
#include <fmt/core.h>

#include "apps/steel-sweep/arguments.h"
#include "apps/steel-sweep/console.h"
#include "lib/base/files.h"
#include "lib/check/verify.h"
#include "lib/external/newton_script.h"
#include "lib/report/check_report.h"
#include "lib/report/compare_report.h"
#include "lib/report/json.h"
#include "lib/report/results_folder.h"
#include "lib/report/stored_run.h"
#include "lib/report/tables.h"
#include "lib/report/tune_report.h"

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

std::string render_options(const Arguments& arguments, const Engines& engines) {
  const std::shared_ptr<const Solver> solver =
      arguments.subject.empty() ? nullptr : engines.find(arguments.subject, {});
  if (arguments.format == Format::kJson) return options_json(solver.get());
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

std::unique_ptr<Engine> make_native_engine(const Plan& plan, const Arguments& arguments) {
  const auto trial = std::ranges::find_if(plan.runs, is_native);
  const bool on_gpu = arguments.engines.device == "cuda" && trial != plan.runs.end();
  return on_gpu ? make_cuda_engine(*trial) : make_cpu_engine(arguments.lanes);
}

void print_warnings(const Plan& plan, const Results& results) {
  Names shown;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    for (const std::string& warning : results.runs[run].warnings) {
      const std::string line =
          fmt::format("note: `{}` warns: {}", plan.runs[run].solver->name, warning);
      if (!contains(shown, line)) print_message(printable(shown.emplace_back(line)));
    }
  }
}

ExitCode run_sweep(const Arguments& arguments, const Engines& engines) {
  Plan plan = make_plan(arguments.subject, arguments.overrides, engines);
  if (arguments.no_cost) plan.cost.reset();
  add_checks(plan);
  for (const std::string& note : plan.notes) print_message("note: " + printable(note));
  if (arguments.dry_run) {
    print_result(arguments.format == Format::kJson ? plan_json(plan)
                                                   : render({plan_table(plan)}, arguments.format));
    return kPassed;
  }
  const std::unique_ptr<Engine> engine = engines.beside(make_native_engine(plan, arguments));
  const std::filesystem::path folder = arguments.out.value_or("results/" + plan.name);
  catch_interrupts();
  prepare_folder(folder);  // Find out now, not after the night's run.

  const Results results = run_with_progress(plan, *engine, arguments);
  print_warnings(plan, results);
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

ExitCode tune_sweep(const Arguments& arguments, const Engines& engines) {
  const SearchSpace space(read_sweep(arguments.subject), arguments.tuning, engines);
  Plan written = space.written();
  add_checks(written);
  for (const std::string& note : written.notes) print_message("note: " + printable(note));
  const std::unique_ptr<Engine> engine = engines.beside(make_native_engine(written, arguments));
  const std::filesystem::path folder = arguments.out.value_or("results/" + written.name);
  std::error_code error;
  if (std::filesystem::equivalent(folder / "tuned.yaml", arguments.subject, error))
    throw InputError({}, "the answer would overwrite the sweep itself", "give another --out");
  catch_interrupts();
  prepare_folder(folder);
  const Tuning tuning = [&] {
    ProgressLine line;
    return tune(space, {*engine, arguments.threads, [&](std::string_view activity, double done) {
                          line.update(activity, done);
                        }});
  }();
  write_tuning(folder, space, tuning);
  print_result(arguments.format == Format::kJson
                   ? tune_json(space, tuning)
                   : render(tune_tables(space, tuning), arguments.format));
  print_message(
      fmt::format("Took {:.1f} s. {} {}", tuning.wall_seconds,
                  tuning.winner ? "The answer is in" : "The report is in",
                  printable((folder / (tuning.winner ? "tuned.yaml" : "tune.md")).string())));
  return tuning.winner ? kPassed : kGateFailed;
}

ExitCode compare_files(const Arguments& arguments) {
  const Comparison comparison =
      compare_results(arguments.subject, arguments.second_subject, arguments.tolerances);
  if (arguments.junit) write_file(*arguments.junit, comparison_junit(comparison));
  print_result(arguments.format == Format::kJson
                   ? comparison_json(comparison)
                   : render({comparison_table(comparison)}, arguments.format));
  return comparison.passed() ? kPassed : kGateFailed;
}

ExitCode check_file(const Arguments& arguments, const Engines& engines) {
  Plan plan;
  CheckReport report;
  try {
    plan = make_plan(arguments.subject, arguments.overrides, engines);
    report = check_plan(plan);
  } catch (const InertiaError& error) {
    report.findings.push_back(
        {{Level::kError, "bad-inertia", error.name, error.words, error.place}});
  }
  for (const std::string& note : plan.notes) print_message("note: " + printable(note));
  if (arguments.verify) {
    catch_interrupts();
    ProgressLine line;
    verify(plan,
           {*engines.beside(make_cpu_engine()), 1,
            [&](std::string_view activity, double done) { line.update(activity, done); }},
           report);
  }
  const std::vector<Table> tables = check_tables(plan, report);
  // CSV takes the table of runs.
  const std::size_t summary =
      tables.size() - (report.findings.empty() || plan.runs.empty() ? 1 : 2);
  print_result(arguments.format == Format::kJson ? check_json(plan, report)
                                                 : render(tables, arguments.format, summary));
  return report.has_error() ? kGateFailed : kPassed;
}

void export_run(const Arguments& arguments, const Engines& engines) {
  const Run run = load_run(arguments.subject, arguments.run, engines);
  if (run.solver->family == Family::kMujoco) {
    throw InputError({}, "`export` writes Newton scripts, and this run used MuJoCo without Newton",
                     "run it with `solver: newton.mujoco`, and export that");
  }
  for (const std::string& setting : settings_left_out(run))
    print_message(
        fmt::format("note: Newton does not have {}, so the script leaves it out", setting));
  if (arguments.out) return write_file(*arguments.out, newton_script(run));
  print_result(newton_script(run));
}

ExitCode dispatch(Arguments arguments) {
  if (arguments.command == Command::kEngines && !arguments.subject.empty()) {
    arguments.engines.python = install_engines(arguments.engines.python);
  }
  arguments.engines.waiting = wait_for_engine;
  const Engines engines(arguments.engines);
  if (arguments.command == Command::kRun) return run_sweep(arguments, engines);
  if (arguments.command == Command::kTune) return tune_sweep(arguments, engines);
  if (arguments.command == Command::kCompare) return compare_files(arguments);
  if (arguments.command == Command::kCheck) return check_file(arguments, engines);
  if (arguments.command == Command::kExport) export_run(arguments, engines);
  if (arguments.command == Command::kOptions) print_result(render_options(arguments, engines));
  if (arguments.command == Command::kPrint) print_result(arguments.subject);
  if (arguments.command == Command::kEngines) {
    print_result(arguments.format == Format::kJson
                     ? engines_json(engines)
                     : render({engines_table(engines)}, arguments.format));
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
