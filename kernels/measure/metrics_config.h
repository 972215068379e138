// What measuring needs to know of a run. It is plain data, so that a GPU can measure its own
// worlds.
#pragma once

#include <optional>

#include "kernels/precise/clock.h"
#include "kernels/precise/controls.h"
#include "kernels/precise/formula.h"
#include "kernels/precise/frame.h"
#include "kernels/precise/solid.h"

namespace steel_sweep::measure {

struct Shape : Solid {
  Transform pose;  // On its body, or in the world.
  kernels::ShapeInfo info;
  int owner;         // An index into the scene's bodies, or kNoBody for the ground.
  double thickness;  // m, from the centre to the nearest surface
  Vector core;       // m, the half extents of a box about the centre that lies well inside it
  Vector centre;     // m. It is the origin, but for a mesh's, which is in its material.
};

struct Dof : ModelDof {
  bool has_target_velocity;
};

struct BodyPair {
  int first, second;
};

struct Model {
  Vector gravity;  // m/s²
  List<const ModelBody> bodies;
  List<const Shape> shapes;
  List<const Dof> dofs;
  List<const ModelMimic> mimics;
  List<const ModelLoop> loops;
  List<const kernels::ExcludedPair> exclusions;
  List<const kernels::ListedPair> listed_pairs;
  List<const BodyPair>
      tied_bodies;  // A transmission joins each pair, or books its work to one of them.
  bool has_articulations;
  double contact_range;  // m. Shapes that are farther apart never push each other.
  double cloth_floor;    // m. A particle below it has fallen through the ground.
};

using kernels::Quantity;
using kernels::Reduce;

// The first and last steps that a metric samples. In an empty window, first_step > last_step.
struct Window {
  int first_step, last_step;

  SHARED bool holds(int step) const { return step >= first_step && step <= last_step; }
};

// Which of a metric's bodies, joints or loops count.
enum class Across : int { kEach, kMax, kMin };

// The keys of a metric that are used as they were read.
struct Rule {
  double scale = 1;  // From SI to its unit.
  Reduce reduce = Reduce::kFinal;
  Across across = Across::kEach;
  std::optional<double> target, band;  // m or rad
  std::optional<double> rest_z;        // m
  long long impact = 1;
  std::optional<Watermark> watermark;
  Vector up = {0, 0, 1};  // Unit, in the body's frame.
};

// An expression's variables are numbered: these first, and then the samples of the metrics.
constexpr std::array<const char*, 17> kBodyVariables = {"x",  "y",  "z",  "x0", "y0", "z0",
                                                        "vx", "vy", "vz", "wx", "wy", "wz",
                                                        "qx", "qy", "qz", "qw", "t"};
constexpr int kBodyVariableCount = kBodyVariables.size();

// One metric.
struct LoggedPosition {
  double time, position;
};

struct MetricSpec : Rule {
  Quantity quantity;
  Window window;
  bool is_rate;                      // A rate has no sample at the start of its window.
  bool is_share;                     // The value is a fraction of the joint's move.
  int relative_to;                   // A body, or kNoBody for the world.
  List<const std::size_t> subjects;  // Bodies, dofs or loops.
  List<const int> against;           // Values of Shape::owner; empty means any.
  List<const double> goals;          // Each subject's goal in the window's last step.
  List<const formula::Instruction> expression;
  std::size_t first_reduction;               // An index into MetricsState::reductions.
  std::size_t start_row;                     // The window's start, in MetricsState::earlier_states.
  std::optional<std::size_t> first_tracker;  // Set if the monitor reduces the metric.
  std::size_t first_largest, largest_count;  // Of each subject, in MetricsState::largest.
  bool tracks_every_dof;                     // Trackers cover all dofs, not just the subjects.
  List<const LoggedPosition> logged;         // Of each subject in turn.
  List<const std::size_t> logged_ends;       // Where each subject's end.
};

// Which of the joints' declared limits and couplings a run is invalid for breaking.
struct JudgedLimits {
  bool position, velocity, effort;
  bool couplings;         // Mimics, loops, and joints in maximal coordinates.
  bool joints_can_break;  // The solver works in maximal coordinates.
};

// A gap or bend of one loop or body that has a user's `max`, which replaces the built-in tolerance.
struct Waiver {
  Quantity quantity;
  std::size_t subject;
};

struct MetricLimit {
  std::optional<std::size_t> spec;  // None if the run lacks the limit's metric.
  std::optional<double> min, max;
};

struct MetricsConfig {
  Model model;
  Clock clock;
  ControlTableView controls;
  List<const MetricSpec> specs;
  List<const MetricLimit> limits;
  double speed_limit;                // m/s
  double cloth_energy_limit;         // J/kg
  List<const double> energy_limits;  // J/kg, of each body
  double fall_through_depth;         // m
  double recovery_time;              // s, for which a centre may be deeper than that
  bool has_explicit_drives;
  bool limits_effort;
  bool counts_rows;
  JudgedLimits judged_limits;
  List<const Waiver> waivers;
  bool samples_untracked;                  // Some metric needs every sample, and has no tracker.
  std::optional<Cadence> reference_poses;  // The cadence of MetricsState::reference.
};

}  // namespace steel_sweep::measure
