// A solver's options as typed values. steel_options.cpp gives their ranges and their help.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/interface.h"
#include "kernels/precise/bodies.h"

namespace steel_sweep {

// The members of each enum are in the order of that option's choices.
using kernels::Combine;
using kernels::ContactOrder;
enum class DriveMode { kAugmented, kRows };
enum class VelocityDriveMode { kFreeze, kActive };
enum class RowSchedule { kInterleaved, kContactThenInternal, kPhased };
enum class SolveMode { kSerial, kColored };
enum class ContactResponse { kImmediate, kPropagation };
enum class FrictionMode { kFixedNormal, kCoulombNewton, kBisection, kBisectionDesaxce };

// The options of `steel`, with Steel's names and defaults. They steer the stages that all built-in
// solvers share, so another solver's option of the same name lands here too. `none` is kInfinity.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): members follow the order of the manual.
// In the order of Combine.
inline Names combine_modes() { return {"average", "min", "multiply", "max", "geometric"}; }

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a run has one, in order of topic.
struct StageOptions {
  int iterations = 12;
  double relaxation = 1;
  double cfm = 1e-6;
  double baumgarte = 0.2;
  int velocity_iterations = 0;
  bool nesterov_momentum = false;
  bool contact_warmstart = false;
  double contact_warmstart_decay = 1;
  ContactOrder contact_order = ContactOrder::kInterleaved;
  int free_body_constraint_max = 512;
  bool row_watermark = false;

  double contact_regularization = 0;
  double contact_speculative_scale = 1;
  double contact_gap_gate = kInfinity;
  bool contact_shared_anchor = false;
  bool enable_restitution = true;
  double restitution_velocity_threshold = 0.5;
  Combine restitution_combine = Combine::kAverage;
  double friction_anchor_beta = 0.2;
  int contact_friction_position_iterations = -1;
  double contact_friction_gap_max = kInfinity;
  double contact_friction_scale = 1;
  bool contact_friction_shared_anchor = false;
  Combine friction_combine = Combine::kAverage;

  DriveMode drive_mode = DriveMode::kAugmented;
  VelocityDriveMode velocity_drive_mode = VelocityDriveMode::kFreeze;
  bool enable_joint_limits = false;
  double joint_limit_activation_gap = kInfinity;
  bool enable_joint_velocity_limits = false;
  double velocity_limit_activation_fraction = 0;
  bool fuse_joint_velocity_limits = true;
  bool enable_joint_friction = false;
  bool enable_bilateral_preelimination = false;
  bool bilateral_preelimination_include_mimics = true;
  RowSchedule row_schedule = RowSchedule::kInterleaved;
  int articulation_constraint_max = 0;  // 0 derives it from the model; see articulation_capacity.

  SolveMode solve_mode = SolveMode::kSerial;
  ContactResponse articulated_contact_response = ContactResponse::kImmediate;
  FrictionMode friction_mode = FrictionMode::kFixedNormal;
  bool contact_compliance = false;
  double free_rigid_torsional_friction = kInfinity;
  double free_rigid_rolling_friction = kInfinity;
  bool enable_sleeping = false;
  double sleep_linear_threshold = 0.05;
  double sleep_angular_threshold = 0.15;
  double sleep_quiet_time = 0.5;
  bool sleep_skip_constraints = true;
  int update_mass_matrix_interval = 1;
};

constexpr int kMaxRows = 1 << 24;  // The kernels count rows in floats.

// Start from default_options(solver), since the solvers' defaults differ.
struct SolverOptions : StageOptions {
  double dt = 1.0 / 240;  // s
  int collide_every = 1;
  double angular_damping = 0;  // 1/s, for a solver that has one value for all bodies
  std::uint64_t seed = 0;      // Of a shuffled contact order.
  // Whether each row capacity doubles when it is too small, rather than dropping rows.
  bool grows_free_body_rows = false, grows_articulation_rows = false;
  // The solver's own options, in the order of its SolverInfo. A switch is 1 or 0.
  std::array<double, kernels::kMaxOwnOptions> own = {};
};

}  // namespace steel_sweep
