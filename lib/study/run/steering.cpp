#include "lib/study/run/steering.h"

#include "lib/io/scene/control_table.h"
#include "lib/study/sweep/rates.h"

namespace steel_sweep {

Steering::Steering(const Run& run)
    : run_(&run),
      ticks_(endless_cadence(run.clock.controls.hz, run.clock.dt)),
      commands_(run.model().dofs.size(), {kMissing, kMissing, kMissing}),
      actuator_commands_(run.model().actuators.size(), kMissing),
      actuators_(actuator_commands_),
      requested_(commands_.size()),
      is_active_(run.is_steered) {
  const SceneModel& model = run.model();
  for (std::size_t dof = 0; dof < model.dofs.size(); ++dof) {
    if (std::isfinite(model.axis_of(dof).target_rate)) ramped_dofs_.push_back(dof);
    axes_.push_back(&model.axis_of(dof));
    if (model.dofs[dof].has_explicit_pd) explicit_dofs_.push_back(dof);
    if (model.dofs[dof].delay > 0) add_delay_lines(dof);
  }
  pd_forces_.resize(explicit_dofs_.size());
}

void Steering::add_delay_lines(std::size_t dof) {
  const SceneModel& model = run_->model();
  const double q = model.dofs[dof].q;
  // Rounded, so that a delay of whole steps blends nothing.
  const double steps = std::round(1e6 * model.dofs[dof].delay / run_->clock.dt) / 1e6;
  delay_lines_.push_back({dof, steps, {q}});
  for (std::size_t index = 0; index < model.actuators.size(); ++index) {
    const ModelActuator& actuator = model.actuators[index];
    const std::vector<ModelElement>& elements =
        at(model.transmissions, actuator.transmission).elements;
    if (elements.size() != 1 || elements[0].kind != ElementKind::kJoint ||
        std::cmp_not_equal(elements[0].dof, dof))
      continue;
    const bool is_servo = actuator.kp != 0 && actuator.gain != 0;
    const double still =
        is_servo ? (actuator.kp * actuator.gear * q - actuator.bias) / actuator.gain : 0;
    delay_lines_.push_back({dof, steps, {0, 0, still}, index});
  }
}

void Steering::command_actuator(std::size_t actuator, double control) {
  actuator_commands_[actuator] = control;
  has_news_ = is_active_ = true;
}

void Steering::push(std::size_t body, const Vector& force, const Vector& torque) {
  while (push_commands_.size() < run_->model().bodies.size())
    push_commands_.push_back({push_commands_.size(), {}, {}});
  push_commands_[body] = {body, force, torque};
  has_news_ = is_active_ = true;
}

void Steering::drop_commands() {
  std::ranges::fill(commands_, std::array{kMissing, kMissing, kMissing});
  std::ranges::fill(actuator_commands_, kMissing);
  for (BodyWrench& wrench : push_commands_) wrench = {wrench.body, {}, {}};
  has_news_ = is_active_;
}

void Steering::restart() {
  for (const std::size_t dof : ramped_dofs_) requested_[dof].target = run_->model().dofs[dof].q;
  for (DelayLine& line : delay_lines_) line.sent.clear();
  is_active_ = is_active_ || !ramped_dofs_.empty();
  has_news_ = is_active_;
  has_restarted_ = true;
  has_started_ = has_started_ || !ramped_dofs_.empty();
}

void Steering::take_commands(int step, const ControlView& scene) {
  const SceneModel& model = run_->model();
  const auto given_or = [](double command, double own) {
    return std::isnan(command) ? own : command;
  };
  auto ramped = ramped_dofs_.begin();
  for (std::size_t dof = 0; dof < requested_.size(); ++dof) {
    const auto& [target, velocity, force] = commands_[dof];
    const DofControl& own = scene.dofs[dof];
    const double previous = requested_[dof].target;
    requested_[dof] = {given_or(target, own.target), given_or(velocity, own.target_velocity),
                       given_or(force, own.force)};
    if (ramped == ramped_dofs_.end() || *ramped != dof) continue;
    ++ramped;
    // The table's target is on a ramp of its own already.
    const SceneAxis& axis = model.axis_of(dof);
    const double time = ticks_.time_of(run_->clock.controls.tick_at(step));
    requested_[dof].target =
        rate_limited(axis, previous, given_or(target, axis.command_at(0, time)), 1 / ticks_.hz);
  }
  for (DelayLine& line : delay_lines_) {
    const std::optional<std::size_t> index = line.actuator;
    line.sent.push_back(
        {step, index
                   ? DofControl{0, 0, given_or(actuator_commands_[*index], scene.actuators[*index])}
                   : requested_[line.dof]});
  }
  actuators_ = actuator_commands_;
  pushes_ = push_commands_;
  has_news_ = false;
}

// Returns the delayed command's mean over the step. Until the first one arrives, the joint is asked
// to stay where it started.
DofControl Steering::delayed(DelayLine& line, int step) {
  std::deque<Sent>& sent = line.sent;
  while (sent.size() > 1 && sent[1].step + line.steps <= step) sent.pop_front();
  const DofControl& old = sent[0].command;
  const double share = sent.size() > 1 ? step + 1 - (sent[1].step + line.steps) : 0;
  if (share <= 0) return old;
  const DofControl& next = sent[1].command;
  return {std::lerp(old.target, next.target, share),
          std::lerp(old.target_velocity, next.target_velocity, share),
          std::lerp(old.force, next.force, share)};
}

// f = clamp(ke·(target - q) + kd·(target_velocity - q̇) + force, ±effort_limit)
void Steering::apply_pd(int step, std::span<const DofState> dofs, Control& control) {
  const bool is_due = needs_dofs_at(step);
  for (std::size_t index = 0; index < explicit_dofs_.size(); ++index) {
    const std::size_t dof = explicit_dofs_[index];
    const ModelDof& gains = run_->model().dofs[dof];
    DofControl& own = control.dofs[dof];
    if (is_due)
      pd_forces_[index] =
          std::clamp(gains.ke * (own.target - dofs[dof].position) +
                         gains.kd * (own.target_velocity - dofs[dof].speed) + own.force,
                     -gains.effort_limit, gains.effort_limit);
    own.force = pd_forces_[index];
  }
}

void Steering::update(int step, std::span<const DofState> dofs, Control& control) {
  const SceneModel& model = run_->model();
  const Cadence& rows = run_->clock.controls;
  const int tick = rows.tick_at(step);
  const ControlView scene = run_->controls->at_tick(tick);
  if (!std::exchange(has_started_, true)) {
    // So far the world has followed its table.
    const ControlView before = run_->controls->at_tick(rows.tick_at(std::max(step - 1, 0)));
    for (std::size_t dof = 0; dof < requested_.size(); ++dof)
      requested_[dof] = step == 0 ? DofControl{model.dofs[dof].q} : before.dofs[dof];
  }
  for (DelayLine& line : delay_lines_) {
    if (line.sent.empty()) line.sent.push_back({step, line.idle});
  }
  if (ticks_.ticks_at(step)) take_commands(step, scene);

  control.dofs = requested_;
  control.actuators.assign(scene.actuators.begin(), scene.actuators.end());
  for (std::size_t index = 0; index < actuators_.size(); ++index) {
    if (!std::isnan(actuators_[index])) control.actuators[index] = actuators_[index];
  }
  for (DelayLine& line : delay_lines_) {
    if (line.actuator) {
      control.actuators[*line.actuator] = delayed(line, step).force;
    } else {
      control.dofs[line.dof] = delayed(line, step);
    }
  }
  apply_pd(step, dofs, control);
  control.bodies.assign(scene.bodies.begin(), scene.bodies.end());
  for (KinematicBody& body : control.bodies) {
    if (step > rows.step_at(tick))
      body.state = coasted(body.state, (step - rows.step_at(tick)) * run_->clock.dt);
  }
  control.wrenches = pushes_;
  for (const BodyWrench& own : scene.wrenches) {
    BodyWrench& sum =
        pushes_.empty() ? control.wrenches.emplace_back() : control.wrenches[own.body];
    sum = {own.body, sum.force + own.force, sum.torque + own.torque};
  }
  has_restarted_ = false;
}

int Steering::next_step(int step) const {
  int next = std::numeric_limits<int>::max();
  if (has_news_ || run_->controls->varies()) next = ticks_.next_step_after(step);
  if (!explicit_dofs_.empty()) next = std::min(next, run_->pd_ticks.next_step_after(step));
  for (const DelayLine& line : delay_lines_) {
    if (line.sent.size() > 1)
      next = std::min(next, std::max(step + 1, line.sent[1].step +
                                                   static_cast<int>(std::min(line.steps, 1e9))));
  }
  return next;
}

}  // namespace steel_sweep
