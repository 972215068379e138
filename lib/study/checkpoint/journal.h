// journal.jsonl records each run as it finishes, so that no kill loses more than the runs under
// way.
#pragma once

#include <fstream>
#include <map>
#include <mutex>

#include "lib/io/files/files.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {

constexpr const char* kJournalName = "journal.jsonl";
constexpr std::string_view kRunStart = R"({"key":")";  // The start of each run's line.

// Identifies the latest sweep in a journal.
struct JournalHeading {
  std::string solver_version;
  std::string directory;  // The directory that the inputs' paths are relative to.
  std::vector<InputFile> inputs;
  Names overrides;
  Shard shard;
  Names allowed = {};
  ImportOptions import_options = {};
  bool is_finished = false;
};

JournalHeading heading_of(const Plan& outline, const Shard& shard);

// Returns why `b` is not a shard of the same sweep as `a`, or an empty string if it is one.
std::string difference_between(const JournalHeading& a, const JournalHeading& b);

// Reads the runs in a journal, and skips lines that are half-written or damaged.
class JournalReader {
 public:
  // An absent file holds nothing. Throws InputError if the file is from a newer version.
  explicit JournalReader(const std::filesystem::path& file);

  const std::optional<JournalHeading>& heading() const { return heading_; }
  bool has_errors() const { return has_errors_; }  // An engine failed on some run, at some time.

  // Returns the run's stored result, if any, judged against the run's present limits.
  std::optional<RunResult> find(const Run& run);

 private:
  std::ifstream stream_;
  std::optional<JournalHeading> heading_;
  bool has_errors_ = false;
  // Each line's first key digits and file offset, sorted.
  std::vector<std::pair<std::uint64_t, std::streamoff>> places_;
};

class Journal : public ResultCache {
 public:
  enum class Mode { kAfresh, kResume, kMerge };

  // kMerge recalls every run from one of `shards`. kAfresh recalls nothing, but keeps the runs of a
  // sweep that never finished, in case --resume was meant.
  Journal(const std::filesystem::path& file, const Plan& outline, const Shard& shard, Mode mode,
          std::vector<JournalReader> shards = {});

  std::optional<RunResult> recall(const Run& run) override;
  void keep(const Run& run, const RunResult& result) override;

  // Returns the results kept or recalled since the last call, by their runs' ids.
  std::map<std::string, RunResult> take_latest();
  std::size_t recalled() const { return recalled_; }
  void finish();

 private:
  Mode mode_;
  std::vector<JournalReader> sources_;
  std::optional<OpenFile> file_;
  std::mutex mutex_;
  Stopwatch since_synced_;
  std::map<std::string, RunResult> latest_;
  std::size_t recalled_ = 0;
};

// Returns the program's version and physics hash, which decide the built-in solvers' results.
std::string solver_version();

}  // namespace steel_sweep
