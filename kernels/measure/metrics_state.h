// What is kept of one world from sample to sample. All of it starts as zeros.
#pragma once

#include "kernels/math/ordering.h"
#include "kernels/measure/metrics_config.h"

namespace steel_sweep::measure {

enum class FaultKind : int {
  kNone,
  kOverflow,
  kBlowUp,
  kClothSpeed,
  kClothEnergy,
  kClothFall,
  kBodySpeed,
  kBodyEnergy,
  kFallThrough
};

struct Fault {
  FaultKind kind = FaultKind::kNone;
  double amount = 0;                  // m/s, J, J/kg, or the s since a shape went in
  std::size_t first = 0, second = 0;  // A body; or a shape, and the one that it entered.
};

enum class BreachKind : int {
  kNone,
  kPosition,
  kVelocity,
  kEffort,
  kMimic,
  kJointGap,
  kJointBend,
  kLoopGap,
  kTransmission
};

// A joint's declared limit, or a coupling, that did not hold.
struct Breach {
  BreachKind kind;
  std::size_t subject;  // A dof, a body (for a joint's gap or bend), a loop or a transmission.
  double worst;         // The position, speed, force or error.
};

// The progress and verdict of one world. The host fetches this from a GPU.
struct WorldStatus {
  bool has_started;
  bool has_ended;
  bool is_steered;  // Its controls come from the caller, and not from MetricsConfig::controls.
  bool has_failed_for_good;  // No later sample could make it pass.
  int frames;                // Replay frames so far.
  int next_step;             // The next step to observe, whatever the monitor says.
  int next_sample_step;      // The next step at which the metrics must be sampled.
  Fault fault;               // The first fault, since later ones follow from it.
  double fault_time;         // s
  Breach breach;             // The first breach.
  Watermarks watermarks;
};

// The running value of one metric for one body, dof or loop.
struct Reduction {
  double value;
  long long count;
  kernels::BounceOf<double> bounce;
  // For a quantity that builds up from sample to sample, its value at the latest one.
  double running = 0;
  double previous_speed = 0;  // Of sliding, at `running_step`.
  int running_step = 0;
};

// A dof of a world whose controls come from the caller.
struct SteeredDof {
  DofControl control;       // What holds at present.
  double requested_target;  // Before the joint's `delay`.
  double position;          // At FaultSearch::steered_step.
};

// The least and greatest value among a metric's subjects, each reduced separately.
struct Extremes {
  double least, greatest;
};

// One body's energy. Bodies that may have touched form an island, whose root has its totals.
struct BodyEnergy {
  double start_energy;     // J
  double top_speed;        // m/s, so far
  double throw_speed;      // m/s, the speed that overlaps at the start can explain
  double supplied;         // J, added by initial penetration and by joints with no tracker
  std::size_t island;      // A body nearer to the root, or else itself.
  double top_kinetic;      // J, so far
  double gained, kinetic;  // J, now
  double push_speed;       // m/s, of the fastest kinematic body that may be touching it now
  bool is_pushed;          // Its energy has no bound; see add_pushed_supply.
};

struct FaultSearch {
  int step_before;            // The step of the previous search.
  int steered_step;           // The step up to which the work of the caller's controls is counted.
  double top_speed_before;    // m/s, of the fastest body at that step
  double cloth_start_energy;  // J/kg
  std::size_t island_count;
  std::size_t entry_count;  // How many of MetricsState::entries have `is_inside` set.
};

struct Placement {
  Transform pose;
  Vector velocity;  // m/s, of the shape's body
};

// A shape or a body, in a list that is sorted along a line.
struct Sorted {
  double place;  // m
  std::size_t index;
};

// Where a point of a shape went into another shape, in the other shape's frame.
struct PenetrationPoint {
  bool is_inside;
  std::size_t other;
  Vector probe;          // The point, in its own shape's frame.
  Vector point, normal;  // The normal points out.
  double deepest;        // m, so far
  Vector world_normal;   // The normal in world axes, at the time of entry.
  double time;           // s
};

// All that touches one body in one frame.
struct BodyContact {
  Vector force;          // N, the sum of the forces on the body
  Vector point;          // m, the mean of the deepest points, weighted by their forces
  double sliding_speed;  // m/s, the greatest; negative if the body touches nothing
};

// The lists of lib/'s Recording; empty if the world is not recorded.
struct RecordingBuffers {
  List<float> poses;
  List<double> samples;
  List<int> awake;
  List<float> particles;
  List<DofState> dofs;
  List<double> efforts;
  List<BodyContact> body_contacts;
};

constexpr std::size_t kPoseWidth = 7;

struct MetricsState {
  const MetricsConfig* config;
  List<const float> reference;  // The poses of the run that a `deviation` names, or empty.
  bool stops_early;             // Stop once WorldStatus::has_failed_for_good is set.
  bool samples_each_frame;      // Sample even if the final values do not need it.

  WorldStatus* status;
  List<Extremes> figures;  // For each metric, in its unit, or kMissing.
  RecordingBuffers buffers;

  // Tables of saved frames. They hold the start, the frame of the last search for faults, and then
  // the frame at each MetricSpec::start_row.
  List<BodyState> earlier_states;
  List<DofState> earlier_dofs;
  List<Particle> start_particles;

  List<double> samples;
  List<Reduction> reductions;
  List<float> largest;  // Min-heaps of the largest samples so far, for percentiles.
  List<double> stack;

  // These are empty unless the world may be steered, which needs them to be on the host.
  List<SteeredDof> steered_dofs;
  List<BodyWrench> steered_wrenches;  // One for each body.

  FaultSearch* search;
  List<BodyEnergy> energies;
  List<kernels::DofPeaksOf<double>> peaks;
  List<Sorted> sorted_bodies;      // The bodies that can be pushed.
  List<Placement> placements;      // Two for each shape: before, and now.
  List<Sorted> sorted_shapes;      // The shapes whose centres are followed.
  List<PenetrationPoint> entries;  // Two for each shape: of its centre, and of another point.
};

struct Posture {
  List<const BodyState> states;
  List<const DofState> dofs;
};

constexpr std::size_t kStartRow = 0;
constexpr std::size_t kPreviousRow = 1;
constexpr std::size_t kFixedRows = 2;

SHARED Posture recall(const MetricsState& metrics, std::size_t row) {
  const Model& model = metrics.config->model;
  return {metrics.earlier_states.row(row, model.bodies.size()),
          metrics.earlier_dofs.row(row, model.dofs.size())};
}

template <class Item>
SHARED void copy_list(List<const Item> source, List<Item> target) {
  for (std::size_t index = 0; index < target.size(); ++index) target[index] = source[index];
}

SHARED void remember(const MetricsState& metrics, std::size_t row, const FrameView& frame) {
  copy_list(frame.states, metrics.earlier_states.row(row, frame.states.size()));
  copy_list(frame.dofs, metrics.earlier_dofs.row(row, frame.dofs.size()));
}

SHARED bool is_at_start(const MetricsState& metrics) { return !metrics.status->has_started; }

SHARED bool wants_frames(const MetricsState& metrics) {
  return !metrics.status->has_ended &&
         !(metrics.stops_early && metrics.status->has_failed_for_good);
}

// Whether a monitor tracks every step, and shows the judge each one that may be a fault.
SHARED bool monitors_every_step(const MetricsState& metrics, const FrameView& frame) {
  return frame.is_monitored() && metrics.config->clock.samples.is_every_step();
}

// Projects a point onto a skew line, so that no tower, row or wall projects to one point.
SHARED double sorting_place(const Vector& point) { return dot(point, {0.36, 0.48, 0.8}); }

SHARED void sort_by_place(List<Sorted> items) {
  kernels::shell_sort(items.data(), static_cast<int>(items.size()),
                      [](const Sorted& a, const Sorted& b) {
                        return a.place > b.place || (a.place == b.place && a.index > b.index);
                      });
}

}  // namespace steel_sweep::measure
