// Notices bodies that are faster, or have more energy, than anything in the scene explains.
#pragma once

#include "kernels/measure/islands.h"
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
    account.supplied = model.bodies[body].mass * account.throw_speed * account.throw_speed / 2;
  }
  add_supply_at_start(watch, start);
  start_islands(watch);
}

// Sets Account::push_speed.
SHARED void find_pushed_islands(const Watch& watch, const FrameView& frame, double elapsed) {
  const Model& model = watch.brief->model;
  const List<const BodyState> before = recall(watch, kPreviousRow).states;
  for (const Shape& shape : model.shapes) {
    const int pusher = shape.link.body;
    if (pusher == kNoBody || at(model.bodies, pusher).link.role != Role::kKinematic ||
        shape.link.group == 0)
      continue;
    const BodyState& state = at(frame.states, pusher);
    const double travel =
        length(state.centre - at(before, pusher).centre) +
        length(rotation_vector(state.rotation * inverse(at(before, pusher).rotation))) *
            at(model.bodies, pusher).radius;
    if (travel == 0) continue;
    const Transform pose = pose_in(model, frame.states, pusher) * shape.pose;
    for (const Sorted& item : watch.sorted_bodies) {
      const BodyState& other = frame.states[item.index];
      const Vector centre = to_local(pose, other.centre);
      const double distance =
          shape.kind == ShapeKind::kMesh ? length(centre) - shape.radius : -depth_in(shape, centre);
      if (distance <
          1.1 * (model.bodies[item.index].radius + travel + length(other.velocity) * elapsed)) {
        Account& island = watch.accounts[island_of(watch, item.index)];
        island.push_speed = std::max(island.push_speed, travel / elapsed);
      }
    }
  }
}

// Without a monitor, a kinematic body's work is bounded by its speed times the impulses that the
// bodies near it have taken. There is no bound through a lever, or over several steps.
SHARED void add_pushed_supply(const Watch& watch, const FrameView& frame, double elapsed) {
  constexpr double kAllowance = 5;  // A wedge throws a body faster than it moves itself.
  const Model& model = watch.brief->model;
  for (Account& account : watch.accounts) account.push_speed = 0;
  find_pushed_islands(watch, frame, elapsed);
  for (const Sorted& item : watch.sorted_bodies) {
    Account& island = watch.accounts[island_of(watch, item.index)];
    if (island.push_speed == 0) continue;
    const ModelBody& body = model.bodies[item.index];
    const BodyState& now = frame.states[item.index];
    const BodyState& before = recall(watch, kPreviousRow).states[item.index];
    const double kick = length(now.velocity - before.velocity - model.gravity * elapsed) +
                        length(now.angular_velocity - before.angular_velocity) * body.radius / 2;
    watch.accounts[item.index].supplied += kAllowance * body.mass * kick * island.push_speed;
    island.is_pushed = island.is_pushed || body.link.role != Role::kFree ||
                       frame.step > watch.balance->step_before + 1;
  }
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
  if (gain <= brief.cloth_energy_limit || !frame.states.empty()) return {};
  return {FaultKind::kClothEnergy, gain};
}

// J. What a body is forgiven covers only its own gain, or a heavy one at rest would hide a light
// one's explosion.
struct Excess {
  double gained, kinetic;
};

SHARED Excess excess_of(const Watch& watch, const FrameView& frame, std::size_t index) {
  const Brief& brief = *watch.brief;
  const ModelBody& body = brief.model.bodies[index];
  const BodyState& state = frame.states[index];
  const Account& account = watch.accounts[index];
  // A stepped body seems to have up to g·v·h more energy per kilogram than it has.
  const double stepping = account.top_speed * length(brief.model.gravity) * brief.clock.dt;
  const double forgiven = body.mass * (brief.energy_limits[index] + stepping);
  const double kinetic = kinetic_energy(body, state);
  const double gain =
      kinetic + potential_energy(body, state, brief.model.gravity) - account.start_energy;
  return {gain - std::clamp(gain, 0.0, forgiven), std::max(kinetic - forgiven, 0.0)};
}

SHARED Fault energy_fault(const Watch& watch, const FrameView& frame, std::size_t island) {
  Fault fault = {FaultKind::kBodyEnergy, watch.accounts[island].gained, island};
  double worst = -kInfinity;
  for (std::size_t body = 0; body < frame.states.size(); ++body) {
    if (island_of(watch, body) != island) continue;
    const double gained = excess_of(watch, frame, body).gained;
    if (gained >= worst) fault.first = body;
    worst = std::max(worst, gained);
  }
  return fault;
}

// The bodies of an island trade energy, so their gains are summed.
SHARED Fault find_energy_gain(const Watch& watch, const FrameView& frame) {
  for (Account& account : watch.accounts) account.gained = account.kinetic = 0;
  for (const Sorted& item : watch.sorted_bodies) {
    const Excess excess = excess_of(watch, frame, item.index);
    Account& island = watch.accounts[island_of(watch, item.index)];
    island.gained += excess.gained - supplied_to(watch, frame, item.index);
    island.kinetic += excess.kinetic;
  }
  // Several impacts in one step can add a little to the energy that they exchange.
  // A whipping chain adds far more, since its centrifugal forces are explicit.
  constexpr double kImpactShare = 0.1;
  constexpr double kWhipShare = 0.6;
  const double share = watch.brief->model.has_trees ? kWhipShare : kImpactShare;
  for (std::size_t body = 0; body < watch.accounts.size(); ++body) {
    Account& island = watch.accounts[body];
    island.top_kinetic = std::max(island.top_kinetic, island.kinetic);
    if (!island.is_pushed && island.gained > share * island.top_kinetic)
      return energy_fault(watch, frame, body);
  }
  return {};
}

SHARED Fault find_runaway_bodies(const Watch& watch, const FrameView& frame) {
  const Brief& brief = *watch.brief;
  Balance& balance = *watch.balance;
  if (is_at_start(watch)) open_accounts(watch, frame);
  double top_speed = 0;
  for (std::size_t body = 0; body < frame.states.size(); ++body) {
    const double speed = length(frame.states[body].velocity);
    if (speed > brief.speed_limit) return {FaultKind::kBodySpeed, speed, body};
    watch.accounts[body].top_speed = std::max(watch.accounts[body].top_speed, speed);
    top_speed = std::max(top_speed, speed);
  }
  const double elapsed = (frame.step - balance.step_before) * brief.clock.dt;
  merge_near_islands(watch, frame, std::max(top_speed, balance.top_speed_before) * elapsed);
  balance.top_speed_before = top_speed;
  if (!frame.is_monitored() && !is_at_start(watch)) {
    add_sampled_supply(watch, frame);
    add_pushed_supply(watch, frame, elapsed);
  }
  return find_energy_gain(watch, frame);
}

}  // namespace steel_sweep::measure
