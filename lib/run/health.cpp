#include "lib/run/health.h"

#include <fmt/core.h>

#include <algorithm>

namespace steel_sweep {
namespace {

double total_mass(const Model& model) {
  double mass = 0;
  for (const ModelBody& body : model.bodies) mass += body.mass;
  return mass;
}

// The start's own energy, plus what `runaway_energy` allows, plus what the start explains: its
// kinetic energy again, and throwing every body clear of the deepest overlap in one step.
double energy_limit(const Run& run, const Frame& start) {
  double overlap = 0;
  for (const Touch& touch : start.touches) overlap = std::max(overlap, -touch.separation);
  const double throw_speed = overlap / run.clock.dt;
  return total_energy(run.model(), start.states) + kinetic_energy(run.model(), start.states) +
         total_mass(run.model()) *
             (run.settings.number("runaway_energy") + throw_speed * throw_speed / 2);
}

// A stepped body in flight seems to have up to m·g·v·h more or less energy than it has.
double stepping_error(const Run& run, const Frame& frame) {
  double momentum = 0;
  for (std::size_t body = 0; body < frame.states.size(); ++body) {
    momentum += run.model().bodies[body].mass * length(frame.states[body].velocity);
  }
  return momentum * length(run.model().scene.gravity) * run.clock.dt;
}

bool is_finite(const BodyState& state) {
  return std::isfinite(length(state.centre) + length(state.rotation.imaginary) + state.rotation.w +
                       length(state.velocity) + length(state.angular_velocity));
}

std::string name_of_owner(const Model& model, std::size_t shape) {
  const int owner = model.shapes[shape].owner;
  if (owner == kNoBody) return "the ground";
  return fmt::format("`{}`", model.scene.bodies[static_cast<std::size_t>(owner)].name);
}

}  // namespace

HealthWatch::HealthWatch(const Run& run)
    : run_(&run),
      speed_limit_(run.settings.number("runaway_speed")),
      fall_through_(run.model(), run.settings.number("fall_through_depth")) {}

std::string HealthWatch::find_runaway(const Frame& frame) {
  const Model& model = run_->model();
  if (!energy_limit_) energy_limit_ = energy_limit(*run_, frame);
  if (frame.blown_up || !std::ranges::all_of(frame.states, is_finite)) {
    return "the state blew up to non-finite or vast numbers";
  }
  for (std::size_t body = 0; body < frame.states.size(); ++body) {
    const double speed = length(frame.states[body].velocity);
    if (speed <= speed_limit_) continue;
    return fmt::format("runaway: `{}` reached {} m/s",
                       model.scene.bodies[model.bodies[body].scene_index].name,
                       format_rounded(speed));
  }
  stepping_error_ = std::max(stepping_error_, stepping_error(*run_, frame));
  if (total_energy(model, frame.states) > *energy_limit_ + stepping_error_) {
    return "runaway: the bodies gained more energy than `runaway_energy` allows";
  }
  return "";
}

std::string HealthWatch::find_fall_through(const Frame& frame) {
  const std::optional<FallThroughWatch::Pair> pair = fall_through_.observe(frame);
  if (!pair) return "";
  return fmt::format("{} fell through {}", name_of_owner(run_->model(), pair->first),
                     name_of_owner(run_->model(), pair->second));
}

void HealthWatch::observe(const Frame& frame) {
  rows_requested_ = frame.watermarks[kRowsRequested];
  if (first_fault_.status != Status::kOk) return;
  Diagnosis found = {Status::kOverflow,
                     frame.watermarks[kOverflowSteps] > 0 ? "rows were dropped" : ""};
  if (found.message.empty()) found = {Status::kDiverged, find_runaway(frame)};
  if (found.message.empty()) found.message = find_fall_through(frame);
  if (found.message.empty()) return;
  first_fault_ = {found.status,
                  fmt::format("{} by {} s", found.message, format_rounded(frame.time, 3))};
}

Diagnosis HealthWatch::diagnosis() const {
  Diagnosis diagnosis = first_fault_;
  if (diagnosis.status == Status::kOverflow) {
    diagnosis.message +=
        fmt::format("; it asked for up to {}, and `free_body_constraint_max` is {}",
                    rows_requested_, run_->settings.integer("free_body_constraint_max"));
  }
  return diagnosis;
}

}  // namespace steel_sweep
