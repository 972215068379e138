#include "lib/study/slurm/slurm.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>

#include "lib/io/files/output_folder.h"
#include "lib/remote/process.h"
#include "lib/study/checkpoint/journal.h"

namespace steel_sweep {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxIdleRounds = 3;  // Submissions in a row that finish no more runs.
constexpr const char* kSlurmLog = "slurm.log";

// Every path and label reaches these scripts as an argument, so the shell never parses one.
constexpr const char* kTaskScript = R"(#!/bin/sh
# Written by `steel-sweep --cluster slurm`. Arguments: the shards' folder, their count, a command.
own=$1/$SLURM_ARRAY_TASK_ID
count=$2
shift 2
"$@" --shard "$SLURM_ARRAY_TASK_ID/$count" --out "$own" --resume >"$own.log" 2>&1
code=$?
[ "$code" -le 1 ] || exit "$code"  # The gate is for the merge to judge.
)";

constexpr const char* kMergeScript = R"(#!/bin/sh
# Written by `steel-sweep --cluster slurm`. Arguments: the shards' folder, a command.
own=$1/merge
shift
"$@" >"$own.out" 2>"$own.log"
code=$?
echo "$code" >"$own.code"
exit "$code"
)";

std::string text_of(const fs::path& path) {
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

// sbatch expands % in a file's name, unless the name has a backslash, which then escapes.
std::string as_filename_pattern(const std::string& path) {
  const char special = path.find('\\') != std::string::npos ? '\\' : '%';
  std::string pattern;
  for (const char letter : path) pattern.append(letter == special ? 2 : 1, letter);
  return pattern;
}

struct Answer {
  bool succeeded;
  std::string out, complaint;
};

Answer ask(const Names& command) {
  try {
    Process process(command);
    std::string out;
    while (process.receive(out, [] {})) continue;
    const bool succeeded = process.wait_for_success();
    return {succeeded, std::string(trim(out)), process.last_words()};
  } catch (const RunError& error) {
    throw RunError(
        fmt::format("{}; --cluster slurm needs Slurm's commands on the PATH", error.what()));
  }
}

class Campaign {
 public:
  Campaign(const SlurmRequest& request, const Plan& outline, std::size_t run_count,
           const Progress& progress)
      : request_(request),
        outline_(outline),
        run_count_(run_count),
        progress_(progress),
        shards_(request.folder / "shards") {
    shards_.claim({"task.sh", "merge.sh"});
    shards_.staged("task.sh").write(kTaskScript);
    shards_.staged("merge.sh").write(kMergeScript);
    shards_.commit();
    if (!request.resume) start_afresh();
    for (std::size_t task = 0; task < request.tasks; ++task) {
      if (JournalReader(folder_of(task) / kJournalName).has_errors()) to_resubmit_.insert(task);
    }
  }

  MergeOutcome run() {
    for (int idle = 0; idle < kMaxIdleRounds;) {
      const std::size_t before = runs_done();
      const std::size_t missing_before = missing_tasks().size();
      submit_and_wait();
      pass_on_slurm_messages();
      const std::string code = text_of(shard_path("merge.code"));
      to_resubmit_.clear();
      // Finished shards lack runs if an engine or a model's flags have changed since.
      if (code == "2\n" && std::exchange(may_be_stale_, false)) {
        for (std::size_t task = 0; task < request_.tasks; ++task) to_resubmit_.insert(task);
        continue;
      }
      // A merge that a signal ended, or that never ran, has judged nothing.
      if (missing_tasks().empty() && code.size() == 2)
        return {code[0] - '0', text_of(shard_path("merge.out")), text_of(shard_path("merge.log"))};
      idle = runs_done() > before || missing_tasks().size() < missing_before ? 0 : idle + 1;
    }
    const Names missing = missing_tasks();
    const fs::path log = shard_path(missing.empty() ? "merge.log" : missing[0] + ".log");
    throw RunError(fmt::format(
        "{} submissions in a row got no further; see `{}` and `{}`, and then use --resume",
        kMaxIdleRounds, log.string(), shard_path(kSlurmLog).string()));
  }

 private:
  fs::path shard_path(const std::string& name) const { return shards_.path() / name; }
  fs::path folder_of(std::size_t task) const { return shard_path(std::to_string(task)); }

  // Returns the heading of the task's journal, or nothing if the journal belongs to another sweep.
  std::optional<JournalHeading> heading_in(std::size_t task) const {
    std::optional<JournalHeading> heading = JournalReader(folder_of(task) / kJournalName).heading();
    if (heading &&
        !difference_between(heading_of(outline_, {task, request_.tasks}), *heading).empty())
      heading.reset();
    return heading;
  }

  void start_afresh() const {
    const bool is_unfinished = !missing_tasks().empty();
    for (std::size_t task = 0; task < request_.tasks; ++task) {
      if (is_unfinished && heading_in(task))
        throw RunError(fmt::format(
            "`{}` holds part of this sweep; add --resume to go on, or remove it to start again",
            shards_.path().string()));
    }
    for (std::size_t task = 0; task < request_.tasks; ++task)
      OutputFolder(folder_of(task)).commit({kJournalName});
  }

  Names missing_tasks() const {
    Names missing;
    for (std::size_t task = 0; task < request_.tasks; ++task) {
      const std::optional<JournalHeading> heading = heading_in(task);
      if (!heading || !heading->is_finished || to_resubmit_.contains(task))
        missing.push_back(std::to_string(task));
    }
    return missing;
  }

  // Counts finished runs, reading only the lines that each journal has gained since the last call.
  std::size_t runs_done() {
    for (std::size_t task = 0; task < request_.tasks; ++task) {
      std::ifstream stream(folder_of(task) / kJournalName, std::ios::binary);
      stream.seekg(read_so_far_[task]);
      for (std::string line; std::getline(stream, line) && !stream.eof();
           read_so_far_[task] = stream.tellg())
        runs_done_ += line.starts_with(kRunStart) ? 1U : 0U;
    }
    return runs_done_;
  }

  // Submits a job and returns its id. The user's sbatch options stand between ours, so they may
  // replace the defaults but not the options that tie the jobs together.
  std::string submit(const std::string& tie, const char* script, const Names& arguments) {
    Names command = {
        "sbatch", "--job-name=steel-sweep", "--open-mode=append",
        "--output=" + as_filename_pattern(fs::absolute(shard_path(kSlurmLog)).string())};
    command.insert(command.end(), request_.sbatch_options.begin(), request_.sbatch_options.end());
    command.emplace_back("--parsable");
    if (!cluster_.empty()) command.push_back("--clusters=" + cluster_);
    if (!tie.empty()) command.push_back(tie);
    command.insert(command.end(), {fs::absolute(shard_path(script)).string(),
                                   fs::absolute(shards_.path()).string()});
    command.insert(command.end(), arguments.begin(), arguments.end());
    const Answer answer = ask(command);
    if (!answer.succeeded || answer.out.empty())
      throw RunError("Slurm refused the job: " + answer.complaint);
    const std::string line = answer.out.substr(answer.out.rfind('\n') + 1);
    // Given --clusters, Slurm picks one and names it after the job's id.
    if (line.find(';') != std::string::npos) cluster_ = line.substr(line.find(';') + 1);
    return jobs_.emplace_back(line.substr(0, line.find(';')));
  }

  void submit_all() {
    std::error_code ignored;
    fs::remove(shard_path("merge.code"), ignored);
    std::string dependency;
    if (const Names missing = missing_tasks(); !missing.empty()) {
      Names arguments = request_.shard_command;
      arguments.insert(arguments.begin(), std::to_string(request_.tasks));
      const bool is_all = missing.size() == request_.tasks;
      const std::string tasks =
          is_all ? fmt::format("0-{}", request_.tasks - 1) : join(missing, ",");
      const std::string job = submit("--array=" + tasks, "task.sh", arguments);
      dependency = "--dependency=afterany:" + job;
      request_.note(fmt::format("submitted tasks {} of {} as job {}", tasks, request_.tasks, job));
    }
    Names arguments = request_.merge_command;
    arguments.insert(arguments.end(), {"--out", fs::absolute(request_.folder).string()});
    for (std::size_t task = 0; task < request_.tasks; ++task)
      arguments.push_back(fs::absolute(folder_of(task)).string());
    submit(dependency, "merge.sh", arguments);
  }

  Answer ask_cluster(Names command) const {
    if (!cluster_.empty()) command.insert(command.begin() + 1, "--clusters=" + cluster_);
    return ask(command);
  }

  // Reports new lines of Slurm's log, such as that a task ran out of memory or time.
  void pass_on_slurm_messages() {
    constexpr int kMaxLines = 10;
    const std::string log = text_of(shard_path(kSlurmLog));
    std::istringstream lines(log.substr(std::min(log_bytes_read_, log.size())));
    log_bytes_read_ = log.size();
    int count = 0;
    for (std::string line; std::getline(lines, line) && count < kMaxLines; ++count)
      request_.note("Slurm says: " + line);
  }

  // If the controller does not answer, the jobs are assumed to be still running.
  bool has_jobs() {
    const Answer answer =
        ask_cluster({"squeue", "--noheader", "--format=%i", "--jobs=" + join(jobs_, ",")});
    if (answer.succeeded) {
      // squeue may name the cluster even with --noheader.
      const std::size_t last_line = answer.out.rfind('\n') + 1;
      return !answer.out.empty() && !answer.out.substr(last_line).starts_with("CLUSTER:");
    }
    if (answer.complaint.find("Invalid job id") != std::string::npos) return false;
    if (std::exchange(complaint_, answer.complaint) != answer.complaint)
      request_.note("still waiting, though squeue fails: " + complaint_);
    return true;
  }

  void submit_and_wait() try {
    constexpr double kLongestPause = 30;  // s, to spare the controller
    jobs_.clear();
    cluster_.clear();
    submit_all();
    for (const Stopwatch waited; has_jobs();) {
      const double done = static_cast<double>(runs_done()) / static_cast<double>(run_count_);
      for (const Stopwatch pause;
           pause.seconds() < std::clamp(waited.seconds() / 10, 0.5, kLongestPause);) {
        progress_("on Slurm", done);
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
      }
    }
  } catch (...) {
    jobs_.insert(jobs_.begin(), "scancel");
    if (jobs_.size() > 1) ask_cluster(jobs_);
    throw;
  }

  const SlurmRequest& request_;
  const Plan& outline_;
  std::size_t run_count_;
  const Progress& progress_;
  OutputFolder shards_;
  Names jobs_;
  std::string cluster_;  // The cluster that has the jobs, if Slurm named one.
  std::size_t log_bytes_read_ = text_of(shard_path(kSlurmLog)).size();
  std::set<std::size_t> to_resubmit_;  // Tasks to submit even if they have finished.
  bool may_be_stale_ = request_.resume;
  std::string complaint_;  // The latest error message from squeue.
  std::map<std::size_t, std::streamoff> read_so_far_;
  std::size_t runs_done_ = 0;
};

}  // namespace

MergeOutcome run_on_slurm(const SlurmRequest& request, const Plan& outline, std::size_t run_count,
                          const Progress& progress) {
  return Campaign(request, outline, run_count, progress).run();
}

}  // namespace steel_sweep
