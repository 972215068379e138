#include "lib/session/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/run/verdict.h"
#include "lib/session/previous.h"

namespace steel_sweep {
namespace {

constexpr std::size_t kKeptOfEach = 50;  // The best of a streamed sweep, and a spread of all.

Journal open_journal(OutputFolder& folder, const Plan& outline, const SessionRequest& request) {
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

// Other shards may yet fail `all`, or pass `any`.
bool is_undecided(Gate gate, const Coverage& coverage) {
  return coverage.shard.count > 1 && !coverage.is_interrupted && gate != Gate::kNone &&
         gate_holds(gate, coverage) == (gate == Gate::kAll);
}

}  // namespace

Session::Session(Survey& survey, const std::filesystem::path& folder, SessionRequest request)
    : survey_(&survey),
      request_(std::move(request)),
      folder_(folder),
      files_(folder_, survey.outline(), request_.record != Record::kNone),
      journal_(open_journal(folder_, survey.outline(), request_)),
      coverage_{survey.run_count(), 0, 0, 0, request_.shard} {}

void Session::run(const Workshop& workshop) {
  const Stopwatch stopwatch;
  plan_ = survey_->outline();
  plan_.runs.clear();
  // Times from different machines cannot share a table, so the merge takes them.
  if (!request_.timed || request_.shard.count > 1) plan_.cost.reset();
  try {
    survey_->for_each_stretch(request_.shard, [&](Plan& stretch) {
      pass_on(stretch.notes);
      survey_->is_whole() ? run_whole(stretch, workshop) : run_stretch(stretch, workshop);
      if (coverage_.is_interrupted) throw Interrupted();
    });
  } catch (const Interrupted&) {
    coverage_.is_interrupted = true;
  }
  if (!survey_->is_whole()) finish_selection(workshop);
  coverage_.recalled = request_.resume ? journal_.recalled() : 0;
  plan_.notes = notes_;
  results_.coverage = coverage_;
  results_.is_undecided = is_undecided(plan_.gate, coverage_);
  results_.gate_holds =
      !coverage_.is_interrupted && !results_.is_undecided && gate_holds(plan_.gate, coverage_);
  results_.machine = machine_of(workshop);
  results_.wall_seconds = stopwatch.seconds();
}

// Each stretch has the findings of its own runs, so a finding counts as said whichever run it
// names.
void Session::pass_on(const Names& notes) {
  constexpr std::size_t kMostNotes = 1000;
  const auto subject_of = [&](const std::string& note) {
    const std::size_t code = note.rfind(" [");
    if (survey_->is_whole() || code == std::string::npos) return note;
    return note.substr(0, note.find("`: ")) + note.substr(code);
  };
  for (const std::string& note : notes) {
    if (notes_.size() < kMostNotes && std::ranges::count(notes_, subject_of(note), subject_of) == 0)
      request_.note(notes_.emplace_back(note));
  }
}

Results Session::run_until_interrupted(Plan& plan, const Workshop& workshop, Record record) {
  Results results;
  try {
    results = run_plan(plan, workshop, record, &journal_);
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

void Session::run_whole(Plan& plan, const Workshop& workshop) {
  plan_.runs = std::move(plan.runs);
  results_ = run_until_interrupted(plan_, workshop, request_.record);
}

void Session::run_stretch(Plan& stretch, const Workshop& workshop) {
  const auto share = [&](std::size_t runs) {
    return static_cast<double>(runs * request_.shard.count) /
           static_cast<double>(coverage_.planned);
  };
  const Workshop counting = {
      workshop.engine, workshop.threads, [&](std::string_view activity, double done) {
        workshop.progress(activity, share(coverage_.finished) + done * share(stretch.runs.size()));
      }};
  stretch.cost.reset();
  Results results = run_until_interrupted(stretch, counting, Record::kNone);
  files_.add(stretch, results);
  keep_selection(stretch, results);
}

void Session::keep_selection(Plan& stretch, Results& results) {
  const std::size_t stride =
      std::max<std::size_t>(coverage_.planned / request_.shard.count / kKeptOfEach, 1);
  const std::size_t first = coverage_.finished - stretch.runs.size();
  for (std::size_t run = 0; run < stretch.runs.size(); ++run) {
    const double rank = badness(stretch.runs[run], results.runs[run]);
    kept_.push_back(
        {first + run, rank, std::move(stretch.runs[run]), std::move(results.runs[run])});
  }
  // One failure stays too, however few there are.
  std::ranges::stable_sort(kept_, {}, &Kept::badness);
  std::size_t rank = 0;
  bool has_failure = false;
  std::vector<Kept> kept;
  for (Kept& one : kept_) {
    const bool is_first_failure = !one.result.passed() && !std::exchange(has_failure, true);
    if (rank++ < kKeptOfEach || one.place % stride == 0 || is_first_failure)
      kept.push_back(std::move(one));
  }
  kept_ = std::move(kept);
}

void Session::finish_selection(const Workshop& workshop) {
  std::ranges::sort(kept_, {}, &Kept::place);
  for (Kept& one : kept_) {
    plan_.runs.push_back(std::move(one.run));
    results_.runs.push_back(std::move(one.result));
  }
  try {
    if (!coverage_.is_interrupted) record_and_time(plan_, workshop, request_.record, results_);
  } catch (const Interrupted&) {
    coverage_.is_interrupted = true;
  }
}

void Session::write() {
  if (survey_->is_whole()) files_.add(plan_, results_);
  files_.finish(plan_, results_);
  if (!coverage_.is_interrupted) journal_.finish();
}

}  // namespace steel_sweep
