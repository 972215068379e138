// The `check` and `diff` commands, which judge models without simulating them.
#include <cstdlib>

#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"
#include "lib/report/annotations.h"
#include "lib/report/check_report.h"
#include "lib/report/diff/diff_report.h"
#include "lib/study/check/verify.h"
#include "lib/study/sweep/own_file.h"

namespace steel_sweep {
namespace {

// GitHub Actions reads its commands from standard error too, which leaves the output clean.
void annotate(Level level, const std::string& title, const std::string& message,
              const SourceLocation& place) {
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  print_message(annotation(level, title, message, place, workspace != nullptr ? workspace : "."));
}

CheckedSweep check_one(const std::string& file, const CheckRequest& request,
                       const Arguments& arguments, const Engines& engines) {
  CheckedSweep checked =
      check_sweep(sweep_of(file, arguments, engines), arguments.overrides, engines, request);
  if (!arguments.checking.model_only) std::ranges::for_each(checked.plan.notes, print_note);
  if (arguments.verify) {
    catch_interrupts();
    ProgressLine line;
    verify(checked.plan, {*engines.beside(make_cpu_engine()), 1, line.reporter()}, checked.report);
  }
  for (const SharedFinding& finding : checked.report.findings) {
    if (arguments.annotates && finding.level != Level::kNote)
      annotate(finding.level, finding.code, finding.where + ": " + finding.message, finding.place);
  }
  return checked;
}

void print_lone_check(const CheckedSweep& checked, const Arguments& arguments) {
  const auto& [file, plan, report, input_error] = checked;
  if (arguments.format == Format::kJson) return print_result(check_json(plan, report));
  if (arguments.checking.model_only)
    return print_result(render(check_tables({checked}), arguments.format));
  const std::vector<Table> tables = check_tables(plan, report);
  // CSV holds only one table, so pick the table of runs, which comes before any findings.
  const std::size_t summary =
      tables.size() - (report.findings.empty() || plan.runs.empty() ? 1 : 2);
  print_result(render(tables, arguments.format, summary));
}

Plan plan_of_model(const std::string& file, const Importer& importer, const Arguments& arguments,
                   const Engines& engines) {
  Plan plan = make_plan(read_sweep(file, importer), arguments.overrides, engines);
  if (std::ranges::any_of(plan.runs, [&](const Run& run) {
        return run.compiled->fingerprint != plan.runs[0].compiled->fingerprint;
      }))
    throw InputError(place_named(file), "its runs have different models",
                     "name a model or a scene, and give each --set one value");
  return plan;
}

TreeCopy tree_copy_of(const Names& folders) {
  if (std::filesystem::equivalent(folders[0], folders[1]))
    throw InputError(place_named(folders[0]), "the old and the new tree are one folder",
                     "name an older copy of it");
  return {std::filesystem::canonical(folders[0]), std::filesystem::canonical(folders[1])};
}

// A file that both sides read would hide any change to it.
void expect_inputs_in(const TreeCopy& tree, const Plan& old) {
  for (const InputFile& input : old.inputs) {
    if (tree.counterpart(input.path))
      throw InputError(place_named(input.path), "the old model reads this file of the new tree",
                       "name it by a relative path");
  }
}

}  // namespace

ExitCode check_files(const Arguments& arguments, const Engines& engines) {
  CheckRequest request = arguments.checking;
  if (!arguments.known_model.empty()) {
    const CheckedSweep old = check_sweep(sweep_of(arguments.known_model, arguments, engines),
                                         arguments.overrides, engines, request);
    for (const Finding& finding : old.report.findings) {
      if (finding.level != Level::kNote) request.known.emplace(finding.code, finding.where);
    }
  }
  std::vector<CheckedSweep> files;
  ExitCode code = kPassed;
  for (const std::string& file : arguments.subjects) {
    try {
      files.push_back(check_one(file, request, arguments, engines));
      if (!files.back().passed()) code = std::max(code, kGateFailed);
    } catch (const InputError& error) {
      if (arguments.annotates)
        annotate(Level::kError, "steel-sweep check", error.first_line(), place_named(file));
      if (arguments.subjects.size() == 1) throw;
      print_message(error.what());
      files.push_back({.file = file, .input_error = error.first_line()});
      code = kBadInput;
    }
  }
  if (files.size() == 1) {
    print_lone_check(files[0], arguments);
  } else {
    print_result(arguments.format == Format::kJson ? check_json(files)
                                                   : render(check_tables(files), arguments.format));
  }
  return code;
}

ExitCode diff_files(const Arguments& arguments, const Engines& engines) {
  const Names files = {arguments.subject, arguments.second_subject};
  std::array importers = {engines.importer, engines.importer};
  if (!arguments.trees.empty()) importers[0].options.tree = tree_copy_of(arguments.trees);
  std::array plans = {plan_of_model(files[0], importers[0], arguments, engines),
                      plan_of_model(files[1], importers[1], arguments, engines)};
  if (const auto& tree = importers[0].options.tree) expect_inputs_in(*tree, plans[0]);
  // A URDF does not say whether its base is free, so it follows a model that does.
  for (const std::size_t side : {0U, 1U}) {
    const Run& other = plans[1 - side].runs[0];
    if (!is_urdf(plans[side].runs[0]) || !is_model_file(files[side]) || is_urdf(other) ||
        !has_floating_base(other.model()))
      continue;
    importers[side].options.floating = true;
    plans[side] = plan_of_model(files[side], importers[side], arguments, engines);
  }
  const ModelDiff diff = diff_models(plans[0].runs[0], plans[1].runs[0], arguments.diffing,
                                     std::ranges::equal(plans[0].inputs, plans[1].inputs, {},
                                                        &InputFile::sha256, &InputFile::sha256));
  for (const ModelChange& change : diff.changes) {
    if (arguments.annotates && change.fails)
      annotate(Level::kError, "changed " + name_of(change.kind),
               describe_subjects(change) + ": " + change.words,
               change.place.source ? change.place : place_named(files[1]));
  }
  print_result(arguments.format == Format::kJson ? diff_json(diff)
                                                 : render(diff_tables(diff), arguments.format));
  return diff.passed() ? kPassed : kGateFailed;
}

}  // namespace steel_sweep
