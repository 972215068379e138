#include "lib/study/fit/rollouts.h"

#include <algorithm>
#include <map>

#include "lib/base/parallel.h"
#include "lib/model/kinematics.h"
#include "lib/study/run/control_loop.h"
#include "lib/study/sweep/rates.h"

namespace steel_sweep {
namespace {

// A candidate's run of one log, with its commands as they reach the joints at each step.
struct PreparedRun {
  Run run;  // Its model has no delays left.
  ControlTable commands;
};

Run with_dofs(Run run, const std::function<void(ModelDof&)>& change) {
  CompiledScene compiled = *run.compiled;
  std::ranges::for_each(compiled.model.dofs, change);
  run.compiled = std::make_shared<const CompiledScene>(std::move(compiled));
  return run;
}

bool has_explicit_pd(const Run& run) {
  return std::ranges::any_of(run.model().dofs, &ModelDof::has_explicit_pd);
}

ControlTable commands_at_each_step(const Run& run) {
  const Run open_loop = has_explicit_pd(run)
                            ? with_dofs(run, [](ModelDof& dof) { dof.has_explicit_pd = false; })
                            : run;
  Steering steering(open_loop);
  ControlTable table = {
      .dofs = {}, .bodies = {}, .ticks = run.clock.steps + 1, .hz = 1 / run.clock.dt};
  table.dofs.reserve(static_cast<std::size_t>(table.ticks) * run.model().dofs.size());
  Control control;
  const auto append = [](auto& rows, const auto& row) {
    rows.insert(rows.end(), row.begin(), row.end());
  };
  for (int step = 0; step < table.ticks; ++step) {
    steering.update(step, {}, control);
    append(table.dofs, control.dofs);
    append(table.bodies, control.bodies);
    append(table.actuators, control.actuators);
    append(table.wrenches, control.wrenches);
  }
  return table;
}

// An implicit step h acts as if a drive's spring had a damper h·ke beside it, and as if each damper
// d had an inertia h·d/2. Taking those out leaves errors of order h², so that the values which fit
// are the robot's and not the step's. A simulator's log has that inertia of its own step.
void undo_first_order_error(ModelDof& dof, double dt, double log_step) {
  const DofParameters solved = dof.as_solved();
  dof.armature -= (dt - log_step) * (solved.damping + solved.kd) / 2;
  dof.damping -= dt * solved.ke;
}

PreparedRun prepare(const FitTask& task, const Log& log, const Run& run) {
  PreparedRun prepared = {with_dofs(run,
                                    [&](ModelDof& dof) {
                                      dof.delay = 0;
                                      if (task.is_continuous)
                                        undo_first_order_error(dof, run.clock.dt, log.step);
                                    }),
                          commands_at_each_step(run)};
  prepared.run.has_delay = false;
  prepared.run.is_steered = has_explicit_pd(run);
  return prepared;
}

// One candidate's run of one window.
struct WindowRun {
  Run run;
  std::shared_ptr<const WorldConfig> config;
  States bodies;  // As the scene starts.
  int first_step = 0;
  std::string batch_key;
};

// An explicit PD keeps its phase, since the window starts on one of its ticks.
WindowRun cut(const PreparedRun& prepared, const Window& window, const Log& log,
              const Engine& engine) {
  constexpr double kRounding = 1e-6;  // steps
  WindowRun own = {prepared.run, {}, start_states(prepared.run.model(), {}, 0), 0, {}};
  Run& run = own.run;
  const double dt = run.clock.dt;
  own.first_step = static_cast<int>(window.start / dt + kRounding);
  if (run.is_steered) own.first_step = run.pd_ticks.step_at(run.pd_ticks.tick_at(own.first_step));
  const int steps =
      static_cast<int>(log.times[window.first_row + window.rows - 1] / dt) + 1 - own.first_step;
  ControlTable table = {.dofs = {}, .bodies = {}, .ticks = steps + 1, .hz = 1 / dt};
  const auto append = [](auto& rows, const auto& row) {
    rows.insert(rows.end(), row.begin(), row.end());
  };
  const ControlTableView whole = prepared.commands.view();
  for (int step = own.first_step; step <= own.first_step + steps; ++step) {
    const ControlView row = whole.at_tick(std::min(step, whole.ticks - 1));
    append(table.dofs, row.dofs);
    append(table.bodies, row.bodies);
    append(table.actuators, row.actuators);
    append(table.wrenches, row.wrenches);
  }
  run.controls = std::make_shared<const ControlTable>(std::move(table));
  run.clock.controls = endless_cadence(1 / dt, dt);
  WorldConfig config = config_of(run);
  config.outputs = {};
  own.batch_key = engine.batch_key(config);
  own.config = std::make_shared<const WorldConfig>(std::move(config));
  return own;
}

double& component_of(Vector& vector, int component) {
  return component == 0 ? vector.x : component == 1 ? vector.y : vector.z;
}

State start_of(const WindowRun& own, const Rollout& rollout) {
  const Model& model = own.run.model();
  State state = {own.bodies};
  state.dofs = dofs_of(model, state);
  for (std::size_t slot = 0; slot < rollout.state.size(); ++slot) {
    const auto& [is_of_body, is_rate, index, component] = rollout.window->coordinates[slot];
    const double value = rollout.state[slot];
    if (!is_of_body) {
      (is_rate ? state.dofs[index].speed : state.dofs[index].position) = value;
    } else if (BodyState& body = state.bodies[index]; is_rate) {
      component_of(body.velocity, component) = value;
    } else {
      Vector origin = pose_of(model.bodies[index], body).position;
      component_of(body.centre, component) += value - component_of(origin, component);
    }
  }
  for (const auto& [follower, leader, ratio, offset, softness] :
       rollout.state.empty() ? std::span<const ModelMimic>() : model.mimics)
    at(state.dofs, follower) = {ratio * at(state.dofs, leader).position + offset,
                                ratio * at(state.dofs, leader).speed};
  return state;
}

// Fills in one rollout's rows, each from the steps on either side of its time.
class Sampler {
 public:
  Sampler(const WindowRun& own, const Log& log, Rollout& rollout)
      : own_(&own), log_(&log), rollout_(&rollout) {
    rollout.predicted.assign(rollout.window->rows * log.channels.size(), 0);
  }

  // Returns the first step from `step` on that a row needs, or -1.
  int next_step(int step) const {
    return row_ == rollout_->window->rows ? -1 : std::max(step, static_cast<int>(place_of(row_)));
  }

  void take(int step, const Frame& frame) {
    const std::size_t width = log_->channels.size();
    for (std::size_t row = row_; row < rollout_->window->rows && place_of(row) < step + 1; ++row) {
      const double weight = 1 - std::abs(place_of(row) - step);
      for (std::size_t column = 0; column < width; ++column)
        rollout_->predicted[row * width + column] +=
            frame.blown_up ? kMissing : weight * value_in(frame, log_->channels[column].coordinate);
      if (place_of(row) <= step) row_ = row + 1;
    }
  }

 private:
  // Returns the row's time in steps of the window, rounded so that a whole step needs no second.
  double place_of(std::size_t row) const {
    constexpr double kResolution = 1e4;
    const double steps =
        log_->times[rollout_->window->first_row + row] / own_->run.clock.dt - own_->first_step;
    return std::max(std::round(kResolution * steps) / kResolution, 0.0);
  }

  double value_in(const Frame& frame, const Coordinate& coordinate) const {
    const auto& [is_of_body, is_rate, index, component] = coordinate;
    if (!is_of_body) return is_rate ? frame.dofs[index].speed : frame.dofs[index].position;
    const auto position =
        pose_of(own_->run.model().bodies[index], frame.states[index]).position.components();
    return at(position, component);
  }

  const WindowRun* own_;
  const Log* log_;
  Rollout* rollout_;
  std::size_t row_ = 0;  // The first that is not complete.
};

using World = std::pair<const WindowRun*, Rollout*>;

void run_batch(const FitTask& task, std::span<const World> worlds, const Engine& engine) {
  std::vector<WorldStart> starts;
  std::vector<const Run*> runs;
  std::vector<Sampler> samplers;
  for (const auto& [own, rollout] : worlds) {
    starts.push_back({own->config, start_of(*own, *rollout)});
    runs.push_back(&own->run);
    samplers.emplace_back(*own, task.logs[rollout->window->log], *rollout);
  }
  const std::unique_ptr<Batch> batch = engine.make_batch(starts, 1);
  std::optional<ControlLoop> loop;
  if (runs[0]->is_steered) loop.emplace(*batch, runs, starts, 1);
  std::vector<int> wanted;
  wanted.reserve(samplers.size());
  for (const Sampler& sampler : samplers) wanted.push_back(sampler.next_step(0));
  Frame frame;
  const auto is_sooner = [](int a, int b) {
    return static_cast<unsigned>(a) < static_cast<unsigned>(b);
  };
  for (int step = 0; (step = std::ranges::min(wanted, is_sooner)) >= 0;) {
    loop ? loop->advance(step) : batch->advance(step);
    for (std::size_t world = 0; world < worlds.size(); ++world) {
      if (wanted[world] != step) continue;
      batch->read(world, frame);
      samplers[world].take(step, frame);
      wanted[world] = samplers[world].next_step(step + 1);
    }
  }
}

}  // namespace

void roll_out(const FitTask& task, const std::vector<Names>& candidates,
              std::span<Rollout> rollouts, const Catalog& catalog, const RunContext& context) {
  // By candidate and log, and then by window.
  using Runs = std::map<std::pair<std::size_t, std::size_t>, std::map<const Window*, WindowRun>>;
  Runs runs;
  for (const Rollout& rollout : rollouts)
    runs[{rollout.candidate, rollout.window->log}][rollout.window];
  std::vector<Runs::value_type*> entries;
  for (auto& entry : runs) entries.push_back(&entry);
  const Replanner replanner(task.sweep, task.plan, catalog);
  parallel_for(entries.size(), context.threads, [&](std::size_t index, std::size_t /*thread*/) {
    auto& [key, windows] = *entries[index];
    const std::optional<Run> run =
        replanner.changed(task.plan.runs[key.second], candidates[key.first]);
    if (!run) throw RunError("the solver rejects " + join(candidates[key.first], " "));
    context.progress("fitting", 0);
    const PreparedRun prepared = prepare(task, task.logs[key.second], *run);
    for (auto& [window, own] : windows)
      own = cut(prepared, *window, task.logs[key.second], context.engine);
  });

  std::map<std::string, std::vector<World>> groups;
  for (Rollout& rollout : rollouts) {
    const WindowRun& own = runs.at({rollout.candidate, rollout.window->log}).at(rollout.window);
    groups[own.batch_key].emplace_back(&own, &rollout);
  }
  std::vector<std::span<const World>> batches;
  for (const auto& [key, worlds] : groups) {
    const std::size_t size = context.engine.batch_size(*worlds[0].first->config);
    for (std::size_t first = 0; first < worlds.size(); first += size)
      batches.push_back(std::span(worlds).subspan(first, std::min(size, worlds.size() - first)));
  }
  parallel_for(batches.size(), context.threads, [&](std::size_t index, std::size_t /*thread*/) {
    context.progress("fitting", static_cast<double>(index) / static_cast<double>(batches.size()));
    run_batch(task, batches[index], context.engine);
  });
}

}  // namespace steel_sweep
