// One world at one instant, as any engine reports it.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/precise/frame.h"
#include "lib/model/state.h"

namespace steel_sweep {

// The names are Steel's.
constexpr std::array<const char*, kWatermarkCount> kWatermarkNames = {
    "free_body_raw_high_water",
    "free_body_high_water",
    "free_body_overflow_excess_high_water",
    "free_body_dropped_contact_rows_high_water",
    "contact_high_water",
    "free_body_overflow_world_steps",
    "articulation_raw_high_water",
    "articulation_high_water",
    "articulation_overflow_excess_high_water",
    "articulation_dropped_contact_rows_high_water",
    "articulation_overflow_world_steps"};

struct Frame : FrameInfo {
  States states;
  DofStates dofs;  // An external engine gives only the scalar dofs.
  std::vector<Touch> touches;
  std::vector<int> awake;           // 1 or 0 for each body; empty unless bodies can sleep.
  std::vector<Particle> particles;  // Of the cloth, row by row along its x axis.
  std::string full_capacity;        // If an external engine has overflowed, the option to raise.

  FrameView view() const { return {*this, states, dofs, touches, awake, particles}; }
};

}  // namespace steel_sweep
