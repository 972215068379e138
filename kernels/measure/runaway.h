// Detects bodies that are faster, or have more energy, than anything in the scene explains.
#pragma once

#include "kernels/measure/islands.h"
#include "kernels/measure/supplied_energy.h"

namespace steel_sweep::measure {

// Raises BodyEnergy::throw_speed of a touch's bodies to the speed that removing the overlap in one
// step could give them. A body passes its speed on to any body that it would reach within that
// step. Returns whether either speed rose.
SHARED bool propagate_throw_speed(const MetricsState& metrics, const Touch& touch) {
  const Model& model = metrics.config->model;
  const double dt = metrics.config->clock.dt;
  const auto for_each_body = [&](auto visit) {
    for (const std::size_t shape : {touch.shape_a, touch.shape_b}) {
      const int body = model.shapes[shape].info.body;
      if (body != kNoBody)
        visit(at(metrics.energies, body), at(model.bodies, body).max_depenetration_velocity);
    }
  };
  double speed = -touch.separation / dt;
  for_each_body([&](const BodyEnergy&, double limit) { speed = std::min(speed, limit); });
  for_each_body([&](const BodyEnergy& body_energy, double) {
    if (body_energy.throw_speed * dt >= touch.separation)
      speed = std::max(speed, body_energy.throw_speed);
  });
  bool has_risen = false;
  for_each_body([&](BodyEnergy& body_energy, double) {
    has_risen = has_risen || speed > body_energy.throw_speed;
    body_energy.throw_speed = std::max(body_energy.throw_speed, speed);
  });
  return has_risen;
}

SHARED void start_energies(const MetricsState& metrics, const FrameView& start) {
  const Model& model = metrics.config->model;
  for (bool changed = true; changed;) {
    changed = false;
    for (const Touch& touch : start.touches)
      changed = propagate_throw_speed(metrics, touch) || changed;
  }
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    BodyEnergy& body_energy = metrics.energies[body];
    body_energy.start_energy = energy_of(model.bodies[body], start.states[body], model.gravity);
    body_energy.supplied =
        model.bodies[body].mass * body_energy.throw_speed * body_energy.throw_speed / 2;
  }
  add_supply_at_start(metrics, start);
  start_islands(metrics);
}

// Sets each island's BodyEnergy::push_speed to the speed of the fastest kinematic body near it.
SHARED void find_pushed_islands(const MetricsState& metrics, const FrameView& frame,
                                double elapsed) {
  const Model& model = metrics.config->model;
  const List<const BodyState> before = recall(metrics, kPreviousRow).states;
  for (const Shape& shape : model.shapes) {
    const int pusher = shape.info.body;
    if (pusher == kNoBody || at(model.bodies, pusher).info.base == kNoBody || shape.info.group == 0)
      continue;
    const BodyState& state = at(frame.states, pusher);
    const double travel =
        length(state.centre - at(before, pusher).centre) +
        length(rotation_vector(state.rotation * inverse(at(before, pusher).rotation))) *
            at(model.bodies, pusher).radius;
    if (travel == 0) continue;
    const Transform pose = pose_in(model, frame.states, pusher) * shape.pose;
    for (const Sorted& item : metrics.sorted_bodies) {
      const BodyState& other = frame.states[item.index];
      const Vector centre = to_local(pose, other.centre);
      const double distance =
          shape.kind == ShapeKind::kMesh ? length(centre) - shape.radius : -depth_in(shape, centre);
      if (distance <
          1.1 * (model.bodies[item.index].radius + travel + length(other.velocity) * elapsed)) {
        BodyEnergy& island = metrics.energies[island_of(metrics, item.index)];
        island.push_speed = std::max(island.push_speed, travel / elapsed);
      }
    }
  }
}

// Without a monitor, a kinematic body's work is bounded by its speed times the impulses that the
// bodies near it have taken. The bound fails for links, which can act as levers, and over several
// steps, so such islands are marked is_pushed and are not checked.
SHARED void add_pushed_supply(const MetricsState& metrics, const FrameView& frame, double elapsed) {
  constexpr double kAllowance = 5;  // A wedge throws a body faster than it moves itself.
  const Model& model = metrics.config->model;
  for (BodyEnergy& body_energy : metrics.energies) body_energy.push_speed = 0;
  find_pushed_islands(metrics, frame, elapsed);
  for (const Sorted& item : metrics.sorted_bodies) {
    BodyEnergy& island = metrics.energies[island_of(metrics, item.index)];
    if (island.push_speed == 0) continue;
    const ModelBody& body = model.bodies[item.index];
    const BodyState& now = frame.states[item.index];
    const BodyState& before = recall(metrics, kPreviousRow).states[item.index];
    const double kick = length(now.velocity - before.velocity - model.gravity * elapsed) +
                        length(now.angular_velocity - before.angular_velocity) * body.radius / 2;
    metrics.energies[item.index].supplied += kAllowance * body.mass * kick * island.push_speed;
    island.is_pushed = island.is_pushed || body.info.role != Role::kFree ||
                       frame.step > metrics.search->step_before + 1;
  }
}

// The work of a kinematic parent is not known, so once it moves its links' energy is not checked.
SHARED void mark_carried_islands(const MetricsState& metrics, const FrameView& frame) {
  const Model& model = metrics.config->model;
  const List<const BodyState> start = recall(metrics, kStartRow).states;
  const auto mark = [&](std::size_t body, int holder) {
    const int base = holder == kNoBody ? kNoBody : at(model.bodies, holder).info.base;
    if (base != kNoBody && !(at(frame.states, base) == at(start, base)))
      metrics.energies[island_of(metrics, body)].is_pushed = true;
  };
  for (const Sorted& item : metrics.sorted_bodies) mark(item.index, static_cast<int>(item.index));
  for (const ModelLoop& loop : model.loops) mark(static_cast<std::size_t>(loop.child), loop.parent);
}

// The cloth starts slack, so elastic energy cannot explain a gain. Moving bodies can, so the energy
// is checked only in a scene without bodies.
SHARED Fault find_runaway_cloth(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  double energy = 0;
  for (const auto& [position, velocity] : frame.particles) {
    if (length(velocity) > config.speed_limit) return {FaultKind::kClothSpeed, length(velocity)};
    energy += (dot(velocity, velocity) / 2 - dot(config.model.gravity, position)) /
              static_cast<double>(frame.particles.size());
  }
  if (is_at_start(metrics)) metrics.search->cloth_start_energy = energy;
  const double gain = energy - metrics.search->cloth_start_energy;
  if (gain <= config.cloth_energy_limit || !frame.states.empty()) return {};
  return {FaultKind::kClothEnergy, gain};
}

// A body's energy gain and kinetic energy beyond its tolerance, in J. The tolerance covers only the
// body's own gain, or a heavy body at rest would hide a light one's explosion.
struct Excess {
  double gained, kinetic;
};

SHARED Excess excess_of(const MetricsState& metrics, const FrameView& frame, std::size_t index) {
  const MetricsConfig& config = *metrics.config;
  const ModelBody& body = config.model.bodies[index];
  const BodyState& state = frame.states[index];
  const BodyEnergy& body_energy = metrics.energies[index];
  // Time stepping makes a body seem to have up to g·v·h more energy per kilogram than it has.
  const double stepping = body_energy.top_speed * length(config.model.gravity) * config.clock.dt;
  const double tolerance = body.mass * (config.energy_limits[index] + stepping);
  const double kinetic = kinetic_energy(body, state);
  const double gain =
      kinetic + potential_energy(body, state, config.model.gravity) - body_energy.start_energy;
  return {gain - std::clamp(gain, 0.0, tolerance), std::max(kinetic - tolerance, 0.0)};
}

SHARED Fault energy_fault(const MetricsState& metrics, const FrameView& frame, std::size_t island) {
  Fault fault = {FaultKind::kBodyEnergy, metrics.energies[island].gained, island};
  double worst = -kInfinity;
  for (std::size_t body = 0; body < frame.states.size(); ++body) {
    if (island_of(metrics, body) != island) continue;
    const double gained = excess_of(metrics, frame, body).gained;
    if (gained >= worst) fault.first = body;
    worst = std::max(worst, gained);
  }
  return fault;
}

// The bodies of an island trade energy, so their gains are summed.
SHARED Fault find_energy_gain(const MetricsState& metrics, const FrameView& frame) {
  for (BodyEnergy& body_energy : metrics.energies) body_energy.gained = body_energy.kinetic = 0;
  for (const Sorted& item : metrics.sorted_bodies) {
    const Excess excess = excess_of(metrics, frame, item.index);
    BodyEnergy& island = metrics.energies[island_of(metrics, item.index)];
    island.gained += excess.gained - supplied_to(metrics, frame, item.index);
    island.kinetic += excess.kinetic;
  }
  // Several impacts in one step can add a little to the energy that they exchange.
  // A whipping chain adds far more, since its centrifugal forces are explicit.
  constexpr double kImpactShare = 0.1;
  constexpr double kWhipShare = 0.6;
  const double share = metrics.config->model.has_articulations ? kWhipShare : kImpactShare;
  for (std::size_t body = 0; body < metrics.energies.size(); ++body) {
    BodyEnergy& island = metrics.energies[body];
    island.top_kinetic = std::max(island.top_kinetic, island.kinetic);
    if (!island.is_pushed && island.gained - frame.other_work > share * island.top_kinetic)
      return energy_fault(metrics, frame, body);
  }
  return {};
}

SHARED_APART Fault find_runaway_bodies(const MetricsState& metrics, const FrameView& frame) {
  const MetricsConfig& config = *metrics.config;
  FaultSearch& search = *metrics.search;
  if (is_at_start(metrics)) start_energies(metrics, frame);
  double top_speed = 0;
  for (std::size_t body = 0; body < frame.states.size(); ++body) {
    const double speed = length(frame.states[body].velocity);
    if (speed > config.speed_limit) return {FaultKind::kBodySpeed, speed, body};
    metrics.energies[body].top_speed = std::max(metrics.energies[body].top_speed, speed);
    top_speed = std::max(top_speed, speed);
  }
  const double elapsed = (frame.step - search.step_before) * config.clock.dt;
  merge_near_islands(metrics, frame, std::max(top_speed, search.top_speed_before) * elapsed);
  search.top_speed_before = top_speed;
  if (!frame.is_monitored() && !is_at_start(metrics)) {
    metrics.status->is_steered ? add_steered_supply(metrics, frame)
                               : add_sampled_supply(metrics, frame);
    add_wrench_supply(metrics, frame);
    add_pushed_supply(metrics, frame, elapsed);
  }
  if (!is_at_start(metrics)) mark_carried_islands(metrics, frame);
  return find_energy_gain(metrics, frame);
}

}  // namespace steel_sweep::measure
