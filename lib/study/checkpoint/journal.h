// journal.jsonl: each run as it finishes, so that no kill loses more than the runs under way.
#pragma once

#include <fstream>
#include <map>
#include <mutex>

#include "lib/io/files/files.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {

constexpr const char* kJournalName = "journal.jsonl";
constexpr std::string_view kRunStart = R"({"key":")";  // Of each run's line.

// What a journal's latest sweep was.
struct JournalHeading {
  std::string solver_version;
  std::string directory;  // From which the inputs were named.
  std::vector<InputFile> inputs;
  Names overrides;
  Shard shard;
  Names allowed = {};
  ImportOptions import_options = {};
  bool is_finished = false;
};

JournalHeading heading_of(const Plan& outline, const Shard& shard);

// Why `b` is not a shard of the sweep that `a` is of, or else empty.
std::string difference_between(const JournalHeading& a, const JournalHeading& b);

// The runs in a journal. Lines that are torn or damaged are passed over.
class JournalReader {
 public:
  // An absent file holds nothing. Throws InputError if it is from a newer version.
  explicit JournalReader(const std::filesystem::path& file);

  const std::optional<JournalHeading>& heading() const { return heading_; }
  bool has_errors() const { return has_errors_; }  // An engine failed on some run, at some time.

  // Judged by the run's present limits.
  std::optional<RunResult> find(const Run& run);

 private:
  std::ifstream stream_;
  std::optional<JournalHeading> heading_;
  bool has_errors_ = false;
  std::vector<std::pair<std::uint64_t, std::streamoff>>
      places_;  // Sorted, by a key's first digits.
};

class Journal : public ResultCache {
 public:
  enum class Mode { kAfresh, kResume, kMerge };

  // To merge is to recall every run from one of `shards`. Starting afresh recalls nothing, but
  // keeps the runs of a sweep that never finished, in case --resume was meant.
  Journal(const std::filesystem::path& file, const Plan& outline, const Shard& shard, Mode mode,
          std::vector<JournalReader> shards = {});

  std::optional<RunResult> recall(const Run& run) override;
  void keep(const Run& run, const RunResult& result) override;

  // The results kept or recalled since the last call, by their runs' ids.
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

// Whatever decides the figures of our own solvers.
std::string solver_version();

}  // namespace steel_sweep
