// The results of one world.
#pragma once

#include <string>
#include <vector>

#include "kernels/measure/metrics_state.h"

namespace steel_sweep {

enum class Status { kOk, kDiverged, kOverflow, kError, kInvalid };

constexpr std::array<const char*, 5> kStatusNames = {"ok", "diverged", "overflow", "error",
                                                     "invalid"};

inline const char* name_of(Status status) {
  return kStatusNames.at(static_cast<std::size_t>(status));
}

struct Diagnosis {
  Status status = Status::kOk;
  std::string message;  // What went wrong and when, and what to try.
};

// World 0 of a run, frame by frame.
struct Recording {
  std::vector<float> poses;                  // [frame][body][px py pz qx qy qz qw]
  std::vector<std::vector<double>> samples;  // [frame][metric]
  std::vector<std::vector<int>> awake = {};  // [frame][body], if bodies can sleep
  std::vector<float> particles = {};         // [frame][particle][x y z]
  std::vector<int> contact_counts = {};      // [frame], or empty
  std::vector<float> contacts = {};          // [contact][point, normal]
  std::vector<DofState> dofs = {};           // [frame][dof]
  std::vector<double> efforts = {};          // [frame][dof], of the drive and the joint's `force`
  // [frame][body]; empty in a scene without joints
  std::vector<measure::BodyContact> body_contacts = {};
  // [frame][dof], before any delay; empty if they are the table's
  std::vector<DofControl> commands = {};
};

struct WorldOutcome {
  Diagnosis diagnosis;
  std::vector<measure::Extremes> figures;
  Watermarks watermarks{};
  std::array<double, 2> rows_needed{};  // By free bodies, and by articulations.
};

}  // namespace steel_sweep
