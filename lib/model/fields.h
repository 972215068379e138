// The field table of kernels/fields.h, as data that code can loop over.
#pragma once

#include <array>
#include <string_view>

#include "lib/base/interval.h"
#include "lib/model/shape.h"
#include "lib/model/transmission.h"

namespace steel_sweep {

using kernels::Feature;

constexpr Interval kTravel = {-1e6, 1e6};
constexpr Interval kUpToAMillion = {0, 1e6};
constexpr Interval kDelay = {0, 1e3};  // s

template <class Owner>
struct Field {
  const char* name;
  double Owner::*member;
  double default_value;
  Interval range;
  const char* unit;
  std::string_view newton_name, mujoco_name;
  Feature feature;
  const char* help;

  // A limit is off by default, and a file may switch it off with `none`.
  bool is_limit() const { return default_value >= kNoLimit; }
  bool is_set_in(const Owner& owner) const { return owner.*member != default_value; }
};

// NOLINTBEGIN(bugprone-macro-parentheses): a type and a member's name cannot be in parentheses.
#define STEEL_SWEEP_FIELD(Owner, name, default_value, range, unit, newton, mujoco, feature, help) \
  Field<Owner>{#name,  &Owner::name, default_value,    range, unit,                               \
               newton, mujoco,       Feature::feature, help},
// NOLINTEND(bugprone-macro-parentheses)
#define STEEL_SWEEP_DOF_FIELD(...) STEEL_SWEEP_FIELD(DofParameters, __VA_ARGS__)
#define STEEL_SWEEP_MATERIAL_FIELD(...) STEEL_SWEEP_FIELD(Material, __VA_ARGS__)
#define STEEL_SWEEP_BODY_FIELD(...) STEEL_SWEEP_FIELD(BodyParameters, __VA_ARGS__)
#define STEEL_SWEEP_TENDON_FIELD(...) STEEL_SWEEP_FIELD(TendonParameters, __VA_ARGS__)
#define STEEL_SWEEP_ACTUATOR_FIELD(...) STEEL_SWEEP_FIELD(ActuatorParameters, __VA_ARGS__)

inline constexpr std::array kDofFields = {STEEL_SWEEP_DOF_FIELDS(STEEL_SWEEP_DOF_FIELD)};
inline constexpr std::array kMaterialFields = {
    STEEL_SWEEP_MATERIAL_FIELDS(STEEL_SWEEP_MATERIAL_FIELD)};
inline constexpr std::array kBodyFields = {STEEL_SWEEP_BODY_FIELDS(STEEL_SWEEP_BODY_FIELD)};
inline constexpr std::array kTendonFields = {STEEL_SWEEP_TENDON_FIELDS(STEEL_SWEEP_TENDON_FIELD)};
inline constexpr std::array kActuatorFields = {
    STEEL_SWEEP_ACTUATOR_FIELDS(STEEL_SWEEP_ACTUATOR_FIELD)};

}  // namespace steel_sweep
