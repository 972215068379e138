// The one header through which the library sees the kernels.
//
// A pack is up to `lanes` worlds that step together. They share a Program; every other number may
// differ by lane. Records named `...Of<T>` hold nothing but T, so the same record is one world's
// numbers with T = float and a whole pack's with T = a SIMD vector: word k of lane l lies at float
// index k * lanes + l.
//
// Only plain data belongs here. A function, even a default member initialiser, would be compiled
// once per instruction set, and the linker could hand the AVX2 copy to a processor without AVX2.
#pragma once

#include <cstddef>
#include <cstdint>

namespace steel_sweep::kernels {

constexpr int kStaticBody = -1;
constexpr int kMaxShapes = 65535;  // A pair's sort key holds four 16-bit indices.

template <class T>
struct VectorOf {
  T x, y, z;
};

template <class T>
struct QuaternionOf {
  T x, y, z, w;
};

template <class T>
struct MatrixOf {
  VectorOf<T> column[3];
};

// The values are Newton's GeoType. They order the two shapes of a pair and appear in replays.
enum class ShapeType : int { kPlane = 1, kSphere = 3, kBox = 7 };

enum class Combine : int { kAverage, kMin, kMultiply, kMax };
enum class ContactOrder : int { kInterleaved, kByPair, kShuffled };

struct ShapeLink {
  ShapeType type;
  int body;
  int collides;
};

// The choices that steer control flow, and so must be the same in every lane.
struct Schedule {
  float dt;  // s
  int collide_every;
  int iterations;
  int velocity_iterations;
  int friction_iterations;  // Trailing position sweeps that solve friction; -1 means all.
  ContactOrder contact_order;
  std::uint64_t shuffle_seed;
  Combine friction_combine;
  Combine restitution_combine;
  bool patch_friction;
  bool momentum;
  bool warm_start;
  bool shared_anchor;
  bool friction_shared_anchor;
};

struct Program {
  Schedule schedule;
  int body_count;
  int shape_count;
  const ShapeLink* shapes;
};

// A limit that is switched off is infinite.
template <class T>
struct ParametersOf {
  VectorOf<T> gravity;  // m/s²
  T baumgarte;
  T cfm;  // 1/kg
  T relaxation;
  T regularization;
  T speculative_scale;
  T gap_gate;  // m
  T friction_anchor_beta;
  T friction_gap_max;  // m
  T friction_scale;
  T restitution_threshold;  // m/s
  T warm_start_decay;
  T row_capacity;
};

template <class T>
struct BodyOf {
  T inverse_mass;                // 1/kg
  MatrixOf<T> inertia;           // kg·m², about the centre of mass in body axes
  MatrixOf<T> inverse_inertia;   //
  T anisotropic;                 // 1 if the inertia differs between axes, else 0
  T radius;                      // m, bounds every shape from the centre of mass
  T linear_damping;              // 1/s
  T angular_damping;             // 1/s
  T max_depenetration_velocity;  // m/s
};

template <class T>
struct ShapeOf {
  VectorOf<T> position;  // m, from the body's centre of mass, or in the world if static
  QuaternionOf<T> orientation;
  VectorOf<T> size;  // m: a box's half extents, or a sphere's radius in x
  T radius;          // m, of the bounding sphere
  T mu;
  T restitution;
  T gap;     // m
  T margin;  // m
};

template <class T>
struct BodyStateOf {
  VectorOf<T> position;  // m, of the centre of mass
  QuaternionOf<T> orientation;
  VectorOf<T> velocity;          // m/s
  VectorOf<T> angular_velocity;  // rad/s, world axes
};

// Counts are floats so that they live in lanes; they are exact up to 2^24.
template <class T>
struct TallyOf {
  T running;  // 1, or 0 for an unused lane and for a world frozen at its last finite state
  T rows_kept_high_water;
  T rows_requested_high_water;
  T rows_over_capacity_high_water;
  T rows_dropped_high_water;
  T overflow_steps;
  T contact_high_water;
};

struct ShapePair {
  int a, b;
};

// What passed between two shapes in the latest step.
template <class T>
struct TouchOf {
  T present;            // 1 if this lane had a contact between them
  T separation;         // m, the least over their contacts, at the end of the step
  VectorOf<T> impulse;  // N·s, on shape b
};

struct PackHeader {
  int step;          // Steps taken so far.
  int pairs_needed;  // Above Layout::pair_capacity if `advance` stopped for want of room.
  int touch_count;
  int anchor_count;
  int warm_count;
  int held_count;
};

// The arrays that last from step to step. The library fills those up to kStates and reads those
// up to kTouches; the rest are the solver's own and start as zeros.
enum StateArray : int {
  kHeader,
  kParameters,
  kTally,
  kBodies,
  kShapes,
  kStates,
  kTouchPairs,
  kTouches,
  kMotions,
  kAnchorHistory,
  kWarmContacts,
  kHeldContacts,
  kStateArrayCount
};

constexpr int kMaxScratchArrays = 24;

struct Segment {
  std::size_t offset, bytes;
};

constexpr std::size_t kAlignment = 64;

// Scratch carries nothing from one step to the next, so packs on one thread share it.
struct Layout {
  int pair_capacity;
  std::size_t state_bytes;
  std::size_t scratch_bytes;
  Segment state[kStateArrayCount];
  Segment scratch[kMaxScratchArrays];
};

struct PackMemory {
  std::byte* state;
  std::byte* scratch;
};

struct Backend {
  const char* name;
  int lanes;
  Layout (*plan_memory)(const Program& program, int pair_capacity);

  // Steps until PackHeader::step reaches `last_step`; with 0, only reports the start's contacts.
  // A step allocates nothing. If one finds more shape pairs than fit, it changes nothing but
  // PackHeader::pairs_needed and returns; the caller moves the pack to a larger layout and calls
  // again. So no world ever loses a contact to its neighbours' needs.
  void (*advance)(const Program& program, const Layout& layout, PackMemory memory, int last_step);
};

// Each is backends/cpu.cpp, compiled for that width. The last exists on x86-64 only.
extern const Backend kScalarBackend;
extern const Backend kFourLaneBackend;
extern const Backend kEightLaneBackend;

}  // namespace steel_sweep::kernels
