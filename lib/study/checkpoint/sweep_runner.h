// Runs a sweep and saves each result as it ends. Over 20,000 runs are streamed, not held in memory.
#pragma once

#include "lib/study/check/refinement.h"
#include "lib/study/checkpoint/journal.h"
#include "lib/study/checkpoint/result_writer.h"
#include "lib/study/checkpoint/run_stream.h"

namespace steel_sweep {

struct SweepRequest {
  Record record = Record::kAuto;
  bool timed = true;
  bool resume = false;
  Shard shard;
  // If set, these shards are merged and nothing is simulated.
  std::vector<std::filesystem::path> shard_folders;
  std::function<void(const std::string&)> note = [](const std::string& /*line*/) {};
};

class SweepRunner {
 public:
  // Locks the folder. Throws RunError if it is in use, or if another program's file is in the way.
  SweepRunner(RunStream& run_stream, const std::filesystem::path& folder, SweepRequest request,
              const MakeResultWriter& make_writer);

  // After an interruption, the results hold only the runs that finished.
  void run(const RunContext& context);
  void write();

  // For a streamed sweep, the plan and results hold only the best runs and a sample of the rest.
  const Plan& plan() const { return plan_; }
  const Results& results() const { return results_; }

 private:
  void run_whole(Plan& plan, const RunContext& context);
  void run_chunk(Plan& chunk, const RunContext& context);
  Results run_until_interrupted(Plan& plan, const RunContext& context, Record record);
  void keep_selection(Plan& chunk, Results& results);
  void finish_selection(const RunContext& context);
  void add_advice(const RunContext& context);
  void pass_on(const Names& notes);

  struct Kept {
    std::size_t index;
    double badness;
    Run run;
    RunResult result;
  };

  RunStream* run_stream_;
  SweepRequest request_;
  OutputFolder folder_;
  std::unique_ptr<ResultWriter> writer_;
  Journal journal_;
  Plan plan_;
  Results results_;
  Coverage coverage_;
  LimitReferences limit_references_;
  Names notes_;
  std::vector<Kept> kept_;
};

}  // namespace steel_sweep
