#include "lib/measure/observer.h"

#include <fmt/core.h>

#include "kernels/measure/observe.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

std::string name_of_owner(const Model& model, std::size_t shape) {
  return model.shapes[shape].owner == kNoBody ? "the ground" : "`" + owner_name(model, shape) + "`";
}

std::string rows_wanted(const Measurement& measurement, const Watermarks& marks) {
  const bool of_joints = marks[kJointOverflowSteps] > 0;
  return fmt::format("; it asked for up to {}, and `{}_constraint_max` is {}",
                     marks[of_joints ? kJointRowsRequested : kRowsRequested],
                     of_joints ? "articulation" : "free_body",
                     of_joints
                         ? articulation_capacity(measurement.model(), measurement.world->options)
                         : measurement.world->options.free_body_constraint_max);
}

std::string describe_coupling(const Model& model, const measure::Breach& breach) {
  using enum measure::BreachKind;
  const std::string amount = format_rounded(breach.worst, 3);
  if (breach.kind == kMimic) {
    const ModelDof& dof = model.dofs[breach.subject];
    return fmt::format("the joint `{}` got {} {} away from what it mimics",
                       model.dof_name(breach.subject), amount, dof.is_angular ? "rad" : "m");
  }
  if (breach.kind == kTransmission) {
    const ModelTransmission& transmission = model.transmissions.at(breach.subject);
    return fmt::format("the {} `{}` got {} past its `limits`",
                       transmission.use == ModelTransmission::Use::kTendon ? "tendon" : "joint",
                       transmission.name, amount);
  }
  if (breach.kind != kLoopGap)
    return fmt::format("the joint of `{}` {} {} {}", model.body_name(breach.subject),
                       breach.kind == kJointGap ? "came apart by" : "bent by", amount,
                       breach.kind == kJointGap ? "m" : "rad");
  return fmt::format("the loop `{}` came open by {} m", model.labels.loops.at(breach.subject),
                     amount);
}

}  // namespace

Observer::Observer(MetricsFactory& factory, const Measurement& measurement,
                   const MetricsRequest& request)
    : measurement_(&measurement),
      arena_(&factory.arena()),
      metrics_(factory.make_state(measurement, request)),
      records_(request.records) {}

void Observer::observe(const Frame& frame) {
  if (full_capacity_.empty()) full_capacity_ = frame.full_capacity;
  measure::observe(metrics_, frame.view());
}

void Observer::steer(const Control& control, std::span<const DofControl> requested,
                     const Frame* frame) {
  const measure::MetricsConfig& config = *metrics_.config;
  const bool is_first = !std::exchange(metrics_.status->is_steered, true);
  if (frame != nullptr) {
    if (is_first) metrics_.search->steered_step = frame->step;
    measure::add_steered_supply(metrics_, frame->view());
  }
  for (std::size_t index = 0; index < control.dofs.size(); ++index) {
    measure::SteeredDof& steered = metrics_.steered_dofs[index];
    const measure::Dof& dof = config.model.dofs[index];
    if (frame != nullptr) {
      const double before = is_first ? measure::controls_at(config, frame->step).dofs[index].target
                                     : steered.control.target;
      metrics_.energies[dof.body].supplied += kernels::formulas::retargeting_work(
          measure::drive_of(config, dof), before - steered.position,
          control.dofs[index].target - steered.position);
    }
    steered.control = control.dofs[index];
    steered.requested_target = requested[index].target;
  }
  for (const BodyWrench& wrench : control.wrenches) {
    metrics_.steered_wrenches[wrench.body] = wrench;
    const bool pushes = wrench.force != Vector{} || wrench.torque != Vector{};
    if (pushes && frame != nullptr && !config.clock.samples.is_every_step())
      metrics_.energies[measure::island_of(metrics_, wrench.body)].is_pushed = true;
  }
}

void Observer::restart(const Frame& start) {
  const auto clear = [](auto list) {
    std::ranges::fill(list, std::ranges::range_value_t<decltype(list)>{});
  };
  clear(metrics_.energies);
  clear(metrics_.entries);
  *metrics_.search = {};
  metrics_.search->step_before = start.step;
  measure::WorldStatus& status = *metrics_.status;
  const bool is_steered = status.is_steered;
  status = {};
  status.is_steered = is_steered;
  status.frames = measurement_->clock.frames.tick_at(start.step);
  status.next_step = status.next_sample_step = start.step;
  observe(start);
}

std::string Observer::describe(const measure::Fault& fault) const {
  using enum measure::FaultKind;
  const Model& model = measurement_->model();
  switch (fault.kind) {
    case kOverflow:
      if (measurement_->solver().is_built_in())
        return "rows were dropped" + rows_wanted(*measurement_, status().watermarks);
      return full_capacity_.empty() ? "rows were dropped"
                                    : "rows or contacts were dropped; raise " + full_capacity_;
    case kBlowUp:
      return "the state blew up to non-finite or vast numbers";
    case kClothSpeed:
      return fmt::format("the cloth reached {} m/s, over `runaway_speed`",
                         format_rounded(fault.amount));
    case kClothEnergy:
      return fmt::format("the cloth had gained {} J/kg, over `runaway_energy`",
                         format_rounded(fault.amount, 3));
    case kClothFall:
      return "the cloth fell through the ground";
    case kBodySpeed:
      return fmt::format("runaway `{}` reached {} m/s, over `runaway_speed`",
                         model.body_name(fault.first), format_rounded(fault.amount));
    case kBodyEnergy:
      return fmt::format("the bodies had gained {} J beyond `runaway_energy`, `{}` the most",
                         format_rounded(fault.amount, 3), model.body_name(fault.first));
    case kFallThrough:
      return fmt::format("{} fell through {}", name_of_owner(model, fault.first),
                         name_of_owner(model, fault.second));
    case kNone:
      break;
  }
  return "";
}

std::string Observer::describe(const measure::Breach& breach) const {
  using enum measure::BreachKind;
  if (breach.kind >= kMimic)
    return describe_coupling(measurement_->model(), breach) +
           "; shorten the step or add iterations, or accept it with `--allow broken-coupling`";
  const ModelDof& dof = measurement_->model().dofs[breach.subject];
  const std::string travel = dof.is_angular ? "rad" : "m";
  const auto words = [&](const std::string& unit, const char* key, double limit, const char* code,
                         bool is_enforced) {
    return fmt::format(
        "the joint `{}` reached {} {}, past its `{}` of {}; {}, or accept it with `--allow {}`",
        measurement_->model().dof_name(breach.subject), format_rounded(breach.worst, 3), unit, key,
        format_rounded(limit, 3),
        is_enforced && measurement_->solver().has_soft_joints
            ? "MuJoCo's limits are soft, so start inside them and load them less"
        : is_enforced ? "shorten the step or add iterations"
                      : fmt::format("`{}` cannot enforce that, so ask less of the joint",
                                    measurement_->solver().name),
        code);
  };
  if (breach.kind == kVelocity)
    return words(travel + "/s", "velocity_limit", dof.velocity_limit, "velocity-limit-exceeded",
                 measurement_->solver().has(Feature::kVelocityLimit));
  if (breach.kind == kEffort)
    return words(dof.is_angular ? "N·m" : "N", "effort_limit", dof.effort_limit,
                 "effort-limit-exceeded", false);
  return words(travel, "limits", breach.worst < dof.lower ? dof.lower : dof.upper, "limit-exceeded",
               true);
}

Diagnosis Observer::diagnosis() const {
  const measure::Fault& fault = status().fault;
  if (fault.kind == measure::FaultKind::kNone && status().breach.kind != measure::BreachKind::kNone)
    return {Status::kInvalid, describe(status().breach)};
  if (fault.kind == measure::FaultKind::kNone) return {};
  return {fault.kind == measure::FaultKind::kOverflow ? Status::kOverflow : Status::kDiverged,
          fmt::format("at {} s {}", format_rounded(status().fault_time, 3), describe(fault))};
}

WorldOutcome Observer::outcome() const {
  const List<const measure::Extremes> figures = arena_->on_host(metrics_.figures);
  const Watermarks& marks = status().watermarks;
  const bool are_whole = !measurement_->solver().is_built_in() ||
                         measurement_->solver().is_mujoco || has_overflowed(marks) ||
                         measurement_->world->outputs.row_counts;
  return {diagnosis(),
          status().has_started ? std::vector(figures.begin(), figures.end())
                               : std::vector(figures.size(), measure::Extremes{kMissing, kMissing}),
          are_whole ? marks : Watermarks{},
          {marks[kRowsRequested], marks[kJointRowsRequested]}};
}

std::optional<Recording> Observer::recording() const {
  const auto frames = static_cast<std::size_t>(status().frames);
  if (!records_ || frames == 0) return std::nullopt;
  const auto frames_of = [&](auto list, std::size_t first, std::size_t count) {
    const std::size_t width =
        list.size() / static_cast<std::size_t>(measurement_->clock.frames.ticks);
    const auto rows = arena_->on_host(list).slice(first * width, count * width);
    return std::vector(rows.begin(), rows.end());
  };
  const measure::RecordingBuffers& buffers = metrics_.buffers;
  Recording recording = {frames_of(buffers.poses, 0, frames), {}};
  recording.particles = frames_of(buffers.particles, 0, frames);
  recording.dofs = frames_of(buffers.dofs, 0, frames);
  recording.efforts = frames_of(buffers.efforts, 0, frames);
  recording.body_contacts = frames_of(buffers.body_contacts, 0, frames);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    recording.samples.push_back(frames_of(buffers.samples, frame, 1));
    if (!buffers.awake.empty()) recording.awake.push_back(frames_of(buffers.awake, frame, 1));
  }
  return recording;
}

}  // namespace steel_sweep
