// What differs in two models' mimic joints, loops, tendons and actuators.
#include <fmt/core.h>

#include "lib/study/diff/model_pair.h"

namespace steel_sweep {
namespace {

constexpr ChangeKind kCoupling = ChangeKind::kCouplings;

// Calls compare(old, now, writer) for each name that both maps have, and reports the other names.
template <class Item, class Compare>
void diff_named(const std::map<std::string, Item>& before, const std::map<std::string, Item>& after,
                const std::string& noun, ModelChanges& changes, Compare compare) {
  for (const auto& [name, old] : before) {
    const ChangeWriter writer(changes, name, {});
    if (after.contains(name)) {
      compare(old, after.at(name), writer);
    } else {
      writer.add(kCoupling, fmt::format("the {} is removed", noun));
    }
  }
  for (const auto& entry : after) {
    if (!before.contains(entry.first))
      ChangeWriter(changes, entry.first, {}).add(kCoupling, fmt::format("the {} is new", noun));
  }
}

// Returns the mimics by their follower's name.
std::map<std::string, ModelMimic> mimics_by_name(const Model& model) {
  std::map<std::string, ModelMimic> mimics;
  for (const ModelMimic& mimic : model.mimics)
    mimics.emplace(plain_name(at(model.labels.dofs, mimic.follower)), mimic);
  return mimics;
}

std::map<std::string, ModelLoop> loops_by_name(const Model& model) {
  std::map<std::string, ModelLoop> loops;
  for (std::size_t loop = 0; loop < model.loops.size(); ++loop)
    loops.emplace(plain_name(model.labels.loops[loop]), model.loops[loop]);
  return loops;
}

std::map<std::string, const ModelTransmission*> tendons_by_name(const Model& model) {
  std::map<std::string, const ModelTransmission*> tendons;
  for (const ModelTransmission& one : model.transmissions) {
    if (one.use != ModelTransmission::Use::kActuator) tendons.emplace(plain_name(one.name), &one);
  }
  return tendons;
}

std::map<std::string, const ModelActuator*> actuators_by_name(const Model& model) {
  std::map<std::string, const ModelActuator*> actuators;
  for (const ModelActuator& one : model.actuators) actuators.emplace(plain_name(one.name), &one);
  return actuators;
}

class CouplingDiff {
 public:
  explicit CouplingDiff(const ModelPair& models) : models_(&models) {}

  void mimic(const ModelMimic& old, const ModelMimic& now, const ChangeWriter& writer) const {
    writer.text(kCoupling, "the joint that it mimics",
                plain_name(at(models_->before.model->labels.dofs, old.leader)),
                plain_name(at(models_->after.model->labels.dofs, now.leader)));
    writer.number(kCoupling, "the mimic's `ratio`", old.ratio, now.ratio);
    writer.number(kCoupling, "the mimic's `offset`", old.offset, now.offset);
    if (old.softness != now.softness) writer.add(kCoupling, "its `solref` or `solimp` changes");
  }

  void loop(const ModelLoop& old, const ModelLoop& now, const ChangeWriter& writer) const {
    if (old.type != now.type) writer.add(kCoupling, "the loop has another type");
    if (old.softness != now.softness) writer.add(kCoupling, "its `solref` or `solimp` changes");
    point("an anchor", {old.parent, old.parent_anchor.position},
          {now.parent, now.parent_anchor.position}, writer);
    point("an anchor", {old.child, old.child_anchor.position},
          {now.child, now.child_anchor.position}, writer);
    if (now.type == JointType::kRevolute)
      direction("the axis", {old.child, old.axis}, {now.child, now.axis}, writer);
  }

  void tendon(const ModelTransmission& old, const ModelTransmission& now,
              const ChangeWriter& writer) const {
    writer.fields(ChangeKind::kDynamics, kTendonFields, old, now);
    writer.bounds(ChangeKind::kLimits, "`limits`", old.limits, now.limits);
    writer.bounds(ChangeKind::kDynamics, "`rest_length`", old.rest_length, now.rest_length);
    if (old.softness != now.softness) writer.add(kCoupling, "its `solref` or `solimp` changes");
    route(old, now, writer);
  }

  void actuator(const ModelActuator& old, const ModelActuator& now,
                const ChangeWriter& writer) const {
    writer.fields(ChangeKind::kGains, kActuatorFields, old, now);
    writer.bounds(ChangeKind::kLimits, "the control's range", old.control_range, now.control_range);
    writer.bounds(ChangeKind::kLimits, "the force's range", old.force_range, now.force_range);
    writer.bounds(ChangeKind::kLimits, "the activation's range", old.activation_range,
                  now.activation_range);
    if (old.integrates != now.integrates || old.explicit_filter != now.explicit_filter ||
        old.actearly != now.actearly)
      writer.add(ChangeKind::kGains, "its activation has other dynamics");
    route(at(models_->before.model->transmissions, old.transmission),
          at(models_->after.model->transmissions, now.transmission), writer);
  }

 private:
  struct OnBody {
    int body;
    Vector vector;  // In the body's frame.
  };

  void point(const std::string& what, const OnBody& old, const OnBody& now,
             const ChangeWriter& writer) const {
    const int segment = models_->before.segment_of(old.body);
    const int other = models_->after.segment_of(now.body);
    if (at(models_->matches, segment) != other)
      return writer.add(kCoupling, fmt::format("{} is now on `{}`", what,
                                               at(models_->after.segments, other).link));
    add_motion(writer, kCoupling, what,
               length(models_->carried(old.body, old.vector) -
                      models_->after.pose_of_body(now.body) * now.vector),
               0, at(models_->before.segments, segment).size);
  }

  void direction(const std::string& what, const OnBody& old, const OnBody& now,
                 const ChangeWriter& writer) const {
    const Vector from = models_->carried(old.body, old.vector) - models_->carried(old.body, {});
    const Vector to = models_->after.pose_of_body(now.body).rotation * now.vector;
    if (old.vector != Vector{} || now.vector != Vector{})
      writer.add(kCoupling, what + " changes", length(to - from) / length(from));
  }

  void route(const ModelTransmission& old, const ModelTransmission& now,
             const ChangeWriter& writer) const {
    const auto is_alike = [&](const ModelElement& a, const ModelElement& b) {
      return a.kind == b.kind && a.side.has_value() == b.side.has_value() &&
             (a.kind != ElementKind::kJoint ||
              at(models_->matches, at(models_->before.segment_of_dof, a.dof)) ==
                  at(models_->after.segment_of_dof, b.dof));
    };
    if (!std::ranges::equal(old.elements, now.elements, is_alike))
      return writer.add(kCoupling, "it acts through other joints, sites or obstacles");
    for (std::size_t index = 0; index < old.elements.size(); ++index) {
      const ModelElement& a = old.elements[index];
      const ModelElement& b = now.elements[index];
      writer.number(kCoupling, "a coefficient", a.scale, b.scale);
      if (a.kind == ElementKind::kJoint || a.kind == ElementKind::kBranch ||
          a.kind == ElementKind::kBallAngle)
        continue;
      writer.number(kCoupling, "an obstacle's radius", a.radius, b.radius, "m");
      point("a point of its route", {a.body, a.point}, {b.body, b.point}, writer);
      direction("a direction of its route", {a.body, a.direction}, {b.body, b.direction}, writer);
      direction("the direction of its torque", {a.body, a.torque}, {b.body, b.torque}, writer);
      if (a.side && b.side)
        point("a side site", {a.side_body, *a.side}, {b.side_body, *b.side}, writer);
    }
  }

  const ModelPair* models_;
};

// The actuators that have become drives, by name.
std::map<std::string, const SceneActuator*> folded_actuators(const SceneModel& model) {
  std::map<std::string, const SceneActuator*> actuators;
  for (const SceneActuator& one : model.scene.written_actuators) actuators.emplace(one.name, &one);
  for (const SceneActuator& one : model.scene.actuators) actuators.erase(one.name);
  return actuators;
}

// A drive shows neither the sign and scale of its actuator's control, nor that control's place in
// the vector that a policy writes.
void diff_controls(const SceneModel& before, const SceneModel& after, ModelChanges& changes) {
  diff_named(
      folded_actuators(before), folded_actuators(after), "actuator", changes,
      [](const SceneActuator* old, const SceneActuator* now, const ChangeWriter& writer) {
        writer.number(ChangeKind::kGains, "`gear`", old->gear, now->gear);
        // A servo's gain follows its stiffness, which the drive shows.
        const auto scale = [](const SceneActuator* one) {
          return one->gain / (one->kp != 0 ? one->kp : (one->kv != 0 ? one->kv : 1));
        };
        writer.number(ChangeKind::kGains, "the scale of its control", scale(old), scale(now));
        writer.text(kCoupling, "its joint", old->element.target.name, now->element.target.name);
      });
  const auto& old = before.scene.written_actuators;
  const auto& now = after.scene.written_actuators;
  for (std::size_t place = 0; place < std::min(old.size(), now.size()); ++place) {
    if (old[place].name == now[place].name) continue;
    return ChangeWriter(changes, now[place].name, {})
        .add(kCoupling,
             fmt::format("it takes the place of `{}` among the controls", old[place].name));
  }
}

}  // namespace

void diff_couplings(const ModelPair& models, ModelChanges& changes) {
  const Model& before = *models.before.model;
  const Model& after = *models.after.model;
  const CouplingDiff diff(models);
  diff_named(mimics_by_name(before), mimics_by_name(after), "mimic", changes,
             [&](const auto& old, const auto& now, const auto& out) { diff.mimic(old, now, out); });
  diff_named(loops_by_name(before), loops_by_name(after), "loop", changes,
             [&](const auto& old, const auto& now, const auto& out) { diff.loop(old, now, out); });
  diff_named(
      tendons_by_name(before), tendons_by_name(after), "tendon", changes,
      [&](const auto* old, const auto* now, const auto& out) { diff.tendon(*old, *now, out); });
  diff_named(
      actuators_by_name(before), actuators_by_name(after), "actuator", changes,
      [&](const auto* old, const auto* now, const auto& out) { diff.actuator(*old, *now, out); });
  if (models.same_format) diff_controls(*models.before.model, *models.after.model, changes);
}

}  // namespace steel_sweep
