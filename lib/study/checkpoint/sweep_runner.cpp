#include "lib/study/checkpoint/sweep_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/study/advice/advice.h"
#include "lib/study/checkpoint/previous.h"
#include "lib/study/run/verdict.h"

namespace steel_sweep {
namespace {

// A streamed sweep keeps this many of its best runs, and about as many spread evenly over all.
constexpr std::size_t kKeptOfEach = 50;

Journal open_journal(OutputFolder& folder, const Plan& outline, const SweepRequest& request) {
  folder.claim({kJournalName});
  std::vector<JournalReader> shards;
  for (const std::filesystem::path& shard : request.shard_folders) {
    if (std::error_code error; equivalent(shard, folder.path(), error))
      throw InputError({}, "the merged results would overwrite a shard", "give another --out");
    shards.emplace_back(shard / kJournalName);
  }
  if (const auto note = keep_previous_results(folder, outline, request.shard)) request.note(*note);
  Journal::Mode mode = request.resume ? Journal::Mode::kResume : Journal::Mode::kAfresh;
  if (!shards.empty()) mode = Journal::Mode::kMerge;
  return {folder.path() / kJournalName, outline, request.shard, mode, std::move(shards)};
}

// A shard may be unable to decide the gate: other shards may yet fail `all`, or pass `any`.
bool is_undecided(Gate gate, const Coverage& coverage) {
  return coverage.shard.count > 1 && !coverage.is_interrupted && gate != Gate::kNone &&
         gate_holds(gate, coverage) == (gate == Gate::kAll);
}

}  // namespace

SweepRunner::SweepRunner(RunStream& run_stream, const std::filesystem::path& folder,
                         SweepRequest request, const MakeResultWriter& make_writer)
    : run_stream_(&run_stream),
      request_(std::move(request)),
      folder_(folder),
      writer_(make_writer(folder_, run_stream.outline(), request_.record != Record::kNone)),
      journal_(open_journal(folder_, run_stream.outline(), request_)),
      coverage_{run_stream.run_count(), 0, 0, 0, request_.shard} {}

void SweepRunner::run(const RunContext& context) {
  const Stopwatch stopwatch;
  plan_ = run_stream_->outline();
  plan_.runs.clear();
  // Times from different machines cannot share a table, so the merge takes them.
  if (!request_.timed || request_.shard.count > 1) plan_.cost.reset();
  try {
    run_stream_->for_each_chunk(request_.shard, [&](Plan& chunk) {
      pass_on(chunk.notes);
      run_stream_->is_whole() ? run_whole(chunk, context) : run_chunk(chunk, context);
      if (coverage_.is_interrupted) throw Interrupted();
    });
  } catch (const Interrupted&) {
    coverage_.is_interrupted = true;
  }
  if (!run_stream_->is_whole()) finish_selection(context);
  coverage_.recalled = request_.resume ? journal_.recalled() : 0;
  plan_.notes = notes_;
  results_.coverage = coverage_;
  results_.is_undecided = is_undecided(plan_.gate, coverage_);
  results_.gate_holds =
      !coverage_.is_interrupted && !results_.is_undecided && gate_holds(plan_.gate, coverage_);
  if (coverage_.is_complete()) add_advice(context);
  results_.machine = machine_of(context);
  results_.wall_seconds = stopwatch.seconds();
}

// An interruption here loses only the advice, since every run has ended.
void SweepRunner::add_advice(const RunContext& context) {
  try {
    results_.recommendation = recommend(plan_, results_, context);
    if (!results_.gate_holds)
      results_.advice = explain_failures(plan_, results_, run_stream_->replanner(plan_), context);
  } catch (const Interrupted&) {
    request_.note("the search for causes and for the cheapest run that holds was interrupted");
  }
}

// Reports each new note. Every chunk has the findings of its own runs, so a finding counts as a
// repeat even if it names another run.
void SweepRunner::pass_on(const Names& notes) {
  constexpr std::size_t kMaxNotes = 1000;
  const auto subject_of = [&](const std::string& note) {
    const std::size_t code = note.rfind(" [");
    if (run_stream_->is_whole() || code == std::string::npos) return note;
    return note.substr(0, note.find("`: ")) + note.substr(code);
  };
  for (const std::string& note : notes) {
    if (notes_.size() < kMaxNotes && std::ranges::count(notes_, subject_of(note), subject_of) == 0)
      request_.note(notes_.emplace_back(note));
  }
}

Results SweepRunner::run_until_interrupted(Plan& plan, const RunContext& context, Record record) {
  Results results;
  try {
    std::vector<Run*> runs;
    runs.reserve(plan.runs.size());
    for (Run& run : plan.runs) runs.push_back(&run);
    limit_references_.resolve(runs, run_stream_->replanner(run_stream_->references()), context);
    results = run_plan(plan, context, record, &journal_);
    journal_.take_latest();
  } catch (const Interrupted&) {
    coverage_.is_interrupted = true;
    const std::map<std::string, RunResult> finished = journal_.take_latest();
    std::erase_if(plan.runs, [&](const Run& run) { return !finished.contains(run.id); });
    for (const Run& run : plan.runs) results.runs.push_back(finished.at(run.id));
  }
  coverage_.finished += results.runs.size();
  coverage_.passed += count_passed(results.runs);
  coverage_.passed_references += count_passed_references(plan.runs, results.runs);
  for (std::size_t run = 0; run < plan.runs.size(); ++run)
    settle_capacities(plan.runs[run], results.runs[run]);
  return results;
}

void SweepRunner::run_whole(Plan& plan, const RunContext& context) {
  plan_.runs = std::move(plan.runs);
  results_ = run_until_interrupted(plan_, context, request_.record);
}

void SweepRunner::run_chunk(Plan& chunk, const RunContext& context) {
  const auto share = [&](std::size_t runs) {
    return static_cast<double>(runs * request_.shard.count) /
           static_cast<double>(coverage_.planned);
  };
  const RunContext counting = {
      context.engine, context.threads, [&](std::string_view activity, double done) {
        context.progress(activity, share(coverage_.finished) + done * share(chunk.runs.size()));
      }};
  chunk.cost.reset();
  Results results = run_until_interrupted(chunk, counting, Record::kNone);
  writer_->add(chunk, results);
  keep_selection(chunk, results);
}

void SweepRunner::keep_selection(Plan& chunk, Results& results) {
  const std::size_t stride =
      std::max<std::size_t>(coverage_.planned / request_.shard.count / kKeptOfEach, 1);
  const std::size_t first = coverage_.finished - chunk.runs.size();
  for (std::size_t run = 0; run < chunk.runs.size(); ++run) {
    const double rank = badness(chunk.runs[run], results.runs[run]);
    kept_.push_back({first + run, rank, std::move(chunk.runs[run]), std::move(results.runs[run])});
  }
  // One failing run is always kept too, however rare failures are.
  std::ranges::stable_sort(kept_, {}, &Kept::badness);
  std::size_t rank = 0;
  bool has_failure = false;
  std::vector<Kept> kept;
  for (Kept& one : kept_) {
    const bool is_first_failure = !one.result.passed() && !std::exchange(has_failure, true);
    if (rank++ < kKeptOfEach || one.index % stride == 0 || is_first_failure)
      kept.push_back(std::move(one));
  }
  kept_ = std::move(kept);
}

void SweepRunner::finish_selection(const RunContext& context) {
  std::ranges::sort(kept_, {}, &Kept::index);
  for (Kept& one : kept_) {
    plan_.runs.push_back(std::move(one.run));
    results_.runs.push_back(std::move(one.result));
  }
  try {
    if (!coverage_.is_interrupted) record_and_time(plan_, context, request_.record, results_);
  } catch (const Interrupted&) {
    coverage_.is_interrupted = true;
  }
}

void SweepRunner::write() {
  if (run_stream_->is_whole()) writer_->add(plan_, results_);
  writer_->finish(plan_, results_);
  if (!coverage_.is_interrupted) journal_.finish();
}

}  // namespace steel_sweep
