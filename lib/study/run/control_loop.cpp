#include "lib/study/run/control_loop.h"

#include <fmt/core.h>

#include <numeric>

#include "lib/base/parallel.h"

namespace steel_sweep {

namespace {

// Sorts the indices that `order` names into that order. The others stay where they are.
std::vector<std::size_t> reordered(std::vector<std::size_t> indices,
                                   const std::vector<Reference>& order,
                                   const std::function<std::string(std::size_t)>& name_of) {
  std::map<std::string, std::size_t> ranks;
  for (const Reference& one : order) ranks.emplace(one.name, ranks.size());
  std::map<std::size_t, std::size_t> by_rank;
  std::vector<std::size_t*> places;
  for (std::size_t& index : indices) {
    const auto rank = ranks.find(name_of(index));
    if (rank != ranks.end() && by_rank.emplace(rank->second, index).second)
      places.push_back(&index);
  }
  auto place = places.begin();
  for (const auto& entry : by_rank) **place++ = entry.second;
  return indices;
}

std::vector<std::size_t> bodies_in_order(const SceneModel& model) {
  std::vector<std::size_t> bodies(model.bodies.size());
  std::iota(bodies.begin(), bodies.end(), 0);
  return reordered(bodies, model.scene.body_order,
                   [&](std::size_t body) { return model.body_name(body); });
}

bool are_empty(const Commands& commands) {
  return std::ranges::all_of(commands, &std::span<const double>::empty);
}

// A target moves nothing without `ke`, nor a target velocity without `kd`.
void refuse_idle_command(const Model& model, std::size_t kind, std::span<const double> numbers) {
  if (kind > 1 ||
      std::ranges::any_of(model.dofs,
                          [&](const ModelDof& dof) { return (kind == 0 ? dof.ke : dof.kd) > 0; }) ||
      std::ranges::all_of(numbers, [](double number) { return number == 0; }))
    return;
  throw std::invalid_argument(fmt::format(
      "no joint has a `{}`, so `{}` would move nothing; give the joints gains, or send `force`{}",
      kind == 0 ? "ke" : "kd", kCommandNames[kind], model.actuators.empty() ? "" : " or `ctrl`"));
}

}  // namespace

std::vector<std::size_t> joints_in_order(const SceneModel& model) {
  std::vector<std::size_t> dofs;
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (model.dofs[dof].is_scalar) dofs.push_back(dof);
  }
  std::ranges::stable_sort(dofs, {}, [&](std::size_t dof) { return model.dofs[dof].body; });
  return reordered(dofs, model.scene.joint_order,
                   [&](std::size_t dof) { return model.dof_name(dof); });
}

WorldsInfo info_of(const Run& run, std::size_t worlds, int first_world) {
  const SceneModel& model = run.model();
  WorldsInfo info = {worlds, first_world, run.draw_seed, {}, {}, {}, {}};
  for (const std::size_t dof : joints_in_order(model)) info.joints.push_back(model.dof_name(dof));
  for (const std::size_t body : bodies_in_order(model)) {
    info.bodies.push_back(model.body_name(body));
    std::ranges::copy(model.bodies[body].centre.components(), std::back_inserter(info.centres));
  }
  for (const ModelActuator& actuator : model.actuators) info.actuators.push_back(actuator.name);
  return info;
}

ControlLoop::ControlLoop(Batch& batch, const std::vector<const Run*>& runs,
                         std::span<const WorldStart> starts, int threads)
    : batch_(&batch),
      threads_(is_built_in(*runs[0]) ? threads : 1),
      info_(info_of(*runs[0], runs.size(), 0)),
      joints_(joints_in_order(runs[0]->model())),
      bodies_(bodies_in_order(runs[0]->model())),
      controls_(runs.size()),
      next_steps_(runs.size()),
      frames_(static_cast<std::size_t>(threads_)) {
  worlds_.reserve(runs.size());
  for (std::size_t world = 0; world < runs.size(); ++world) {
    const State& start = starts[world].state;
    worlds_.push_back({runs[world],
                       Steering(*runs[world]),
                       {start.bodies, dofs_of(runs[world]->model(), start)}});
  }
}

void ControlLoop::for_each_world(const std::function<void(std::size_t, Frame&)>& task) {
  constexpr std::size_t kBlock = 128;  // Worlds. Fewer are not worth waking a thread for.
  parallel_for((worlds_.size() + kBlock - 1) / kBlock, threads_,
               [&](std::size_t block, std::size_t thread) {
                 for (std::size_t world = block * kBlock;
                      world < std::min((block + 1) * kBlock, worlds_.size()); ++world)
                   task(world, frames_[thread]);
               });
}

void ControlLoop::read(std::size_t world, Frame& frame) {
  if (has_advanced_) return batch_->read(world, frame);
  frame.states = worlds_[world].start.bodies;
  frame.dofs = worlds_[world].start.dofs;
}

void ControlLoop::read_state(std::span<double> state) {
  const std::size_t joints = joints_.size();
  const std::size_t bodies = info_.bodies.size();
  const std::size_t count = worlds_.size();
  const std::span<double> of_bodies = state.subspan(2 * count * joints);
  for_each_world([&](std::size_t world, Frame& frame) {
    read(world, frame);
    worlds_[world].has_failed = frame.blown_up || has_overflowed(frame.watermarks);
    for (std::size_t joint = 0; joint < joints; ++joint) {
      state[world * joints + joint] = frame.dofs[joints_[joint]].position;
      state[(count + world) * joints + joint] = frame.dofs[joints_[joint]].speed;
    }
    for (std::size_t body = 0; body < bodies; ++body) {
      const BodyState& own = frame.states[bodies_[body]];
      const auto [p, q] = pose_of(worlds_[world].run->model().bodies[bodies_[body]], own);
      // `before` is the width of the arrays that come first.
      const auto store = [&](std::size_t before, const auto& numbers) {
        std::ranges::copy(
            numbers,
            &of_bodies[before * count * bodies + (world * bodies + body) * numbers.size()]);
      };
      store(0, p.components());
      store(3, std::array{q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w});
      store(7, own.velocity.components());
      store(10, own.angular_velocity.components());
    }
  });
}

// A world that has diverged may well have been shown vast numbers, and has failed already.
void ControlLoop::check_commands(const Commands& commands) const {
  for (std::size_t kind = 0; kind < commands.size(); ++kind) {
    const std::span<const double> numbers = commands[kind];
    const std::size_t width = command_width(info_, kind);
    if (!numbers.empty() && numbers.size() != width * worlds_.size())
      throw std::invalid_argument(fmt::format("`{}` has the wrong size", kCommandNames[kind]));
    refuse_idle_command(worlds_[0].run->model(), kind, numbers);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      if (std::abs(numbers[index]) <= kLargestNumber) continue;
      const World& world = worlds_[index / width];
      if (world.has_failed || (world.observer != nullptr &&
                               world.observer->outcome().diagnosis.status == Status::kDiverged))
        continue;
      const std::string& name = kind < kJointCommands      ? info_.joints[index % width]
                                : kind == kActuatorCommand ? info_.actuators[index % width]
                                                           : info_.bodies[index % width / 6];
      throw std::invalid_argument(fmt::format("the `{}` for `{}` is {} in row {}",
                                              kCommandNames[kind], name, numbers[index],
                                              index / width));
    }
  }
}

void ControlLoop::command_world(std::size_t index, const Commands& commands) {
  World& world = worlds_[index];
  const auto row = [&](std::size_t kind) {
    const std::size_t width = commands[kind].size() / worlds_.size();
    const std::span<const double> numbers = commands[kind].subspan(index * width, width);
    const auto is_finite = [](double number) { return std::abs(number) <= kLargestNumber; };
    return std::ranges::all_of(numbers, is_finite) ? numbers : numbers.first(0);
  };
  for (std::size_t part = 0; part < kJointCommands; ++part) {
    const std::span<const double> numbers = row(part);
    for (std::size_t joint = 0; joint < numbers.size(); ++joint)
      world.steering.command_within_range(joints_[joint], part, numbers[joint]);
  }
  const std::span<const double> controls = row(kActuatorCommand);
  for (std::size_t actuator = 0; actuator < controls.size(); ++actuator)
    world.steering.command_actuator(actuator, controls[actuator]);
  const std::span<const double> pushes = row(kBodyCommand);
  for (std::size_t body = 0; body < pushes.size() / 6; ++body) {
    const std::span<const double> push = pushes.subspan(6 * body, 6);
    world.steering.push(bodies_[body], {push[0], push[1], push[2]}, {push[3], push[4], push[5]});
  }
}

State ControlLoop::reset(std::size_t world) {
  State state = {worlds_[world].start.bodies};
  Frame& frame = frames_[0];
  const List<const KinematicBody> kinematic = worlds_[world].run->controls->at_tick(0).bodies;
  // Kinematic bodies follow the clock, which carries on.
  if (!kinematic.empty()) read(world, frame);
  for (const KinematicBody& own : kinematic) state.bodies[own.body] = frame.states[own.body];
  batch_->reset(world, state);
  worlds_[world].steering.restart();
  worlds_[world].has_failed = false;
  wake();
  return state;
}

Commands ControlLoop::call_controller() {
  const Cadence& ticks = worlds_[0].run->clock.controls;
  const double time = ticks.time_of(ticks.tick_at(step_));
  std::vector<double> state(state_size(info_));
  read_state(state);
  try {
    const Commands commands = controller_->act(time, std::move(state));
    check_commands(commands);
    return commands;
  } catch (const std::invalid_argument& error) {
    throw EngineFailure(
        fmt::format("at {} s the controller failed: {}", format_rounded(time, 3), error.what()));
  }
}

void ControlLoop::update(Commands commands) {
  const Cadence& ticks = worlds_[0].run->clock.controls;
  if (controller_ != nullptr && ticks.ticks_at(step_)) commands = call_controller();
  next_update_ =
      controller_ != nullptr ? ticks.next_step_after(step_) : std::numeric_limits<int>::max();
  const bool is_commanded = !are_empty(commands);
  if (!is_commanded && std::ranges::none_of(worlds_, &Steering::is_active, &World::steering))
    return;
  for_each_world([&](std::size_t index, Frame& frame) {
    World& world = worlds_[index];
    if (is_commanded) command_world(index, commands);
    // A built-in solver's monitor accounts for the work of the controls.
    const bool shows_frame = world.observer != nullptr && !is_built_in(*world.run);
    if (shows_frame || world.steering.needs_dofs_at(step_)) read(index, frame);
    world.steering.update(step_, frame.dofs, controls_[index]);
    next_steps_[index] = world.steering.next_step(step_);
    if (world.observer != nullptr && world.steering.is_active())
      world.observer->steer(controls_[index], world.steering.requested(),
                            shows_frame ? &frame : nullptr);
  });
  next_update_ = std::min(next_update_, std::ranges::min(next_steps_));
  batch_->set_controls(controls_);
}

// The commands hold at the frames before `end_step`.
void ControlLoop::keep_commands(int end_step) {
  for (const std::size_t index : recorded_) {
    World& world = worlds_[index];
    const std::vector<DofControl>& row = world.steering.requested();
    if (row.empty()) continue;
    const Cadence& frames = world.run->clock.frames;
    for (auto frame = static_cast<int>(world.commands.size() / row.size());
         frame < frames.ticks && (frames.step_at(frame) < end_step || end_step == frames.last_step);
         ++frame)
      world.commands.insert(world.commands.end(), row.begin(), row.end());
  }
}

void ControlLoop::advance(int last_step, Commands commands) {
  check_commands(commands);
  if (!are_empty(commands)) wake();
  do {
    // A controller's first commands come before the first frame is measured. Others wait for a
    // step.
    const bool is_due = step_ < last_step || (controller_ != nullptr && !has_advanced_);
    if (is_due && step_ >= next_update_) update(std::exchange(commands, {}));
    step_ = std::min(next_update_, last_step);
    keep_commands(step_);
    batch_->advance(step_);
    has_advanced_ = true;
  } while (step_ < last_step);
  // A frame may be shorter than a step, and its commands then wait for the next.
  if (!are_empty(commands))
    for_each_world([&](std::size_t world, Frame& /*frame*/) { command_world(world, commands); });
}

}  // namespace steel_sweep
