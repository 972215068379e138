// The whole job: simulate, record, judge and time.
#pragma once

#include "lib/study/run/simulate.h"

namespace steel_sweep {

enum class Record {
  kAuto,  // Every run of a small sweep; the best and some failing runs of a large one.
  kAll,
  kNone
};

constexpr double kMaxPoses = 2e6;  // In an automatic replay, of about 75 MB.
constexpr int kMaxWorldsAtOnce = 1 << 20;

double pose_count(const Run& run);

// Where finished runs are noted, and looked for before any is made.
class ResultCache {
 public:
  virtual ~ResultCache() = default;
  virtual std::optional<RunResult> recall(const Run& run) = 0;
  virtual void keep(const Run& run, const RunResult& result) = 0;  // From any thread.
};

// Times the runs too if the plan has a `cost`.
Results run_plan(const Plan& plan, const RunContext& context, Record record,
                 ResultCache* cache = nullptr);

// The end of run_plan, for runs that have their results already.
void record_and_time(const Plan& plan, const RunContext& context, Record record, Results& results);

// As our own collision finds them at the recorded poses, whichever engine made those. A recording
// that would have very many is left without.
void add_contact_marks(const Run& run, Recording& recording);

Machine machine_of(const RunContext& context);

}  // namespace steel_sweep
