// The `run` and `merge` commands.
#include <fmt/core.h>

#include <fstream>

#include "apps/steel-sweep/commands.h"
#include "apps/steel-sweep/console.h"
#include "lib/report/json/json.h"
#include "lib/report/results_folder.h"
#include "lib/report/tables/tables.h"
#include "lib/sim/profile.h"
#include "lib/study/checkpoint/estimate.h"
#include "lib/study/checkpoint/shards.h"
#include "lib/study/checkpoint/sweep_runner.h"
#include "lib/study/slurm/slurm.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

fs::path folder_for(const Arguments& arguments, const Plan& outline) {
  const Shard& shard = arguments.shard;
  std::string own = shard.count > 1 ? fmt::format("-{}-of-{}", shard.index, shard.count) : "";
  if (!arguments.only.empty()) own = "-only";
  if (arguments.world) own += fmt::format("-world-{}", *arguments.world);
  return arguments.out.value_or("results/" + outline.name + own);
}

void print_file(const fs::path& path) {
  std::ifstream stream(path, std::ios::binary);
  for (std::string block(std::size_t{1} << 16U, ' ');
       stream.read(block.data(), std::ssize(block)) || stream.gcount() > 0;)
    print_result(std::string_view(block).substr(0, static_cast<std::size_t>(stream.gcount())));
}

void print_warnings(const Plan& plan, const Results& results) {
  Names shown;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    for (const std::string& warning : results.runs[run].warnings) {
      const std::string line =
          warning.starts_with("the controller ")
              ? warning
              : fmt::format("`{}` warns: {}", plan.runs[run].solver->name, warning);
      if (!contains(shown, line)) print_note(shown.emplace_back(line));
    }
  }
}

// Only an earlier trace may be replaced, and not one that the sweep reads.
void check_trace_file(const fs::path& file, const RunStream& run_stream) {
  if (run_stream.run_count() != 1)
    throw InputError(
        {}, "--trace names one file, and the sweep has several runs",
        "pick one with --only, or leave the name out to get them all in the results folder");
  prepare_folder(absolute(file).parent_path());
  std::string header;
  std::getline(std::ifstream(file), header);
  const auto is_the_file = [&](const InputFile& input) {
    std::error_code error;
    return equivalent(file, input.path, error);
  };
  if ((!header.empty() && !(header.starts_with("t,") && header.find(".qw") != std::string::npos)) ||
      std::ranges::any_of(run_stream.outline().inputs, is_the_file))
    throw InputError({},
                     fmt::format("`{}` is an input, or no trace, and would be lost", file.string()),
                     "give --trace another name");
}

ExitCode dry_run(RunStream& run_stream, const Arguments& arguments) {
  constexpr std::size_t kListed = 50;  // How many runs of a streamed sweep are listed.
  const std::unique_ptr<Engine> engine = make_cpu_engine();
  const bool as_json = arguments.format == Format::kJson;
  Estimate estimate(*engine, arguments.threads, arguments.record);
  std::optional<Plan> first;
  if (as_json) print_result(results_json_head(run_stream.outline()));
  run_stream.for_each_chunk(arguments.shard, [&](Plan& chunk) {
    if (arguments.no_cost) chunk.cost.reset();
    for (std::size_t run = 0; run < chunk.runs.size() && as_json; ++run)
      print_result(plan_json_run(chunk.runs[run], estimate.runs + run == 0));
    estimate.add(chunk);
    if (first) return;
    if (!run_stream.is_whole()) chunk.runs.resize(std::min(chunk.runs.size(), kListed));
    first = chunk;
  });
  const Plan& plan = first ? *first : run_stream.outline();
  std::ranges::for_each(plan.notes, print_note);
  print_result(as_json ? plan_json_tail(plan.notes, estimate)
                       : render({plan_table(plan, estimate)}, arguments.format));
  return kPassed;
}

ExitCode run_on_cluster(const RunStream& run_stream, const Arguments& arguments) {
  constexpr std::size_t kUsualTasks = 32;
  const fs::path folder = folder_for(arguments, run_stream.outline());
  const std::string program = fs::read_symlink("/proc/self/exe").string();
  const std::size_t packs = (run_stream.run_count() + kernels::kMaxLanes - 1) / kernels::kMaxLanes;
  SlurmRequest request = {
      folder,
      std::min(arguments.tasks.value_or(std::min(packs, kUsualTasks)), run_stream.run_count()),
      arguments.sbatch_options,
      {program, "run", fs::absolute(arguments.subject).string()},
      {program, "merge"},
      arguments.resume,
      print_note};
  for (Names* command : {&request.shard_command, &request.merge_command})
    command->insert(command->end(), arguments.forwarded.begin(), arguments.forwarded.end());
  for (const std::string& assignment : arguments.overrides)
    request.shard_command.push_back("--set=" + assignment);
  for (const std::string& code : arguments.allowed)
    request.shard_command.push_back("--allow=" + code);
  request.shard_command.insert(request.shard_command.end(), {"--record=none", "--no-cost"});
  catch_interrupts();
  {
    OutputFolder output(folder);  // Finds conflicting files now, before the jobs have run.
    make_result_files(output, run_stream.outline(), arguments.record != Record::kNone);
  }
  const MergeOutcome outcome = [&] {
    ProgressLine line;
    return run_on_slurm(request, run_stream.outline(), run_stream.run_count(), line.reporter());
  }();
  print_result(outcome.out);
  print_message(trim(outcome.err));
  return static_cast<ExitCode>(outcome.code);
}

// Writes the files first, in case stdout is a closed pipe. Prints the table even if writing fails.
void write_and_print(SweepRunner& runner, const fs::path& folder, const Arguments& arguments) {
  const auto print_tables = [&] {
    print_result(render(result_tables(runner.plan(), runner.results()), arguments.format));
  };
  const bool prints_file = arguments.format == Format::kJson || arguments.format == Format::kCsv;
  try {
    runner.write();
  } catch (const RunError&) {
    if (arguments.format == Format::kJson)
      print_result(results_json(runner.plan(), runner.results()));
    if (arguments.format == Format::kCsv)
      print_result(to_csv(flat_table(runner.plan(), runner.results())));
    if (!prints_file) print_tables();
    throw;
  }
  if (!prints_file) return print_tables();
  print_file(folder / (arguments.format == Format::kJson ? "results.json" : "results.csv"));
}

ExitCode carry_out(RunStream& run_stream, const Arguments& arguments, const Engines& engines) {
  const bool is_merge = !arguments.subjects.empty();
  check_memory_for(run_stream, {arguments.threads, arguments.record, !arguments.no_cost});
  Profiler profiler;
  const std::unique_ptr<Engine> engine = engines.beside(
      make_native_engine(is_merge ? run_stream.outline().runs : run_stream.first_runs(), arguments,
                         arguments.profile ? &profiler : nullptr));
  const fs::path folder = folder_for(arguments, run_stream.outline());
  catch_interrupts();
  SweepRunner runner(run_stream, folder,
                     {arguments.record,
                      !arguments.no_cost,
                      arguments.resume,
                      arguments.shard,
                      {arguments.subjects.begin(), arguments.subjects.end()},
                      print_note},
                     [&](OutputFolder& output, const Plan& outline, bool records) {
                       return make_result_files(output, outline, records, arguments.traces);
                     });
  {
    ProgressLine line;
    runner.run({*engine, arguments.threads, [&](std::string_view activity, double done) {
                  profiler.pause(activity != "running");
                  line.update(activity, done);
                }});
  }
  const Results& results = runner.results();
  print_warnings(runner.plan(), results);
  write_and_print(runner, folder, arguments);
  if (!arguments.trace_file.empty() && has_recording(results))
    write_file(arguments.trace_file, read_file(folder / "trace.csv", {}));
  if (arguments.profile) {
    const std::vector<Table> tables = {profile_table(profiler.take())};
    const bool has_room =
        arguments.format == Format::kTable || arguments.format == Format::kMarkdown;
    has_room ? print_result("\n" + render(tables, arguments.format))
             : print_message(to_terminal(tables, {}));
  }
  const bool is_interrupted = coverage_of(results).is_interrupted;
  print_message(
      fmt::format("{} {:.1f} s on {}. {} are in {}", is_interrupted ? "Interrupted after" : "Took",
                  results.wall_seconds, results.machine.device,
                  is_interrupted ? "The partial results" : "Results", printable(folder.string())));
  if (is_interrupted) return kInterrupted;
  return results.gate_holds || results.is_undecided ? kPassed : kGateFailed;
}

}  // namespace

ExitCode run_sweep(const Arguments& arguments, const Engines& engines) {
  RunStream run_stream(sweep_of(arguments.subject, arguments, engines), arguments.overrides,
                       engines);
  if (!arguments.only.empty()) run_stream.keep_only(arguments.only);
  if (arguments.world) run_stream.keep_world(*arguments.world);
  if (!arguments.trace_file.empty()) check_trace_file(arguments.trace_file, run_stream);
  if (arguments.dry_run) return dry_run(run_stream, arguments);
  return arguments.on_cluster ? run_on_cluster(run_stream, arguments)
                              : carry_out(run_stream, arguments, engines);
}

ExitCode merge_shards(const Arguments& arguments, const Engines& engines) {
  const JournalHeading heading =
      check_shards({arguments.subjects.begin(), arguments.subjects.end()});
  RunStream run_stream(reread_sweep(heading, engines.importer), heading.overrides, engines);
  return carry_out(run_stream, arguments, engines);
}

}  // namespace steel_sweep
