#include "lib/remote/mjcf.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/remote/coordinates.h"
#include "lib/remote/mjcf_forms.h"

namespace steel_sweep {
namespace {

std::string placement(const Transform& pose) {
  return fmt::format(R"(pos="{}" quat="{} {}")", spaced(pose.position), pose.rotation.w,
                     spaced(pose.rotation.imaginary));
}

// As Newton's SolverMuJoCo has it: time constant 2/kd, damping ratio kd/(2·√ke). The defaults give
// MuJoCo's own, 0.02 and 1, which also stand in where there is no such spring.
std::string contact_law(int condim, double ke, double kd, double margin) {
  const bool is_spring = ke > 0 && kd > 0;
  return fmt::format(R"(condim="{}" solref="{} {}" margin="{}")", condim, is_spring ? 2 / kd : 0.02,
                     is_spring ? kd / (2 * std::sqrt(ke)) : 1.0, margin);
}

// MuJoCo takes the larger of two shapes' friction. A pair of their own gives them the average.
std::string unlike_pairs(const Model& model) {
  std::string text;
  for (std::size_t first = 0; first < model.shapes.size(); ++first) {
    for (std::size_t second = first + 1; second < model.shapes.size(); ++second) {
      const Material& a = model.shapes[first].material;
      const Material& b = model.shapes[second].material;
      if (a.mu == b.mu || !may_collide(model, first, second)) continue;
      const double mu = (a.mu + b.mu) / 2;
      if (is_in_pieces(model.shapes[first]) || is_in_pieces(model.shapes[second])) continue;
      text +=
          fmt::format("<pair geom1=\"{0}\" geom2=\"{1}\" friction=\"{2} {2} {3} {4} {4}\" {5}/>\n",
                      first, second, mu, std::max(a.mu_torsional, b.mu_torsional),
                      std::max(a.mu_rolling, b.mu_rolling),
                      contact_law(std::max(a.condim, b.condim), (a.ke + b.ke) / 2,
                                  (a.kd + b.kd) / 2, a.margin + b.margin));
    }
  }
  return text;
}

class MjcfWriter {
 public:
  explicit MjcfWriter(const Model& model) : model_(&model), insides_(model.bodies.size() + 1) {
    for (const ModelShape& shape : model.shapes) {
      if (kind_of(shape) == kinds_.size()) kinds_.push_back(&shape);
    }
    if (kinds_.size() > 31) throw RunError("MuJoCo can tell at most 31 collision groups apart");
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) add_geom(shape);
    for (const Articulation& articulation : model.articulations) add_equalities(articulation);
  }

  std::string bodies() {
    const CoordinateLayout layout(*model_, Family::kMujoco);
    std::string text = inside(kNoBody);
    std::vector<int> open;
    for (const std::size_t body : layout.order()) {
      for (; !open.empty() && open.back() != model_->bodies[body].info.parent; open.pop_back())
        text += "</body>\n";
      text += opening_of(body) + inside(static_cast<int>(body));
      open.push_back(static_cast<int>(body));
    }
    for (; !open.empty(); open.pop_back()) text += "</body>\n";
    return text;
  }

  const std::string& assets() const { return assets_; }
  const std::string& equalities() const { return equalities_; }

 private:
  std::string& inside(int body) { return at(insides_, body + 1); }

  bool is_immovable(const ModelShape& shape) const { return part_of(*model_, shape) == kNoBody; }

  // Shapes of a kind meet the same others, and each kind has a bit.
  std::size_t kind_of(const ModelShape& shape) const {
    const auto alike = [&](const ModelShape* other) {
      return group_of(*other) == group_of(shape) &&
             other->material.contype == shape.material.contype &&
             other->material.conaffinity == shape.material.conaffinity &&
             is_immovable(*other) == is_immovable(shape);
    };
    return static_cast<std::size_t>(std::ranges::find_if(kinds_, alike) - kinds_.begin());
  }

  void add_geom(std::size_t index) {
    const ModelShape& shape = model_->shapes[index];
    const Material& material = shape.material;
    unsigned meets = 0;
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      if (groups_meet(shape, *kinds_[kind]) &&
          !(is_immovable(shape) && is_immovable(*kinds_[kind])))
        meets |= 1U << kind;
    }
    const std::string surface =
        fmt::format(R"(friction="{} {} {}" {} contype="{}" conaffinity="{}")", material.mu,
                    material.mu_torsional, material.mu_rolling,
                    contact_law(material.mu > 0 ? material.condim : 1, material.ke, material.kd,
                                material.margin),
                    1U << kind_of(shape), meets);
    for (const MjcfForm& form : mjcf_forms(shape, std::to_string(index))) {
      assets_ += form.asset;
      inside(shape.body) +=
          fmt::format("<geom name=\"{}\" {} {} {}/>\n", form.name, form.attributes,
                      placement(shape.pose * Transform{form.offset, {}}), surface);
    }
  }

  std::string site(int body, const Transform& pose) {
    std::string name = fmt::format("site{}", sites_++);
    inside(body) += fmt::format("<site name=\"{}\" {}/>\n", name, placement(pose));
    return name;
  }

  // A hinge is two balls along its axis.
  void add_equalities(const Articulation& articulation) {
    constexpr double kHingeLength = 0.1;  // m
    for (const auto& [follower, leader, ratio, offset] : articulation.mimics)
      equalities_ += fmt::format("<joint joint1=\"{}\" joint2=\"{}\" polycoef=\"{} {} 0 0 0\"/>\n",
                                 follower, leader, offset, ratio);
    for (const ModelLoop& loop : articulation.loops) {
      for (int end = 0; end < (loop.type == JointType::kRevolute ? 2 : 1); ++end) {
        const Transform along = {loop.axis * (kHingeLength * end), {}};
        const std::string first = site(loop.child, loop.child_anchor * along);
        equalities_ += fmt::format("<{} site1=\"{}\" site2=\"{}\"/>\n",
                                   loop.type == JointType::kFixed ? "weld" : "connect", first,
                                   site(loop.parent, loop.parent_anchor * along));
      }
    }
  }

  std::string joints_of(const ModelBody& body) const {
    // A vast armature makes a kinematic body keep the velocity that it is given.
    if (body.info.role == Role::kKinematic) return R"(<joint type="free" armature="1e9"/>)";
    if (body.info.role < Role::kJointed) return R"(<freejoint align="false"/>)";
    std::string text;
    for (int i = 0; i < (body.info.role == Role::kBall ? 1 : body.info.dof_count); ++i) {
      const ModelDof& dof = at(model_->dofs, body.info.first_dof + i);
      const char* scalar = dof.is_angular ? "hinge" : "slide";
      text += fmt::format(
          R"(<joint name="{}" type="{}" pos="{}" axis="{}" armature="{}" damping="{}" frictionloss="{}" stiffness="{}" springref="{}"{}/>)",
          body.info.first_dof + i, dof.is_scalar ? scalar : "ball",
          spaced(body.child_anchor.position), spaced(body.child_anchor.rotation * dof.direction),
          dof.armature, dof.damping, dof.friction, dof.stiffness, dof.rest_q,
          dof.is_bounded() ? fmt::format(R"( range="{} {}")", dof.lower, dof.upper) : "");
    }
    return text;
  }

  std::string opening_of(std::size_t index) const {
    const ModelBody& body = model_->bodies[index];
    const Tensor& i = body.inertia;
    const Transform pose = body.info.role < Role::kJointed
                               ? model_->source_of(index).pose
                               : body.parent_anchor * inverse(body.child_anchor);
    std::string inertial;
    if (body.info.role == Role::kKinematic)
      inertial = R"(<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>)";
    // MuJoCo moves nothing that has no mass.
    if (body.mass == 0 && body.info.dof_count > 0)
      inertial = R"(<inertial pos="0 0 0" mass="1e-9" diaginertia="1e-12 1e-12 1e-12"/>)";
    if (body.mass > 0) {
      inertial = fmt::format(R"(<inertial pos="{}" mass="{}" fullinertia="{} {} {} {} {} {}"/>)",
                             spaced(body.centre), body.mass, i[0].x, i[1].y, i[2].z, i[0].y, i[0].z,
                             i[1].z);
    }
    return fmt::format("<body name=\"{}\" {}>{}{}\n", index, placement(pose), joints_of(body),
                       inertial);
  }

  const Model* model_;
  std::vector<std::string> insides_;  // The world's, then each body's.
  std::vector<const ModelShape*> kinds_;
  std::string assets_, equalities_;
  int sites_ = 0;
};

// force = control - ke·q - kd·q̇, so that the control is ke·q_t + kd·q̇_t.
std::string actuators(const Model& model) {
  std::string text;
  for (const std::size_t index : scalar_dofs(model)) {
    const ModelDof& dof = model.dofs[index];
    // Even a vast bound can turn a blow-up into a cycle that is at rest on every frame.
    const std::string bound = dof.effort_limit < kNoLimit
                                  ? fmt::format(R"( forcerange="-{0} {0}")", dof.effort_limit)
                                  : "";
    text += fmt::format("<general joint=\"{}\" biastype=\"affine\" biasprm=\"0 {} {}\"{}/>\n",
                        index, -dof.ke, -dof.kd, bound);
  }
  return text;
}

}  // namespace

std::string to_mjcf(const Run& run) {
  const Model& model = run.model();
  MjcfWriter writer(model);
  const Option* mixing = find_option(run.solver->options, "fricmix");
  const bool averages = mixing == nullptr || run.settings.at(mixing->name) == mixing->default_value;
  std::string contacts = averages ? unlike_pairs(model) : "";
  for (const auto& [first, second] : model.exclusions)
    contacts += fmt::format("<exclude body1=\"{}\" body2=\"{}\"/>\n", first, second);
  return fmt::format(
      R"(<mujoco><compiler angle="radian" inertiafromgeom="false"/><asset>{}</asset>)"
      R"(<option timestep="{}" gravity="{}"><flag filterparent="disable"/></option>)"
      "\n<worldbody>\n{}</worldbody>\n<contact>\n{}</contact>\n<equality>\n{}</"
      "equality>\n<actuator>\n{}</actuator></mujoco>\n",
      writer.assets(), run.clock.dt, spaced(model.scene.gravity), writer.bodies(), contacts,
      writer.equalities(), actuators(model));
}

}  // namespace steel_sweep
