// The whole job: simulate, record, judge and time.
#pragma once

#include "lib/study/run/simulate.h"

namespace steel_sweep {

enum class Record {
  kAuto,  // Every run of a small sweep; the best and some failing runs of a large one.
  kAll,
  kNone
};

constexpr double kMaxPoses = 2e6;  // The most poses in an automatic replay: about 75 MB.
constexpr int kMaxWorldsAtOnce = 1 << 20;

double pose_count(const Run& run);

// Stores finished runs' results, and is searched before any run is simulated.
class ResultCache {
 public:
  virtual ~ResultCache() = default;
  virtual std::optional<RunResult> recall(const Run& run) = 0;
  virtual void keep(const Run& run, const RunResult& result) = 0;  // Called from any thread.
};

// Times the runs too if the plan has a `cost`.
Results run_plan(const Plan& plan, const RunContext& context, Record record,
                 ResultCache* cache = nullptr);

// The last stage of run_plan: records and times runs that have their results already.
void record_and_time(const Plan& plan, const RunContext& context, Record record, Results& results);

// Adds the contacts that the built-in collision detection finds at the recorded poses, whichever
// engine made the poses. A recording that would have very many contacts gets none.
void add_contact_marks(const Run& run, Recording& recording);

// Returns a dof's commands in a recorded frame, before any delay. `run` is that of the one world.
DofControl command_in(const Run& run, const Recording& recording, std::size_t frame,
                      std::size_t dof);

Machine machine_of(const RunContext& context);

}  // namespace steel_sweep
