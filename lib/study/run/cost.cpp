#include "lib/study/run/cost.h"

#include <algorithm>

#include "lib/base/parallel.h"

namespace steel_sweep {
namespace {

constexpr double kLongestWarmUp = 2;      // Simulated seconds, as in Steel's tutorials.
constexpr int kMaxStepsPerRound = 160;    // Also as in Steel's tutorials.
constexpr int kDistinctWorlds = 32;       // Worlds warmed up for a jittered run.
constexpr double kTableSeconds = 6;       // The aim for all rounds together.
constexpr double kShortestRound = 0.002;  // s
constexpr double kLongestRound = 0.05;    // s
constexpr std::size_t kMaxBytesAtOnce = std::size_t{2} << 30U;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// One cell of the cost table: one run at one world count.
class TimedBatch {
 public:
  TimedBatch(CostRow row, const Run& run, const SettledRun& settled, const RunContext& context,
             double round_seconds)
      : row_(std::move(row)) {
    row_.failure = settled.failure();
    // Each round is a multiple of `collide_every` steps, so it has its share of collision passes.
    const int period = options_of(run).collide_every;
    const auto whole_periods = [&](double steps) {
      return period * static_cast<int>(std::ceil(steps / period));
    };
    attempt([&] {
      batch_ = context.engine.make_batch(settled.starts(row_.worlds), context.threads);
      // The first steps allocate memory and rebuild the friction history; the next ones size the
      // rounds.
      time_steps(whole_periods(4));
      const double wanted = round_seconds / time_steps(whole_periods(2));
      row_.steps_per_round = whole_periods(std::clamp<double>(wanted, 1, kMaxStepsPerRound));
      bytes_ = batch_->memory_bytes();
    });
    row_.rows_ok = !settled.dropped_rows();
  }

  std::size_t bytes() const { return bytes_; }
  void run_round() {
    attempt([&] { rounds_.push_back(1e3 * time_steps(row_.steps_per_round)); });
  }

  CostRow finish() {
    attempt([&] {
      row_.ms_per_step = median(rounds_);
      row_.spread = std::ranges::max(rounds_) - std::ranges::min(rounds_);
      row_.memory_mb = static_cast<double>(batch_->memory_bytes()) / 1e6;
      Frame frame;
      for (int world = 0; world < row_.worlds; ++world) {
        batch_->read(static_cast<std::size_t>(world), frame);
        if (has_overflowed(frame.watermarks)) row_.rows_ok = false;
        if (frame.blown_up) row_.ms_per_step = row_.spread = kMissing;
      }
    });
    if (!row_.failure.empty()) row_.ms_per_step = row_.spread = row_.memory_mb = kMissing;
    return row_;
  }

 private:
  // An engine that fails, or a GPU that is full, fails only this cell.
  void attempt(const std::function<void()>& work) {
    try {
      if (row_.failure.empty()) work();
    } catch (const EngineFailure& failure) {
      row_.failure = failure.what();
    } catch (const BatchTooLarge& failure) {
      row_.failure = failure.what();
      batch_.reset();
    }
  }

  // Advances the batch, and returns the wall time per step in seconds.
  double time_steps(int steps) { return batch_->timed_advance(step_ += steps) / steps; }

  CostRow row_;
  std::unique_ptr<Batch> batch_;
  std::size_t bytes_ = 0;
  int step_ = 0;
  std::vector<double> rounds_;  // ms a step
};

}  // namespace

SettledRun::SettledRun(const Run& run, const Engine& engine) {
  const int count = run.jitter.xy > 0 || run.jitter.yaw > 0 ? kDistinctWorlds : 1;
  std::vector<WorldStart> worlds;
  worlds.reserve(static_cast<std::size_t>(count));
  const auto config = std::make_shared<const WorldConfig>(config_of(run));
  for (int world = 0; world < count; ++world) worlds.push_back({config, start_of(run, world)});
  const std::unique_ptr<Batch> batch = engine.make_batch(worlds, 1);
  const double seconds = std::min(kLongestWarmUp, run.settings.number("duration") / 2);
  try {
    const auto steps = static_cast<int>(std::lround(seconds / run.clock.dt));
    batch->advance(steps);
    Frame frame;
    for (std::size_t world = 0; world < worlds.size(); ++world) {
      batch->read(world, frame);
      // An external engine's last finite state may be the start, and would be timed as if it were
      // stable.
      if (frame.blown_up && !is_built_in(run)) failure_ = "it blew up while warming up";
      worlds_.push_back({config, {frame.states, frame.dofs}, steps});
      dropped_rows_ = dropped_rows_ || has_overflowed(frame.watermarks);
    }
  } catch (const EngineFailure& failure) {
    failure_ = failure.what();
  }
}

std::vector<WorldStart> SettledRun::starts(int worlds) const {
  std::vector<WorldStart> starts;
  for (std::size_t world = 0; world < static_cast<std::size_t>(worlds); ++world) {
    starts.push_back(worlds_[world % worlds_.size()]);
  }
  return starts;
}

std::vector<CostRow> measure_cost(const std::vector<Run>& runs, const CostRequest& request,
                                  const RunContext& context) {
  std::vector<std::unique_ptr<SettledRun>> settled(runs.size());
  parallel_for(runs.size(), context.engine.concurrent_batches(context.threads),
               [&](std::size_t run, std::size_t /*thread*/) {
                 context.progress("warming up",
                                  static_cast<double>(run) / static_cast<double>(runs.size()));
                 settled[run] = std::make_unique<SettledRun>(runs[run], context.engine);
               });

  const double all_rounds =
      static_cast<double>(runs.size() * request.worlds.size()) * request.rounds;
  const double round_seconds =
      std::clamp(kTableSeconds / all_rounds, kShortestRound, kLongestRound);
  double rounds_done = 0;
  std::vector<CostRow> rows;
  // Every cell is timed once in each round, so that a slow spell of the machine falls on all alike.
  // Only cells that do not fit in memory together are timed apart.
  const std::size_t cells = runs.size() * request.worlds.size();
  for (std::size_t cell = 0; cell < cells;) {
    std::vector<TimedBatch> group;
    for (std::size_t bytes = 0; cell < cells && bytes < kMaxBytesAtOnce; ++cell) {
      context.progress("timing", rounds_done / all_rounds);
      const CostRow row = {cell % runs.size(), request.worlds[cell / runs.size()]};
      bytes +=
          group.emplace_back(row, runs[row.run], *settled[row.run], context, round_seconds).bytes();
    }
    for (int round = 0; round < request.rounds; ++round) {
      for (TimedBatch& timed : group) {
        timed.run_round();
        context.progress("timing", ++rounds_done / all_rounds);
      }
    }
    for (TimedBatch& timed : group) rows.push_back(timed.finish());
  }
  return rows;
}

}  // namespace steel_sweep
