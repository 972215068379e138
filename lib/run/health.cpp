#include "lib/run/health.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/engine/topology.h"

namespace steel_sweep {
namespace {

bool is_finite(const BodyState& state) {
  return std::isfinite(length(state.centre) + length(state.rotation.imaginary) + state.rotation.w +
                       length(state.velocity) + length(state.angular_velocity));
}

// By more than a cell, since the solvers let particles sink a little.
bool is_under_ground(const Scene& scene, const Frame& frame) {
  if (!scene.cloth || !scene.ground || !scene.ground->collide) return false;
  const double cell = scene.cloth->size[0] / scene.cloth->cells[0];
  return std::ranges::any_of(frame.particles,
                             [&](const Particle& particle) { return particle.position.z < -cell; });
}

std::string name_of_owner(const Model& model, std::size_t shape) {
  return model.shapes[shape].owner == kNoBody ? "the ground" : "`" + owner_name(model, shape) + "`";
}

}  // namespace

HealthWatch::HealthWatch(const Run& run)
    : run_(&run),
      runaway_(run),
      fall_through_(run.model(), run.settings.number("fall_through_depth")) {}

std::string HealthWatch::find_divergence(const Frame& frame) {
  if (frame.blown_up || !std::ranges::all_of(frame.states, is_finite)) {
    return "the state blew up to non-finite or vast numbers";
  }
  if (std::string runaway = runaway_.observe(frame); !runaway.empty()) return runaway;
  if (is_under_ground(run_->model().scene, frame)) return "the cloth fell through the ground";
  const std::optional<FallThroughWatch::Pair> pair = fall_through_.observe(frame);
  if (!pair) return "";
  return fmt::format("{} fell through {}", name_of_owner(run_->model(), pair->first),
                     name_of_owner(run_->model(), pair->second));
}

void HealthWatch::observe(const Frame& frame) {
  watermarks_ = frame.watermarks;
  if (first_fault_.status != Status::kOk) return;
  const Diagnosis found =
      has_overflowed(frame.watermarks)
          ? Diagnosis{Status::kOverflow,
                      frame.full_capacity.empty()
                          ? "rows were dropped"
                          : "rows or contacts were dropped; raise " + frame.full_capacity}
          : Diagnosis{Status::kDiverged, find_divergence(frame)};
  if (found.message.empty()) return;
  first_fault_ = {found.status,
                  fmt::format("at {} s {}", format_rounded(frame.time, 3), found.message)};
}

Diagnosis HealthWatch::diagnosis() const {
  Diagnosis diagnosis = first_fault_;
  if (diagnosis.status == Status::kOverflow && is_native(*run_)) {
    const bool of_joints = watermarks_[kJointOverflowSteps] > 0;
    diagnosis.message += fmt::format("; it asked for up to {}, and `{}_constraint_max` is {}",
                                     watermarks_[of_joints ? kJointRowsRequested : kRowsRequested],
                                     of_joints ? "articulation" : "free_body",
                                     of_joints ? articulation_capacity(*run_)
                                               : run_->settings.number("free_body_constraint_max"));
  }
  return diagnosis;
}

}  // namespace steel_sweep
