// The one header through which lib/ sees the kernels.
//
// A pack is up to `lanes` worlds that step together. They share a KernelArgs; every other number
// may differ by lane. Records named `...Of<T>` hold nothing but T, so the same record is one
// world's numbers with T = float and a whole pack's with T = a SIMD vector: word k of lane l lies
// at float index k * lanes + l.
//
// Only plain data belongs here. A function, even a default member initialiser, would be compiled
// once per instruction set, and the linker could hand the AVX2 copy to a processor without AVX2.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/fields.h"
#include "kernels/monitor/interface.h"
#include "kernels/shape_data.h"
#include "kernels/solver_info.h"
#include "kernels/transmission_data.h"

namespace steel_sweep::kernels {

constexpr int kStaticBody = -1;
constexpr int kNoArticulation = -1;
constexpr int kNoDof = -1;
constexpr int kMaxEliminatedRows = 8;  // Per articulation, as in Steel.
constexpr int kMaxLanes = 16;
constexpr int kCensusSteps = 32;
constexpr int kMaxShapes = 65535;  // A pair's sort key holds four 16-bit indices.

enum class Combine : int { kAverage, kMin, kMultiply, kMax, kGeometric };
enum class ContactOrder : int { kInterleaved, kByPair, kShuffled };

struct ShapeInfo {
  ShapeType type;
  int body;
  // Group 0 collides with nothing. A positive group collides with itself and every negative group.
  // A negative group collides with every nonzero group but itself.
  int group;
  // Shapes of one rigid part never collide. The part of an immovable shape is kStaticBody.
  int part;
  // Shapes a and b collide only if (a.contype & b.conaffinity) or (b.contype & a.conaffinity).
  int contype, conaffinity;
  int mesh;            // In Topology::meshes, or kNoMesh.
  int is_in_compound;  // 1 or 0; see kCompoundShapes.
};

// What determines a body's pose. Every role from kFloatingRoot on is a link of an articulation.
enum class Role : int { kFree, kKinematic, kFloatingRoot, kJointed, kBall };

// A joint is a range of dofs: none if it is fixed, three for a ball, and for a floating root three
// translations and then three rotations. An articulation's dofs are contiguous, parents first.
struct BodyInfo {
  Role role;
  int articulation, parent;
  int first_dof, dof_count;
  int last_dof;  // The nearest dof that moves the body: its joint's last, or an ancestor's.
  int base;      // The kinematic body that this one is or hangs from, or kStaticBody.
};

struct DofInfo {
  int articulation, parent;
  int is_angular;  // 1, or 0 for a slide
  int is_scalar;   // 1 if the dof has a position coordinate, unlike a ball's or a root's
};

// Links that share a mass matrix. An articulation may have several roots.
struct ArticulationInfo {
  int first_link, link_count;  // In Topology::articulation_links.
  int first_dof, dof_count;
  int first_entry;  // Where its square mass matrix starts in World::matrices.
  int first_mimic, mimic_count;
  int first_loop, loop_count;
  int first_row, row_count, eliminated_count;  // Bilateral rows: mimics, then loops.
  int first_transmission, transmission_count;
  int first_actuator, actuator_count;
};

struct MimicInfo {
  int follower, leader;  // Dof indices.
};

struct LoopInfo {
  int parent, child;
  int row_count;  // 3 for a ball, 5 for a hinge, 6 for a weld
};

struct ExcludedPair {
  int low, high;
};

// Two shapes whose contact follows its own rules, whatever their filters and materials say.
struct ListedPair {
  int low, high;
  int collides;  // 1 or 0
};

// How the bodies are joined. The per-body arrays exist even if there are no joints.
struct Topology {
  int articulation_count, dof_count, mimic_count, loop_count, exclusion_count;
  int transmission_count, element_count, actuator_count, listed_pair_count;
  bool has_kinematic_parent;
  bool has_compounds, has_triangles;
  bool takes_wrenches;  // The controls include a force and a torque on each body.
  int bilateral_count, matrix_entries;
  int widest_articulation;  // The most dofs in any articulation.
  int free_body_count;
  const BodyInfo* body_infos;
  const DofInfo* dof_infos;
  const ArticulationInfo* articulations;
  const int* articulation_links;
  const MimicInfo* mimic_infos;
  const LoopInfo* loop_infos;
  const ExcludedPair* exclusions;  // Sorted. Bodies that do not collide.
  const MeshHeader* const* meshes;
  const ListedPair* listed_pairs;  // Sorted.
  const TransmissionInfo* transmission_infos;
  const ElementInfo* element_infos;
  const int* actuator_transmissions;
};

struct JointOptions {
  bool drive_rows;
  bool drives_in_velocity_iterations;
  bool limits;
  bool velocity_limits;
  bool fused_velocity_limits;
  bool friction;
  bool contacts_first;      // All contact iterations come before the joint iterations.
  bool folds_stiff_drives;  // See fold_stiff_drive.
  bool eliminates_mimics;   // Where an articulation has no loops.
  bool midpoint_spin;       // See assemble_at_midpoint_spin.
};

struct ContactOptions {
  bool colored;
  bool compliance;
  bool coupled_friction;
  bool spin_friction;
  bool has_friction_rules;  // There is a priority, a `condim` of 1, or a listed pair.
  bool sleeping;
  bool sleepers_skip_rows;
  // Contacts are Newton's, which catch on seams and see only part of a face.
  bool follows_newton;
  bool follows_mujoco;   // See collision/mujoco_points.h.
  bool skips_far_pairs;  // CPU only. No result changes, but the counters omit far pairs' rows.
  bool samples_rows;     // Links' rows are counted only every kCensusSteps, so they may skip pairs.
  bool skips_open_rows;  // Neither results nor counters change. A CPU also needs skips_far_pairs.
  bool counts_far_rows;  // Far pairs are collided before they are skipped, so the counters are
                         // exact.
};

// The choices that steer control flow, and so must be the same in every lane.
struct StepOptions {
  float dt;  // s
  int collide_every;
  int iterations;
  int velocity_iterations;
  int friction_iterations;  // Trailing position iterations that solve friction; -1 means all.
  ContactOrder contact_order;
  std::uint64_t shuffle_seed;
  Combine friction_combine;
  Combine restitution_combine;
  bool patch_friction;
  bool momentum;
  bool warm_start;
  bool shared_anchor;
  bool friction_shared_anchor;
  bool holds_contacts;  // The solver moves the bodies within a step, and reuses their contacts.
  bool lists_contacts;  // At step 0, fill kStartContacts.
  bool has_soft_model;  // The solver uses the stages of kernels/soft.
  JointOptions joints;
  ContactOptions contacts;
  int matrix_interval;  // Steps between mass matrix updates.
  int solver;           // An index into kSolverInfos.
  bool maximal_coordinates;
  int own[kMaxOwnOptions];  // The solver's counts and switches, indexed as in SolverInfo::options.
};

enum class Stage : int {
  kBroadPhase,
  kNarrowPhase,
  kDynamics,
  kOrder,
  kPatches,
  kRows,
  kSolve,
  kIntegration,
  kBookkeeping
};
constexpr std::size_t kStageCount = 9;

enum class Work : int { kSteps, kRows, kFarPairs, kPairs, kLevels };
constexpr std::size_t kWorkCount = 5;

// Work summed over lanes. `used` is what the lanes needed, and `carried` is what the pack computed,
// since every lane computes whatever any lane needs.
struct WorkCount {
  double used, carried;
};

struct Profile {
  void (*enter)(Profile& self, Stage stage);
  WorkCount counts[kWorkCount];
};

struct Backend;

struct KernelArgs {
  StepOptions options;
  int body_count;
  int shape_count;
  const ShapeInfo* shapes;
  Topology topology;
  MonitorInfo monitor;
  const Backend* wide;    // If not null, a wider back end whose lanes a single world may use.
  Profile* profile;       // May be null.
  bool keeps_link_poses;  // If false, forward kinematics sets the links' poses at step 0.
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
  T articulation_capacity;
  T grows_rows, grows_articulation_rows;  // 1 if that capacity doubles whenever it is too small.
  T limit_activation_gap;                 // m or rad
  T velocity_limit_activation;            // A share of the limit.
  T sleep_speed, sleep_spin;              // m/s, rad/s
  T sleep_time;                           // s
  T has_new_masses;                       // 1 until a solver has found what it keeps of them
  T own[kMaxOwnOptions];  // The solver's numbers, indexed as in SolverInfo::options.
};

template <class T>
struct BodyOf {
  T mass;                       // kg
  T inverse_mass;               // 1/kg. This and the inverse inertia are 0 unless the body is free.
  MatrixOf<T> inertia;          // kg·m², about the centre of mass in body axes
  MatrixOf<T> inverse_inertia;  //
  T anisotropic;                // 1 if the inertia differs between axes, else 0
  T radius;                     // m, bounds every shape from the centre of mass
  VectorOf<T> centre;           // m, of mass, in the body's frame
  STEEL_SWEEP_BODY_FIELDS(STEEL_SWEEP_KERNEL_MEMBER)
};

template <class T>
struct ShapeOf {
  VectorOf<T> position;  // m, from the body's centre of mass, or in the world if static
  QuaternionOf<T> orientation;
  VectorOf<T>
      size;  // m: half extents, or for a round shape its radius in x and half its height in y
  T radius;  // m, of the bounding sphere
  STEEL_SWEEP_MATERIAL_FIELDS(STEEL_SWEEP_KERNEL_MEMBER)
  // Each is 1 if the shape switches that friction on for its contacts, else 0.
  T resists_slide, resists_twist, resists_roll;
  T widest_margin;  // m: its own, or its half of a listed pair's
};

template <class T>
struct PairOf {
  T mu, mu_torsional, mu_rolling;  // Each is 0 if the pair's `condim` leaves it out.
  T margin;                        // m
};

template <class T>
struct SoftnessOf {
  STEEL_SWEEP_SOFTNESS_FIELDS(STEEL_SWEEP_KERNEL_MEMBER)
};

template <class T>
struct SleepOf {
  T quiet_time;  // s
  T asleep;      // 1 or 0
};

template <class T>
struct BodyStateOf {
  VectorOf<T> position;  // m, of the centre of mass
  QuaternionOf<T> orientation;
  VectorOf<T> velocity;          // m/s
  VectorOf<T> angular_velocity;  // rad/s, world axes
};

// A joint's two frames, which coincide when its coordinates are zero. Each anchor is relative to
// its body's centre of mass, or to the world origin if there is no body.
template <class T>
struct JointOf {
  VectorOf<T> parent_anchor, child_anchor;  // m
  QuaternionOf<T> parent_frame, child_frame;
};

template <class T>
struct DofOf {
  VectorOf<T> direction;  // Unit, in the joint's frame.
  T lower, upper;         // m or rad
  STEEL_SWEEP_DOF_FIELDS(STEEL_SWEEP_KERNEL_MEMBER)
};

template <class T>
struct DofStateOf {
  T position, speed;
};

template <class T>
struct ControlOf {
  T target, target_velocity, force;
};

// About the centre of mass, in world axes.
template <class T>
struct WrenchOf {
  VectorOf<T> force, torque;  // N, N·m
};

template <class T>
struct MimicOf {
  T ratio, offset;
};

template <class T>
struct LoopOf {
  JointOf<T> joint;
  VectorOf<T> axis;
};

// Counts are floats so that they live in lanes; they are exact up to 2^24.
template <class T>
struct RowCountersOf {
  T requested_high_water, kept_high_water, over_capacity_high_water, dropped_high_water;
  T overflow_steps;
};

template <class T>
struct CountersOf {
  T running;  // 1, or 0 for an unused lane and for a world frozen at its last finite state
  RowCountersOf<T> free_body, articulation;
  T contact_high_water;
};

struct ShapePair {
  int a, b;
};

// The sum of the contacts between two shapes in the latest step.
template <class T>
struct TouchOf {
  T present;                  // 1 if this lane had a contact between them
  T separation;               // m, the least over their contacts, at the end of the step
  VectorOf<T> impulse;        // N·s, on shape b
  VectorOf<T> point, normal;  // Of the deepest contact.
};

// The contacts of touch i are those from kMaxManifoldPoints·i on.
template <class T>
struct StartContactOf {
  T present;
  T separation;  // m
  VectorOf<T> normal, point;
};

// Why the last step does not count: a far pair that it skipped might have taken an impulse, or its
// rows might not have fitted.
enum class Doubt : int { kNone, kImpulses, kRows };

struct PackHeader {
  int step;  // Steps taken so far.
  // Above Layout::pair_capacity if `advance` stopped for want of room. A pair with a mesh counts as
  // several, since it may have more contacts.
  int pairs_needed;
  int touch_count;
  int anchor_count;
  int warm_count;
  int held_count;
  Doubt doubt;
  int wants_judge;  // 1 if WorldMonitorOf::wants_judge is set in any lane.
};

// The arrays that last from step to step. lib/ fills the arrays up to kDofStates and reads the
// arrays up to kStartContacts; the rest are the solver's own and start as zeros.
enum StateArray : int {
  kHeader,
  kParameters,
  kCounters,
  kBodies,
  kShapes,
  kJoints,
  kDofs,
  kControls,
  kActuatorControls,
  kAppliedWrenches,
  kPairs,
  kTransmissions,
  kElements,
  kActuators,
  kActivations,
  kTransmissionStates,
  kBaseVelocities,
  kMimics,
  kLoops,
  kSoftnesses,
  kBallRotations,
  kWorldMonitor,
  kBodyMonitors,
  kSafeDepths,
  kDofMonitors,
  kTrackers,
  kStates,
  kDofStates,
  kSleep,

  kTouchPairs,
  kTouches,
  kStartContacts,
  kMotions,
  kDofFrames,
  kLinkAccelerations,
  kMatrices,
  kWarmAccelerations,

  kInverseWeights,
  kSpeedPeaks,
  kAnchorHistory,
  kWarmContacts,
  kHeldContacts,
  kStateArrayCount
};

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
};

struct PackMemory {
  std::byte* state;
  std::byte* scratch;
};

struct Backend {
  const char* name;
  int lanes;
  Layout (*plan_memory)(const KernelArgs& args, int pair_capacity);

  // Steps until PackHeader::step reaches `last_step`; with 0, only reports the start's contacts. A
  // step allocates nothing. If a step finds more shape pairs than fit, it changes nothing but
  // PackHeader::pairs_needed and returns; the caller moves the pack to a larger layout and calls
  // again. So no world ever loses a contact to its neighbours' needs. The call also returns after a
  // step that sets PackHeader::doubt. The caller then puts the state back as it was before the
  // call, and calls again without ContactOptions::skips_far_pairs, or with counts_far_rows. Lastly,
  // the call returns after a step for which the monitor wants the judge.
  void (*advance)(const KernelArgs& args, const Layout& layout, PackMemory memory, int last_step);

  // Drops what one lane has kept of its earlier contacts: friction anchors, impulses and touches.
  void (*forget_contacts)(const KernelArgs& args, const Layout& layout, PackMemory memory,
                          int lane);

  // Collides one pair of boxes in each lane. The records are in collision/box_batch.h.
  void (*collide_boxes)(const void* tasks, bool as_clipped, void* answers);

  // Only the scalar back end has this function. The other back ends call the scalar one.
  CoreOverlap (*overlap_of_cores)(const ConvexSide& a, const ConvexSide& b);
};

// Each is backends/cpu.cpp, compiled for that width. The last two exist on x86-64 only.
extern const Backend kScalarBackend;
extern const Backend kFourLaneBackend;
extern const Backend kEightLaneBackend;
extern const Backend kSixteenLaneBackend;

}  // namespace steel_sweep::kernels
