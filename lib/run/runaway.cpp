#include "lib/run/runaway.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

// The speed at which pushing out the start's overlaps in one step could throw each body. A body
// carries along those that lie no farther from it than it moves in that step.
std::vector<double> throw_speeds(const Run& run, const Frame& start) {
  const Model& model = run.model();
  std::vector<double> speeds(model.bodies.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (const Touch& touch : start.touches) {
      std::vector<std::size_t> bodies;
      double speed = -touch.separation / run.clock.dt;
      for (const std::size_t shape : {touch.shape_a, touch.shape_b}) {
        if (model.shapes[shape].body == kNoBody) continue;
        bodies.push_back(static_cast<std::size_t>(model.shapes[shape].body));
        speed = std::min(speed, model.source_of(bodies.back()).max_depenetration_velocity);
      }
      for (const std::size_t body : bodies) {
        if (speeds[body] * run.clock.dt >= touch.separation) speed = std::max(speed, speeds[body]);
      }
      for (const std::size_t body : bodies) {
        changed = changed || speed > speeds[body];
        speeds[body] = std::max(speeds[body], speed);
      }
    }
  }
  return speeds;
}

// Since the time `since`, by bounding spheres that allow for the way that each has come.
bool may_have_been_pushed(const Run& run, const Frame& frame, double since) {
  const Model& model = run.model();
  const double elapsed = frame.time - since;
  for (const auto& [pusher, state] : run.controls->at_time(since + run.clock.dt / 2).bodies) {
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

}  // namespace

RunawayWatch::RunawayWatch(const Run& run)
    : run_(&run),
      speed_limit_(run.settings.number("runaway_speed")),
      energy_limit_(run.settings.number("runaway_energy")),
      supplied_(run) {}

void RunawayWatch::open_accounts(const Frame& start) {
  const Model& model = run_->model();
  const std::vector<double> speeds = throw_speeds(*run_, start);
  for (std::size_t body = 0; body < speeds.size(); ++body) {
    accounts_.push_back({energy_of(model, body, start.states[body])});
    explained_ += model.bodies[body].mass * speeds[body] * speeds[body] / 2;
  }
}

std::string RunawayWatch::observe(const Frame& frame) {
  const std::string cloth = observe_cloth(frame);
  return cloth.empty() ? observe_bodies(frame) : cloth;
}

// The sheet starts slack, so its elastic energy cannot pay for a gain. Moving bodies can.
std::string RunawayWatch::observe_cloth(const Frame& frame) {
  double energy = 0;
  for (const auto& [position, velocity] : frame.particles) {
    if (length(velocity) > speed_limit_)
      return fmt::format("the cloth reached {} m/s, over `runaway_speed`",
                         format_rounded(length(velocity)));
    energy += (dot(velocity, velocity) / 2 - dot(run_->model().scene.gravity, position)) /
              static_cast<double>(frame.particles.size());
  }
  if (!cloth_start_energy_) cloth_start_energy_ = energy;
  const double gain = energy - *cloth_start_energy_;
  if (gain <= energy_limit_ || !frame.states.empty()) return "";
  return fmt::format("the cloth had gained {} J/kg, over `runaway_energy`",
                     format_rounded(gain, 3));
}

// Bodies trade energy, so their gains are summed. What a body is forgiven covers only its own gain,
// or a heavy one at rest would hide a light one's explosion.
std::string RunawayWatch::observe_bodies(const Frame& frame) {
  if (accounts_.empty()) open_accounts(frame);
  const Model& model = run_->model();
  double unexplained = -explained_ - supplied_.observe(frame);
  double kinetic = 0;
  std::pair<double, std::size_t> worst = {0, 0};
  for (std::size_t body = 0; body < accounts_.size(); ++body) {
    Account& account = accounts_[body];
    const double speed = length(frame.states[body].velocity);
    if (speed > speed_limit_) {
      return fmt::format("runaway `{}` reached {} m/s, over `runaway_speed`",
                         model.source_of(body).name, format_rounded(speed));
    }
    // A stepped body seems to have up to g·v·h more energy per kilogram than it has.
    account.top_speed = std::max(account.top_speed, speed);
    const double stepping = account.top_speed * length(model.scene.gravity) * run_->clock.dt;
    const double gain = energy_of(model, body, frame.states[body]) - account.start_energy;
    const double forgiven = model.bodies[body].mass * (energy_limit_ + stepping);
    const double excess = gain - std::clamp(gain, 0.0, forgiven);
    unexplained += excess;
    kinetic += std::max(kinetic_energy(model.bodies[body], frame.states[body]) - forgiven, 0.0);
    worst = std::max(worst, {excess, body});
  }
  // Several impacts in one step can add a little to the energy that they exchange.
  // A whipping chain adds far more, since its centrifugal forces are explicit.
  constexpr double kImpactShare = 0.1;
  constexpr double kWhipShare = 0.6;
  top_kinetic_ = std::max(top_kinetic_, kinetic);
  // A kinematic body can give any amount.
  is_pushed_ = is_pushed_ || may_have_been_pushed(*run_, frame, time_before_);
  time_before_ = frame.time;
  if (is_pushed_ || unexplained <= (model.trees.empty() ? kImpactShare : kWhipShare) * top_kinetic_)
    return "";
  return fmt::format("the bodies had gained {} J beyond `runaway_energy`, `{}` the most",
                     format_rounded(unexplained, 3), model.source_of(worst.second).name);
}

}  // namespace steel_sweep
