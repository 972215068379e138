// What is kept of one world from frame to frame. All of it starts as zeros.
#pragma once

#include "kernels/measure/brief.h"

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
  double amount = 0;                  // m/s, J or J/kg
  std::size_t first = 0, second = 0;  // A body; or a shape, and the one that it entered.
};

// What the host asks about.
struct Standing {
  int frames;                // Observed so far.
  bool has_failed_for_good;  // No later frame could make it pass.
  Fault fault;               // The first, since later ones follow from it.
  double fault_time;         // s
  Watermarks watermarks;
};

struct Reduction {
  double value;
  long long count;
  bool has_begun;
  double start_time, stepped_start_time;  // s, of the window's first frame, and of its step
};

// Follows one body through its impacts.
struct Flight {
  double vertical_speed;  // m/s
  double apex;
  long long impacts;
  bool falling, has_risen, past_apex;
};

struct Account {
  double start_energy;  // J
  double top_speed;     // m/s, so far
  double throw_speed;   // m/s, that the start's overlaps explain
};

struct Balance {
  double time_before;         // s, of the previous frame
  double explained;           // J, that the start may add to the scene as a whole
  double supplied;            // J, by the joints
  double top_kinetic;         // J, so far
  double cloth_start_energy;  // J/kg
  bool is_pushed;             // A moving kinematic body has come within reach of another.
};

struct Placement {
  Transform pose;
  Vector velocity;  // m/s, of the shape's body
};

struct Mover {
  double place;  // m, along the direction of sorting
  std::size_t shape;
};

// The lists of the library's Recording; empty if the world is not recorded.
struct Tape {
  List<float> poses;
  List<double> samples;
  List<int> awake;
  List<float> particles;
};

constexpr std::size_t kPoseWidth = 7;

struct Watch {
  const Brief* brief;
  List<const float> reference;  // The poses of the run that a `deviation` names, or empty.
  bool stops_early;             // Once it has failed for good.

  Standing* standing;
  List<double> figures;  // For each gauge, in its unit, or kMissing.
  Tape tape;

  // A row for the start, and then one for the first frame of each gauge's window.
  List<BodyState> earlier_states;
  List<AxisState> earlier_axes;
  List<Particle> start_particles;

  List<double> samples;
  List<Reduction> reductions;
  List<Flight> flights;
  List<double> stack;

  Balance* balance;
  List<Account> accounts;
  List<AxisState> axes_before;
  List<Placement> placements;  // A row for the even frames, and one for the odd.
  List<Mover> movers;          // The moving shapes that collide.
};

struct Posture {
  List<const BodyState> states;
  List<const AxisState> axes;
};

constexpr std::size_t kStartRow = 0;
SHARED std::size_t row_of_window(std::size_t gauge) { return 1 + gauge; }

SHARED Posture recall(const Watch& watch, std::size_t row) {
  const Model& model = watch.brief->model;
  return {watch.earlier_states.row(row, model.bodies.size()),
          watch.earlier_axes.row(row, model.axes.size())};
}

template <class Item>
SHARED void copy_list(List<const Item> source, List<Item> target) {
  for (std::size_t index = 0; index < target.size(); ++index) target[index] = source[index];
}

SHARED void remember(const Watch& watch, std::size_t row, const FrameView& frame) {
  copy_list(frame.states, watch.earlier_states.row(row, frame.states.size()));
  copy_list(frame.axes, watch.earlier_axes.row(row, frame.axes.size()));
}

SHARED bool is_at_start(const Watch& watch) { return watch.standing->frames == 0; }

SHARED bool wants_frames(const Watch& watch) {
  return watch.standing->frames < watch.brief->clock.frames &&
         !(watch.stops_early && watch.standing->has_failed_for_good);
}

}  // namespace steel_sweep::measure
