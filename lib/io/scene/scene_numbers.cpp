#include "lib/io/scene/scene_numbers.h"

#include <fmt/core.h>

#include "lib/io/scene/read_fields.h"
#include "lib/sim/controller.h"

namespace steel_sweep {
namespace {

class NumberFinder {
 public:
  NumberFinder(Scene& scene, const std::string& key, SourceLocation place,
               const NumberVisitor& visit)
      : scene_(&scene),
        key_(key),
        group_(key.substr(0, key.find('.'))),
        field_(key.substr(key.rfind('.') + 1)),
        place_(std::move(place)),
        visit_(&visit) {
    if (key.size() > group_.size() + field_.size() + 2)
      pattern_ = key.substr(group_.size() + 1, key.size() - group_.size() - field_.size() - 2);
  }

  void run() {
    if (key_ == "gravity") return offer_vector(key_, scene_->gravity);
    if (pattern_.empty() && (group_ == "material" || group_ == "ground")) {
      visit_surfaces();
    } else if (!pattern_.empty() && group_ == "bodies") {
      visit_bodies();
    } else if (!pattern_.empty() && group_ == "joints") {
      visit_joints();
    } else if (!pattern_.empty() && group_ == "tendons") {
      expect_field(kTendonFields, {});
      for (SceneTendon& tendon : scene_->tendons) {
        if (matches(tendon.name, pattern_)) offer_field(kTendonFields, tendon, tendon.name);
      }
    } else if (!pattern_.empty() && group_ == "actuators") {
      visit_actuators();
    } else {
      throw InputError(
          place_, fmt::format("`{}` is no number of the scene", key_),
          "write `bodies.NAME.KEY`, `joints.NAME.KEY`, `tendons.NAME.KEY`, `actuators.NAME.KEY`, "
          "`material.KEY`, `ground.KEY`, `params.NAME` or `gravity`; a solver's options belong "
          "under `grid`");
    }
    if (count_ == 0)
      throw InputError(place_, fmt::format("nothing in the scene has `{}`", key_),
                       "check the name; a link starts where its joint's `q` puts it, and only a "
                       "dynamic body has a mass or takes a push");
  }

 private:
  std::string name_for(const std::string& owner) const {
    return fmt::format("{}.{}.{}", group_, owner, field_);
  }

  void offer(const SceneNumber& number) {
    ++count_;
    (*visit_)(number);
  }

  void offer_vector(const std::string& name, Vector& vector) {
    int component = 0;
    for (double* value : {&vector.x, &vector.y, &vector.z}) {
      offer({name + "." + "xyz" [component], kTravel, { value }, nullptr, component});
      ++component;
    }
  }

  void offer_signals(const std::string& name, std::array<Signal, 3>& signals) {
    for (int component = 0; component < 3; ++component)
      offer({name + "." + "xyz" [component], kAnyNumber, {}, &at(signals, component), component});
  }

  template <class Fields>
  void expect_field(const Fields& fields, Names known) const {
    append_names(fields, known);
    if (!contains(known, field_))
      throw InputError(place_,
                       fmt::format("`{}` is no number that may differ between worlds", field_),
                       "draw a param that it uses, or else " + suggest(field_, known));
  }

  template <class Fields, class Owner>
  void offer_field(const Fields& fields, Owner& owner, const std::string& name) {
    for (const auto& field : fields) {
      if (field_ == field.name) offer({name_for(name), field.range, {&(owner.*field.member)}});
    }
  }

  // A listed pair has its own friction, which changes with that of the shapes that it names.
  void offer_materials(const std::string& name, const std::vector<Material*>& materials,
                       const std::function<bool(const ScenePair&)>& is_reached) {
    const auto* const field =
        std::ranges::find_if(kMaterialFields, [&](const auto& one) { return field_ == one.name; });
    if (field == kMaterialFields.end() || materials.empty()) return;
    SceneNumber number = {name, field->range};
    for (Material* material : materials) number.values.push_back(&(material->*field->member));
    for (ScenePair& pair : scene_->pairs) {
      if (!is_reached(pair)) continue;
      if (field_ == "mu") number.values.push_back(&pair.mu);
      if (field_ == "mu_torsional") number.values.push_back(&pair.mu_torsional);
      if (field_ == "mu_rolling") number.values.push_back(&pair.mu_rolling);
    }
    offer(number);
  }

  static bool has_end(const ScenePair& pair, const std::string& name) {
    return std::ranges::count(pair.ends, name, &Reference::name) > 0;
  }

  void visit_surfaces() {
    expect_field(kMaterialFields, {});
    const bool is_all = group_ == "material";
    std::vector<Material*> materials;
    if (scene_->ground) materials.push_back(&*scene_->ground);
    for (SceneBody& body : scene_->bodies) {
      for (ShapeSpec& shape : body.shapes) {
        if (is_all) materials.push_back(&shape.material);
      }
    }
    offer_materials(key_, materials,
                    [&](const ScenePair& pair) { return is_all || has_end(pair, "ground"); });
  }

  void visit_bodies() {
    Names known = {"mass",  "com",   "position", "rpy", "velocity", "angular_velocity",
                   "force", "torque"};
    append_names(kMaterialFields, known);
    expect_field(kBodyFields, known);
    for (const std::size_t index : select_bodies(*scene_, pattern_, place_)) {
      SceneBody& body = scene_->bodies[index];
      std::vector<Material*> materials;
      for (ShapeSpec& shape : body.shapes) materials.push_back(&shape.material);
      offer_materials(name_for(body.name), materials, [&](const ScenePair& pair) {
        return pair.names_bodies ? has_end(pair, body.name)
                                 : std::ranges::any_of(body.shapes, [&](const ShapeSpec& shape) {
                                     return has_end(pair, shape.name);
                                   });
      });
      if (!body.joint && !body.is_kinematic) visit_start(body);
      if (!body.is_static && !body.is_kinematic) visit_dynamics(body);
    }
  }

  void visit_start(SceneBody& body) {
    const std::string name = name_for(body.name);
    BodyStart start =
        body.moved_start.value_or(BodyStart{body.pose, body.velocity, body.angular_velocity});
    const int before = count_;
    if (field_ == "position") offer_vector(name, start.pose.position);
    if (field_ == "velocity" && !body.is_static) offer_vector(name, start.velocity);
    if (field_ == "angular_velocity" && !body.is_static) offer_vector(name, start.angular_velocity);
    if (field_ == "rpy") {
      const Rotation unturned = inverse(from_roll_pitch_yaw(body.rpy)) * start.pose.rotation;
      offer_vector(name, body.rpy);
      start.pose.rotation = from_roll_pitch_yaw(body.rpy) * unturned;
    }
    if (count_ == before) return;
    body.moved_start = start;
    if (body.is_static) body.pose = start.pose;
  }

  void visit_dynamics(SceneBody& body) {
    const std::string name = name_for(body.name);
    offer_field(kBodyFields, body, body.name);
    if (field_ == "force") offer_signals(name, body.force);
    if (field_ == "torque") offer_signals(name, body.torque);
    if (field_ != "mass" && field_ != "com") return;

    const MassProperties nominal = mass_properties(body);
    if (nominal.mass == 0) return;
    if (field_ == "mass") return offer({name, kPositive, {&body.mass.emplace(nominal.mass)}});

    offer_vector(name, body.centre.emplace(nominal.centre));
  }

  void visit_joints() {
    expect_field(kDofFields, {"q", "qd", "delay", "target", "target_velocity", "force"});
    expect_joint_name(*scene_, pattern_, place_);
    for (SceneBody& body : scene_->bodies) {
      if (!body.joint || body.joint->type == JointType::kBall) continue;
      std::vector<SceneAxis>& axes = body.joint->axes;
      for (SceneAxis& axis : axes) {
        if (!matches_axis(body, axis, pattern_)) continue;
        std::string owner = axis.own_name.empty() ? joint_name(body) : name_on(body, axis.own_name);
        if (axis.own_name.empty() && axes.size() > 1)
          owner += fmt::format("[{}]", &axis - axes.data());
        visit_axis(axis, owner);
      }
    }
  }

  void visit_axis(SceneAxis& axis, const std::string& owner) {
    const std::string name = name_for(owner);
    offer_field(kDofFields, axis, owner);
    if (field_ == "q") offer({name, kTravel, {&axis.q}});
    if (field_ == "qd") offer({name, kTravel, {&axis.qd}});
    if (field_ == "delay") offer({name, kDelay, {&axis.delay}});
    for (std::size_t part = 0; part < kJointCommands; ++part) {
      if (field_ == kCommandNames[part])
        offer({name, kAnyNumber, {}, &(axis.*SceneAxis::kSignals[part]), -1, &axis.commands[part]});
    }
  }

  // A servo's gain is its `kp`, or else its `kv`, and must follow that, or its target would move.
  void visit_actuators() {
    expect_field(kActuatorFields, {});
    for (SceneActuator& actuator : scene_->actuators) {
      if (!matches(actuator.name, pattern_)) continue;
      const double& servo_gain = actuator.kp != 0 ? actuator.kp : actuator.kv;
      const bool follows = field_ != "gain" && actuator.gain == servo_gain;
      offer_field(kActuatorFields, actuator, actuator.name);
      if (follows) actuator.gain = servo_gain;
    }
  }

  Scene* scene_;
  std::string key_, group_, field_, pattern_;
  SourceLocation place_;
  const NumberVisitor* visit_;
  int count_ = 0;
};

}  // namespace

void for_each_number(Scene& scene, const std::string& key, const SourceLocation& place,
                     const NumberVisitor& visit) {
  NumberFinder(scene, key, place, visit).run();
}

}  // namespace steel_sweep
