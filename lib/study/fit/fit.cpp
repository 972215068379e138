#include "lib/study/fit/fit.h"

#include <algorithm>

#include "lib/base/stopwatch.h"
#include "lib/sim/cost.h"
#include "lib/study/fit/intervals.h"
#include "lib/study/fit/scores.h"

namespace steel_sweep {
namespace {

// The scene's own value is the best guess, unless it is a mere default on or beyond a bound.
Shares first_guess(const std::vector<Unknown>& unknowns) {
  constexpr double kUsualShare = 0.3;  // Upper bounds tend to be generous.
  Shares shares;
  for (const Unknown& unknown : unknowns) {
    const bool is_inside =
        unknown.written && *unknown.written > unknown.min && *unknown.written < unknown.max;
    shares.push_back(is_inside                ? unknown.share_of(unknown.written.value_or(0))
                     : unknown.is_logarithmic ? 0.5
                                              : kUsualShare);
  }
  return shares;
}

// A contact that opens or closes leaves the misfit no slope to follow, and so does a whole number.
bool is_rough(const FitTask& task) {
  const Model& model = task.plan.runs[0].model();
  const auto is_loose = [](const ModelBody& body) {
    return body.info.role == Role::kFree || body.info.role == Role::kFloatingRoot;
  };
  return (std::ranges::any_of(model.bodies, is_loose) && workload_of(model).contacts > 0) ||
         std::ranges::any_of(task.unknowns, &Unknown::is_whole);
}

void store(const FitTask& task, const std::vector<Rollout>& rollouts,
           std::vector<Predictions>& predictions) {
  predictions.resize(task.logs.size());
  for (const Rollout& rollout : rollouts) {
    const Window& window = *rollout.window;
    const Log& log = task.logs[window.log];
    Predictions& own = predictions[window.log];
    own.resize(log.channels.size(), std::vector<double>(log.times.size(), kMissing));
    for (std::size_t index = 0; index < rollout.predicted.size(); ++index)
      own[index % own.size()][window.first_row + index / own.size()] =
          std::isnan(rollout.predicted[index]) ? kInfinity : rollout.predicted[index];
  }
}

struct Attempt {
  std::unique_ptr<Residuals> residuals;
  Descent descent;
};

// Descends from the first guess. If that leaves more than noise, or the misfit is rough, it also
// descends from the best that a global search finds.
Attempt find_best(const FitTask& task, const std::vector<Window>& windows, const Catalog& catalog,
                  const RunContext& context, Fit& result) {
  constexpr double kMuchOverNoise = 2;
  constexpr std::size_t kMostForGlobal = 12;  // In more dimensions a random search finds nothing.
  const auto attempt = [&](const Shares& start) {
    auto residuals = std::make_unique<Residuals>(task, windows, catalog, context);
    Descent descent = descend(*residuals, task.unknowns, start);
    return Attempt{std::move(residuals), std::move(descent)};
  };
  Attempt local = attempt(first_guess(task.unknowns));
  const bool is_doubtful = is_rough(task) || local.residuals->excess_over_noise() > kMuchOverNoise;
  result.is_global =
      task.method == Method::kGlobal ||
      (task.method == Method::kAuto && is_doubtful && task.unknowns.size() <= kMostForGlobal);
  if (!result.is_global) return local;
  const int evaluations = 100 * (static_cast<int>(task.unknowns.size()) + 1);
  const Shares found = search_globally(Residuals(task, windows, catalog, context),
                                       local.descent.shares, evaluations);
  if (found == local.descent.shares) return local;
  Attempt global = attempt(found);
  const auto misfit = [](const Attempt& one) {
    return one.residuals->misfits({one.descent.shares})[0];
  };
  return misfit(global) < misfit(local) ? std::move(global) : std::move(local);
}

}  // namespace

Fit fit(const FitTask& task, const Catalog& catalog, const RunContext& context) {
  const Stopwatch stopwatch;
  const std::vector<Window> all = windows_of(task);
  std::vector<Window> fitted;
  std::vector<Window> held_out;
  for (const Window& window : all)
    (task.logs[window.log].is_held_out ? held_out : fitted).push_back(window);

  Fit result;
  const auto [residuals, descent] = find_best(task, fitted, catalog, context, result);
  result.values = with_intervals(task, *residuals, descent);
  result.excess_over_noise = residuals->excess_over_noise();
  result.windows = fitted.size();
  result.has_converged = descent.has_converged;
  const Names settings = task.settings_at(descent.shares);
  const std::vector<Rollout> rollouts = residuals->best_rollouts(settings);
  result.has_blown_up = std::ranges::any_of(
      rollouts, [](const Rollout& rollout) { return std::isnan(rollout.predicted.back()); });
  store(task, rollouts, result.after);
  Residuals of_held_out(task, held_out, catalog, context);
  store(task, of_held_out.best_rollouts(settings), result.after);
  Residuals as_written(task, all, catalog, context);
  store(task, as_written.best_rollouts({}), result.before);
  add_faults_and_doubts(task, fitted, result);
  result.wall_seconds = stopwatch.seconds();
  return result;
}

}  // namespace steel_sweep
