// What differs in the joints of two matched segments.
#include <fmt/core.h>

#include "lib/study/diff/model_pair.h"

namespace steel_sweep {
namespace {

// A field's unit is that of a slide, "or", and that of a hinge.
std::string unit_for(const std::string& both, bool is_angular) {
  constexpr std::string_view kOr = " or ";
  const std::size_t split = both.find(kOr);
  if (split == std::string::npos) return both;
  return is_angular ? both.substr(split + kOr.size()) : both.substr(0, split);
}

ChangeKind kind_of_field(const Field<DofParameters>& field) {
  if (field.is_limit()) return ChangeKind::kLimits;
  return field.member == &DofParameters::ke || field.member == &DofParameters::kd
             ? ChangeKind::kGains
             : ChangeKind::kDynamics;
}

// Returns the range in which a command can act: the actuators' own, within the joint's.
Bounds acting_range(const SceneAxis& axis, std::size_t command) {
  const std::array<Bounds, 3> own = {{{axis.lower, axis.upper},
                                      {-axis.velocity_limit, axis.velocity_limit},
                                      {-axis.effort_limit, axis.effort_limit}}};
  const Bounds& range = axis.commands[command].range;
  return range.lower <= own[command].lower && range.upper >= own[command].upper ? Bounds() : range;
}

void diff_commands(const SceneAxis& old, const SceneAxis& now, const ChangeWriter& joint) {
  const std::array<std::string, 3> keys = {"target", "target_velocity", "force"};
  for (std::size_t command = 0; command < keys.size(); ++command)
    joint.bounds(ChangeKind::kLimits, fmt::format("the range of its `{}`", keys[command]),
                 acting_range(old, command), acting_range(now, command));
  joint.number(ChangeKind::kGains, "`target_rate`", old.target_rate, now.target_rate);
  joint.number(ChangeKind::kGains, "`delay`", old.delay, now.delay, "s");
  const auto pd_of = [](const SceneAxis& axis) {
    return axis.has_explicit_pd ? "explicit" : "implicit";
  };
  joint.text(ChangeKind::kGains, "`pd`", pd_of(old), pd_of(now));
}

}  // namespace

void diff_axis(const SegmentPair& pair, ModelChanges& changes) {
  using enum Segment::Type;
  if (pair.old.type != pair.now.type || pair.old.is_root()) return;
  const ChangeWriter joint(changes, pair.now.joint, pair.now.joint_place);
  const DofLine& now = pair.now.axis;
  const Vector direction = pair.alignment.rotation * pair.old.axis.direction;
  const Vector apart = pair.alignment * pair.old.axis.point - now.point;
  const double angle = pair.now.type == kBall ? 0 : angle_between(direction, now.direction);
  constexpr double kRounding = 1e-3;  // rad
  const bool is_flipped = angle > portable::kPi - kRounding;
  if (is_flipped)
    joint.add(ChangeKind::kAxes, "the axis is flipped, so a command moves the joint the other way");
  double distance = 0;
  if (pair.now.type == kBall) distance = length(apart);
  if (pair.now.type == kHinge) distance = length(cross(apart, now.direction));
  add_motion(joint, ChangeKind::kAxes, "within its link, the axis", distance,
             is_flipped ? 0 : angle, pair.old.size);
}

void diff_joint(const SegmentPair& pair, ModelChanges& changes) {
  if (pair.old.type != pair.now.type || pair.old.is_root()) return;
  const ChangeWriter joint(changes, pair.now.joint, pair.now.joint_place);
  const SceneModel& before = *pair.models.before.model;
  const SceneModel& after = *pair.models.after.model;
  const ModelDof& old = at(before.dofs, pair.old.dof);
  const ModelDof& now = at(after.dofs, pair.now.dof);
  for (const Field<DofParameters>& field : kDofFields) {
    if (old.*field.member == now.*field.member) continue;
    joint.number(kind_of_field(field), ChangeWriter::as_code(field.name), old.*field.member,
                 now.*field.member, unit_for(field.unit, now.is_angular));
    if (pair.models.has_one_mjcf && field.member == &DofParameters::velocity_limit &&
        std::max(old.velocity_limit, now.velocity_limit) == kNoLimit)
      blame_format(changes.back(), "an MJCF has none");
  }
  const std::string unit = now.is_angular ? "rad" : "m";
  joint.bounds(ChangeKind::kLimits, "the range", {old.lower, old.upper}, {now.lower, now.upper},
               unit, 1);
  const auto without_reference = [](BoundSoftness softness) {
    softness.of_limits.reference = 0;
    return softness;
  };
  if (without_reference(old.softness) != without_reference(now.softness))
    joint.add(ChangeKind::kDynamics, "the `solref` or `solimp` of its limits or friction changes");
  diff_commands(before.axis_of(static_cast<std::size_t>(pair.old.dof)),
                after.axis_of(static_cast<std::size_t>(pair.now.dof)), joint);
  const double turn =
      angle_between(before.joints[old.body].start_rotation, after.joints[now.body].start_rotation);
  add_motion(joint, ChangeKind::kStart, "the start", now.is_angular ? 0 : std::abs(now.q - old.q),
             now.is_angular ? std::abs(now.q - old.q) + turn : 0, pair.old.size);
  joint.number(ChangeKind::kStart, "`qd`", old.qd, now.qd, unit + "/s");
}

}  // namespace steel_sweep
