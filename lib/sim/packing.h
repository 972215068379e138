// Translates between lib/'s models and frames and the records in a pack's lanes.
#pragma once

#include <array>

#include "kernels/precise/lane.h"
#include "lib/sim/arena.h"
#include "lib/sim/contact_query.h"
#include "lib/sim/topology.h"

namespace steel_sweep {

// What the lanes of a pack have in common.
class PackArgs {
 public:
  enum Purpose { kSteps, kListsContacts };

  explicit PackArgs(const WorldConfig& config, Purpose purpose = kSteps);

  // The arguments point into this object, or into a copy of `topology_buffer` on a device.
  kernels::KernelArgs args(const std::byte* copy = nullptr) const;
  std::span<const std::byte> topology_buffer() const { return topology_buffer_.bytes(); }

  const std::vector<std::shared_ptr<const Mesh>>& meshes() const {
    return topology_buffer_.meshes();
  }

  // Returns a key that is equal for worlds that can share a pack.
  std::string key() const;

 private:
  kernels::StepOptions options_;
  int body_count_;
  int shape_count_;
  TopologyBuffer topology_buffer_;
};

// The state arrays that write_parameters fills.
inline constexpr std::array kParameterArrays = {
    kernels::kParameters,    kernels::kBodies,   kernels::kShapes,    kernels::kJoints,
    kernels::kDofs,          kernels::kMimics,   kernels::kLoops,     kernels::kPairs,
    kernels::kTransmissions, kernels::kElements, kernels::kActuators, kernels::kSoftnesses};
// The state arrays that a reset replaces: all but the parameters, the controls and the lists of
// contacts.
inline constexpr std::array kArraysOfAReset = {
    kernels::kCounters,       kernels::kBallRotations,    kernels::kWorldMonitor,
    kernels::kBodyMonitors,   kernels::kDofMonitors,      kernels::kTrackers,
    kernels::kStates,         kernels::kDofStates,        kernels::kSleep,
    kernels::kMotions,        kernels::kDofFrames,        kernels::kLinkAccelerations,
    kernels::kMatrices,       kernels::kActivations,      kernels::kTransmissionStates,
    kernels::kBaseVelocities, kernels::kWarmAccelerations};

// An unused lane still needs finite numbers, so write it too, as not `running`.
void write_world(const Lane& lane, const WorldStart& start, bool running);
void write_parameters(const Lane& lane, const WorldConfig& config);
void write_states(const Lane& lane, const States& states);
void write_gaps(const Lane& lane, std::size_t shapes, double gap);
// Copies one lane's array between packs of any two widths. The array's records must hold nothing
// but floats.
void copy_array(const Lane& source, const Lane& target, kernels::StateArray array);

std::vector<StartContact> read_start_contacts(const Lane& lane);
void read_world(const Lane& lane, const WorldConfig& config, Frame& frame);

// Returns a view of the table in the arena's memory. The table must outlive the arena, and may be
// null.
ControlTableView view_in(Arena& arena, const ControlTable* table);

struct PackBytes {
  double state, scratch;  // Of one lane.
};
// Estimates the memory by giving each shape three neighbours, which is as few as a resting scene
// has.
PackBytes pack_bytes(const WorldConfig& config);

// Returns a capacity with some room to spare, so that a growing pile is moved only a few times.
inline int capacity_for(int pairs_needed) { return pairs_needed + pairs_needed / 4 + 1; }

}  // namespace steel_sweep
