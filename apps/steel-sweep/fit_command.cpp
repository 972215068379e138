// The `fit` command.
#include <fmt/core.h>

#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"
#include "lib/report/fit/fit_report.h"

namespace steel_sweep {

ExitCode fit_model(const Arguments& arguments, const Engines& engines) {
  const std::unique_ptr<Engine> engine = engines.beside(make_cpu_engine());
  catch_interrupts();
  std::optional<ProgressLine> line(std::in_place);
  const RunContext context = {*engine, arguments.threads, line->reporter()};
  const FitTask task =
      read_fit(arguments.subject, arguments.overrides, arguments.allowed, engines, context);
  std::ranges::for_each(task.plan.notes, print_note);
  const std::filesystem::path folder = arguments.out.value_or("results/" + task.name);
  OutputFolder output(folder);
  claim_for_fit(output);
  const Fit found = fit(task, engines, context);
  line.reset();
  write_fit(output, task, found);
  print_result(arguments.format == Format::kJson
                   ? fit_json(task, found)
                   : render(fit_tables(task, found), arguments.format));
  print_message(
      fmt::format("Took {:.1f} s. The {} in {}", found.wall_seconds,
                  found.has_blown_up ? "report is" : "values are",
                  printable((folder / (found.has_blown_up ? "fit.md" : "fitted.yaml")).string())));
  return found.is_sound() ? kPassed : kGateFailed;
}

}  // namespace steel_sweep
