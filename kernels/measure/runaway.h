// Notices bodies that are faster, or have more energy, than anything in the scene explains.
#pragma once

#include "kernels/measure/supplied_energy.h"

namespace steel_sweep::measure {

// The speed at which pushing out a touch's overlap in one step could throw its bodies. A body
// carries along those that lie no farther from it than it moves in that step. Returns whether
// either's Account::throw_speed rose.
SHARED bool pass_on_throw(const Watch& watch, const Touch& touch) {
  const Model& model = watch.brief->model;
  const double dt = watch.brief->clock.dt;
  const auto for_each_body = [&](auto visit) {
    for (const std::size_t shape : {touch.shape_a, touch.shape_b}) {
      const int body = model.shapes[shape].link.body;
      if (body != kNoBody) visit(at(watch.accounts, body), at(model.depenetration_limits, body));
    }
  };
  double speed = -touch.separation / dt;
  for_each_body([&](const Account&, double limit) { speed = std::min(speed, limit); });
  for_each_body([&](const Account& account, double) {
    if (account.throw_speed * dt >= touch.separation) speed = std::max(speed, account.throw_speed);
  });
  bool has_risen = false;
  for_each_body([&](Account& account, double) {
    has_risen = has_risen || speed > account.throw_speed;
    account.throw_speed = std::max(account.throw_speed, speed);
  });
  return has_risen;
}

SHARED void open_accounts(const Watch& watch, const FrameView& start) {
  const Model& model = watch.brief->model;
  for (bool changed = true; changed;) {
    changed = false;
    for (const Touch& touch : start.touches) changed = pass_on_throw(watch, touch) || changed;
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    Account& account = watch.accounts[body];
    account.start_energy = energy_of(model.bodies[body], start.states[body], model.gravity);
    watch.balance->explained +=
        model.bodies[body].mass * account.throw_speed * account.throw_speed / 2;
  }
}

// Since the time `since`, by bounding spheres that allow for the way that each has come.
SHARED bool may_have_been_pushed(const Brief& brief, const FrameView& frame, double since) {
  const Model& model = brief.model;
  const double elapsed = frame.time - since;
  for (const auto& [pusher, state] : brief.controls.at_time(since + brief.clock.dt / 2).bodies) {
    if (length(state.velocity) + length(state.angular_velocity) == 0) continue;
    for (std::size_t body = 0; body < model.bodies.size(); ++body) {
      const BodyState& other = frame.states[body];
      const double reach = model.bodies[pusher].radius + model.bodies[body].radius +
                           (length(state.velocity) + length(other.velocity)) * elapsed;
      if (model.bodies[body].part != kNoBody &&
          length(other.centre - frame.states[pusher].centre) < 1.1 * reach)
        return true;
    }
  }
  return false;
}

// The sheet starts slack, so its elastic energy cannot pay for a gain. Moving bodies can.
SHARED Fault find_runaway_cloth(const Watch& watch, const FrameView& frame) {
  const Brief& brief = *watch.brief;
  double energy = 0;
  for (const auto& [position, velocity] : frame.particles) {
    if (length(velocity) > brief.speed_limit) return {FaultKind::kClothSpeed, length(velocity)};
    energy += (dot(velocity, velocity) / 2 - dot(brief.model.gravity, position)) /
              static_cast<double>(frame.particles.size());
  }
  if (is_at_start(watch)) watch.balance->cloth_start_energy = energy;
  const double gain = energy - watch.balance->cloth_start_energy;
  if (gain <= brief.energy_limit || !frame.states.empty()) return {};
  return {FaultKind::kClothEnergy, gain};
}

// Bodies trade energy, so their gains are summed. What a body is forgiven covers only its own gain,
// or a heavy one at rest would hide a light one's explosion.
SHARED Fault find_runaway_bodies(const Watch& watch, const FrameView& frame) {
  const Brief& brief = *watch.brief;
  const Model& model = brief.model;
  Balance& balance = *watch.balance;
  if (is_at_start(watch)) open_accounts(watch, frame);
  add_supply(watch, frame);
  Fault gained = {FaultKind::kBodyEnergy, -balance.explained - balance.supplied};
  double kinetic = 0;
  double worst = 0;
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    const ModelBody& body = model.bodies[index];
    const BodyState& state = frame.states[index];
    Account& account = watch.accounts[index];
    const double speed = length(state.velocity);
    if (speed > brief.speed_limit) return {FaultKind::kBodySpeed, speed, index};
    // A stepped body seems to have up to g·v·h more energy per kilogram than it has.
    account.top_speed = std::max(account.top_speed, speed);
    const double stepping = account.top_speed * length(model.gravity) * brief.clock.dt;
    const double gain = energy_of(body, state, model.gravity) - account.start_energy;
    const double forgiven = body.mass * (brief.energy_limit + stepping);
    const double excess = gain - std::clamp(gain, 0.0, forgiven);
    gained.amount += excess;
    kinetic += std::max(kinetic_energy(body, state) - forgiven, 0.0);
    if (excess >= worst) gained.first = index;
    worst = std::max(worst, excess);
  }
  // Several impacts in one step can add a little to the energy that they exchange.
  // A whipping chain adds far more, since its centrifugal forces are explicit.
  constexpr double kImpactShare = 0.1;
  constexpr double kWhipShare = 0.6;
  const double share = model.has_trees ? kWhipShare : kImpactShare;
  balance.top_kinetic = std::max(balance.top_kinetic, kinetic);
  // A kinematic body can give any amount.
  balance.is_pushed = balance.is_pushed || may_have_been_pushed(brief, frame, balance.time_before);
  return balance.is_pushed || gained.amount <= share * balance.top_kinetic ? Fault{} : gained;
}

}  // namespace steel_sweep::measure
