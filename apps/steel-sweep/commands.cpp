#include "apps/steel-sweep/commands.h"

#include <fmt/core.h>

#include "apps/steel-sweep/console.h"
#include "apps/steel-sweep/manuals.h"
#include "lib/remote/engine_options.h"
#include "lib/remote/process.h"
#include "lib/remote/scripts.h"
#include "lib/report/compare/compare_report.h"
#include "lib/report/json/json.h"
#include "lib/report/json/stored_run.h"
#include "lib/report/page/page.h"
#include "lib/report/tables/tables.h"
#include "lib/report/tune/tune_report.h"
#include "lib/study/check/check.h"
#include "lib/study/init/schemas.h"
#include "lib/study/run/choose_engine.h"

namespace steel_sweep {
namespace {

// `target` is a folder, unless it ends in .html. Returns the file.
std::filesystem::path write_page(const std::filesystem::path& target, const std::string& page) {
  if (target.extension() == ".html") {
    write_own_file(target, page);
    return target;
  }
  OutputFolder folder(target);
  folder.staged(kPageName).write(page);
  folder.commit();
  return (target / kPageName).lexically_normal();
}

}  // namespace

std::string render(const std::vector<Table>& tables, Format format, std::size_t for_csv) {
  if (format == Format::kCsv) return to_csv(tables[for_csv]);
  return format == Format::kMarkdown ? to_markdown(tables) : to_terminal(tables, output_terminal());
}

Sweep sweep_of(const std::string& file, const Arguments& arguments, const Engines& engines) {
  Sweep sweep = read_sweep(file, engines.importer);
  for (const std::string& code : arguments.allowed) allow(sweep, code, {});
  return sweep;
}

std::unique_ptr<Engine> make_native_engine(const std::vector<Run>& runs, const Arguments& arguments,
                                           Profiler* profiler) {
  const std::string& device = arguments.engines.device;
  if (device == "cuda" && std::ranges::any_of(runs, is_built_in))
    return make_cuda_engine(runs, arguments.team_size);
  std::unique_ptr<Engine> cpu = make_cpu_engine(arguments.lanes, profiler);
  if (device != "auto" || arguments.lanes != 0 || profiler != nullptr) return cpu;
  EngineChoice choice = choose_engine(std::move(cpu), runs, arguments.threads);
  if (!choice.note.empty()) print_note(choice.note);
  return std::move(choice.engine);
}

ExitCode list_options(const Arguments& arguments, const Engines& engines) {
  const std::shared_ptr<const Solver> solver =
      arguments.subject.empty() ? nullptr : engines.find(arguments.subject, {});
  if (arguments.format == Format::kJson) {
    print_result(options_json(solver.get()));
  } else {
    print_result(solver ? render(solver_tables(*solver), arguments.format)
                        : render(overview_tables(), arguments.format, 1));
  }
  return kPassed;
}

ExitCode generate_file(const Arguments& arguments, const Engines& /*engines*/) {
  Names known;
  for (const auto& [name, write] : {std::pair("man", &man_page),
                                    {"bash", &bash_completion},
                                    {"fish", &fish_completion},
                                    {"scene-schema", &scene_schema},
                                    {"sweep-schema", &sweep_schema}}) {
    known.emplace_back(name);
    if (arguments.subject != name) continue;
    print_result(write());
    return kPassed;
  }
  throw InputError({}, fmt::format("it cannot generate `{}`", arguments.subject),
                   suggest(arguments.subject, known));
}

ExitCode list_engines(const Arguments& arguments, const Engines& engines) {
  print_result(arguments.format == Format::kJson
                   ? engines_json(engines)
                   : render({engines_table(engines)}, arguments.format));
  return kPassed;
}

ExitCode tune_sweep(const Arguments& arguments, const Engines& engines) {
  TuneRequest request = arguments.tuning;
  request.note = print_note;
  SearchSpace space(sweep_of(arguments.subject, arguments, engines), request, engines);
  Plan written = space.written();
  add_checks(written);
  std::ranges::for_each(written.notes, print_note);
  if (space.target().family == Family::kNewton) {
    for (const SharedFinding& finding : find_loader_differences(written)) {
      if (finding.level != Level::kNote)
        print_note(describe(finding, written) + " [warning: loader-differs]");
    }
  }
  const std::unique_ptr<Engine> engine =
      engines.beside(make_native_engine(written.runs, arguments));
  const std::filesystem::path folder = arguments.out.value_or("results/" + written.name);
  std::error_code error;
  if (std::filesystem::equivalent(folder / "tuned.yaml", arguments.subject, error))
    throw InputError({}, "the answer would overwrite the sweep itself", "give another --out");
  catch_interrupts();
  OutputFolder output(folder);
  claim_for_tuning(output);
  output.claim({kPageName});
  const Tuning tuning = [&] {
    ProgressLine line;
    const RunContext context = {*engine, arguments.threads, line.reporter()};
    Tuning found = tune(space, context);
    output.staged(kPageName).write(tuning_page(space, found, context));
    return found;
  }();
  const bool had_answer = exists(folder / "tuned.yaml", error);
  write_tuning(output, space, tuning);
  if (had_answer && !tuning.winner)
    print_note("the last answer is kept as " + (folder / kPreviousFolder / "tuned.yaml").string());
  print_result(arguments.format == Format::kJson
                   ? tune_json(space, tuning)
                   : render(tune_tables(space, tuning), arguments.format));
  print_message(fmt::format(
      "Took {:.1f} s{}{}. {} {}{}", tuning.wall_seconds,
      tuning.confirmation.holds && tuning.confirm_seconds >= 0.05
          ? fmt::format(", {:.1f} s of it to confirm", tuning.confirm_seconds)
          : "",
      tuning.controller_seconds > 0
          ? fmt::format(", and the controller {:.1f} s summed over {}", tuning.controller_seconds,
                        count_of(arguments.threads, "thread"))
          : "",
      tuning.winner ? "The answer is in" : "The report is in",
      printable((folder / (tuning.winner ? "tuned.yaml" : "tune.md")).string()),
      exists(folder / "apply.py", error) ? " and apply.py" : ""));
  return tuning.winner ? kPassed : kGateFailed;
}

ExitCode compare_files(const Arguments& arguments, const Engines& /*engines*/) {
  const Comparison comparison =
      compare_results(arguments.subject, arguments.second_subject, arguments.tolerances);
  if (arguments.out) {
    const std::string page =
        comparison_page(comparison, arguments.subject, arguments.second_subject);
    print_message("The page is " + printable(write_page(*arguments.out, page).string()));
  }
  if (arguments.junit) write_own_file(*arguments.junit, comparison_junit(comparison));
  print_result(arguments.format == Format::kJson
                   ? comparison_json(comparison)
                   : render({comparison_table(comparison)}, arguments.format));
  return comparison.passed() ? kPassed : kGateFailed;
}

ExitCode view_file(const Arguments& arguments, const Engines& /*engines*/) {
  const std::filesystem::path subject = arguments.subject;
  const std::string page = stored_page(subject);
  std::filesystem::path usual = "results" / subject.stem();
  if (std::error_code error; is_directory(subject, error)) usual = subject;
  if (subject.filename() == "results.json") usual = subject.parent_path() / ".";
  const std::filesystem::path file = write_page(arguments.out.value_or(usual.string()), page);
  print_result(printable(file.string()) + "\n");
  if (!arguments.no_open && has_desktop() && !start_detached({"xdg-open", absolute(file).string()}))
    print_note("there is no xdg-open; open the page in a browser");
  return kPassed;
}

ExitCode export_run(const Arguments& arguments, const Engines& engines) {
  const Run run = load_run(arguments.subject, arguments.run, engines);
  if (run.solver->family == Family::kMujoco || is_on_mujoco_lanes(run)) {
    throw InputError({}, "`export` writes Newton scripts, and this run used MuJoCo without Newton",
                     "run it with `solver: newton.mujoco`, and export that");
  }
  if (run.is_steered || run.first_world > 0)
    throw InputError(
        {},
        "a script holds fixed controls for the first world, and this run has a controller, a "
        "`delay`, an explicit PD or another world",
        "record its commands with --trace, and export a run that follows them as its `trajectory`");
  const WorldConfig config = exported_config_of(run);
  const std::string script = newton_script(config, run.compiled->scene_name, run.clock.steps);
  for (const std::string& setting : settings_left_out(config))
    print_message(
        fmt::format("note: Newton does not have {}, so the script leaves it out", setting));
  arguments.out ? write_editable_file(*arguments.out, script) : print_result(script);
  return kPassed;
}

}  // namespace steel_sweep
