// From a URDF's links and joints to a scene's bodies.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include <map>
#include "lib/io/import/readers.h"
#include "lib/io/import/urdf_file.h"
#include "lib/io/yaml/write_yaml.h"

namespace steel_sweep {
namespace {

Node inertia_node(const Tensor& m) {
  const double noise = 1e-12 * (std::abs(m[0].x) + std::abs(m[1].y) + std::abs(m[2].z));
  const bool is_diagonal = length({m[0].y, m[0].z, m[1].z}) <= noise;
  Node list = list_node({});
  for (const double part : {m[0].x, m[1].y, m[2].z, m[0].y, m[0].z, m[1].z})
    list.items.push_back(number_node(std::abs(part) > noise ? part : 0));
  list.items.resize(is_diagonal ? 3 : 6);
  return list;
}

Tensor ball_of_1_cm(double mass) {
  const double moment = 0.4 * mass * 1e-4;
  return {{{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}};
}

// Whether the link or a link welded to it has mass. With `through_joints`, any descendant counts.
bool carries_mass(const urdf::Link& link, bool through_joints) {
  for (std::vector<const urdf::Link*> waiting = {&link}; !waiting.empty();) {
    const urdf::Link& next = *waiting.back();
    waiting.pop_back();
    if (next.inertial ? next.inertial->mass != 0 : !next.collision_array.empty()) return true;
    for (const auto& child : next.child_links) {
      if (through_joints || child->parent_joint->type == urdf::Joint::FIXED)
        waiting.push_back(child.get());
    }
  }
  return false;
}

// A frame without shapes may stand between two joints, if there is mass beyond it.
bool moves_no_mass(const urdf::Link& link) {
  return link.parent_joint && link.parent_joint->type != urdf::Joint::FIXED &&
         !carries_mass(link, link.collision_array.empty());
}

// Omitted bounds read as 0 and 0, and some files reverse the bounds to mean "unbounded".
bool has_bounds(const urdf::JointLimits& limits) {
  return limits.lower <= limits.upper && (limits.lower != 0 || limits.upper != 0);
}

// Exporters from CAD write zeros for what they do not know.
bool lacks_a_limit(const urdf::Joint& joint) {
  return (joint.type == urdf::Joint::REVOLUTE || joint.type == urdf::Joint::PRISMATIC) &&
         (joint.limits->effort == 0 || joint.limits->velocity == 0 || !has_bounds(*joint.limits));
}

class UrdfReader {
 public:
  UrdfReader(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
             const ImportOptions& options)
      : folder_(file.parent_path()), file_(parse_urdf(source)), options_(&options) {}

  Node read() {
    std::vector<const urdf::Link*> waiting = {file_.model->getRoot().get()};
    // A link's children come in the order of their joints in the file, as in Newton.
    std::map<std::string, int> numbers;
    for (const std::string& name : file_.joint_order)
      numbers.emplace(name, static_cast<int>(numbers.size()));
    std::size_t reached = 0;
    for (; !waiting.empty(); ++reached) {
      const urdf::Link& link = *waiting.back();
      waiting.pop_back();
      if (!is_world(link)) add_body(link);
      const auto first = static_cast<std::ptrdiff_t>(waiting.size());
      for (const auto& child : link.child_links) waiting.push_back(child.get());
      std::ranges::stable_sort(
          waiting.begin() + first, waiting.end(), {},
          [&](const urdf::Link* one) { return -numbers.at(one->parent_joint->name); });
    }
    if (reached < file_.links.size())
      throw InputError(file_.links.at(file_.model->getRoot()->name),
                       "some links hang from each other in a ring, and not from this root",
                       "a URDF is a tree");
    note_on(weighed_,
            "have no <inertial>, so the mass is that of their shapes at the scene's density");
    note_on(points_, "had a mass and no inertia, and are repaired to 1e-6 kg·m², as in Newton");
    note_on(unlimited_,
            "have an effort, a velocity or a range of 0, or a reversed range, in their <limit>; "
            "the rest is kept, and that part is taken as no limit");
    Node notes = list_node({});
    for (const std::string& note : file_.notes) notes.items.push_back(text_node(note));
    Node model = map_node({{"bodies", bodies_}, {"notes", notes}});
    for (const std::string& line : file_.dropped)
      items_of(model, "dropped").push_back(text_node(line));
    put_order(model, "joint_order", joint_names_, file_.joint_order);
    put_order(model, "body_order", link_names_, file_.link_order);
    // In Gazebo, a contact has the lesser of the two coefficients.
    if (!file_.friction.empty()) put(model, "friction_combine", text_node("min"));
    return model;
  }

 private:
  static bool is_world(const urdf::Link& link) {
    return !link.parent_joint && link.name == "world" && link.collision_array.empty();
  }

  // Bodies are added depth first, so the file's own order is kept where it is another.
  static void put_order(Node& model, const char* key, const Names& added, Names names) {
    const std::set<std::string> known(added.begin(), added.end());
    std::erase_if(names, [&](const std::string& name) { return !known.contains(name); });
    if (names == added) return;
    for (const std::string& name : names) items_of(model, key).push_back(text_node(name));
  }

  void note_on(const Names& names, const char* what) {
    if (!names.empty()) file_.notes.push_back(fmt::format("these {}: {}", what, join(names, ", ")));
  }

  // A link is free if it is the root of a floating model, or on a `floating` joint to the world.
  bool is_free(const urdf::Link& link) const {
    if (!link.parent_joint) return options_->floating.value_or(false);
    if (!is_world(*link.getParent())) return false;
    const int type = link.parent_joint->type;
    return type == urdf::Joint::FIXED
               ? options_->floating.value_or(false)
               : type == urdf::Joint::FLOATING && options_->floating.value_or(true);
  }

  void add_body(const urdf::Link& link) {
    Node body = map_node({{"name", text_node(link.name)}});
    body.place = file_.links.at(link.name);
    link_names_.push_back(link.name);
    if (const auto& joint = link.parent_joint;
        joint && (joint->type == urdf::Joint::REVOLUTE || joint->type == urdf::Joint::CONTINUOUS ||
                  joint->type == urdf::Joint::PRISMATIC))
      joint_names_.push_back(joint->name);
    if (is_free(link) && link.parent_joint)
      put_pose(body, transform_of(link.parent_joint->parent_to_joint_origin_transform));
    if (link.inertial) add_inertia(link, body);
    Node shapes = list_node({});
    for (const auto& collision : link.collision_array)
      shapes.items.push_back(shape_of(*collision, body.place));
    if (!shapes.items.empty()) put(body, "shapes", shapes);
    if (!shapes.items.empty() && file_.friction.contains(link.name))
      put(body, "mu", number_node(file_.friction.at(link.name)));
    if (!link.inertial && shapes.items.empty()) put(body, "mass", number_node(0));
    if (moves_no_mass(link) && !is_free(link)) weigh_bare_link(link, body);
    if (!link.inertial && !shapes.items.empty() && (link.parent_joint || is_free(link)))
      weighed_.push_back(link.name);
    if (link.parent_joint && lacks_a_limit(*link.parent_joint))
      unlimited_.push_back(link.parent_joint->name);
    if (!is_free(link))
      put(body, "joint",
          link.parent_joint ? joint_of(link) : map_node({{"type", text_node("fixed")}}));
    bodies_.items.push_back(std::move(body));
  }

  void note_repair(const urdf::Link& link, const std::string& what) {
    file_.notes.push_back(fmt::format("repaired `{}`, on line {}: {}", link.name,
                                      file_.links.at(link.name).line, what));
  }

  void add_inertia(const urdf::Link& link, Node& body) {
    const double mass = link.inertial->mass;
    Tensor inertia = inertia_in_link(*link.inertial);
    const bool is_fixed =
        !is_free(link) && (!link.parent_joint || link.parent_joint->type == urdf::Joint::FIXED);
    put(body, "mass", number_node(mass));
    if (mass == 0) return;
    put(body, "com", vector_node(vector_of(link.inertial->origin.position)));
    const bool is_point = inertia == Tensor{};
    if (is_point && options_->repair && !is_fixed) {
      if (!link.collision_array.empty())
        return note_repair(link, "it had no inertia, and takes that of its shapes");
      inertia = ball_of_1_cm(mass);
      note_repair(link, "it had no inertia, and takes that of a ball of 1 cm radius");
    }
    std::optional<Tensor> repaired = options_->repair ? repaired_inertia(inertia) : std::nullopt;
    const bool is_as_in_newton = !repaired;
    if (is_as_in_newton) repaired = repaired_as_in_newton(inertia);
    if (repaired && is_point) {
      points_.push_back(link.name);
    } else if (repaired) {
      note_repair(link, fmt::format("its inertia {} became {}{}", to_text(inertia_node(inertia)),
                                    to_text(inertia_node(*repaired)),
                                    is_as_in_newton ? ", as in Newton" : ""));
    }
    put(body, "inertia", inertia_node(repaired.value_or(inertia)));
  }

  // A joint that moves no mass has no equation of motion. A tenth of a gram gives it one.
  void weigh_bare_link(const urdf::Link& link, Node& body) {
    constexpr double kMass = 1e-4;  // kg
    put(body, "mass", number_node(kMass));
    put(body, "inertia", list_node({number_node(1e-6), number_node(1e-6), number_node(1e-6)}));
    note_repair(link, "its joint moved no mass, so it has 0.1 g and an inertia of 1e-6 kg·m²");
  }

  Node shape_of(const urdf::Collision& collision, const SourceLocation& place) const {
    Node shape = map_node();
    const urdf::Geometry* form = collision.geometry.get();
    if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(form))
      put(shape, "sphere", number_node(sphere->radius));
    if (const auto* box = dynamic_cast<const urdf::Box*>(form))
      put(shape, "box", vector_node(vector_of(box->dim) * 0.5));
    if (const auto* round = dynamic_cast<const urdf::Cylinder*>(form))
      put(shape, collision.name == kCapsuleName ? "capsule" : "cylinder",
          list_node({number_node(round->radius), number_node(round->length / 2)}));
    if (const auto* mesh = dynamic_cast<const urdf::Mesh*>(form)) {
      const auto known = file_.meshes.find(mesh->filename);
      shape.place = known != file_.meshes.end() ? known->second : place;
      const std::filesystem::path found =
          find_mesh(mesh->filename, folder_, *options_, shape.place);
      Node& entry = put(shape, "mesh", map_node({{"file", text_node(found.string())}}));
      if (vector_of(mesh->scale) != Vector{1, 1, 1})
        put(entry, "scale", vector_node(vector_of(mesh->scale)));
    }
    put_pose(shape, transform_of(collision.origin));
    return shape;
  }

  // A planar joint has two prismatic dofs and a revolute one. A floating joint below the root has
  // all six.
  static Node dofs_of(const urdf::Joint& joint) {
    const Vector normal =
        joint.type == urdf::Joint::PLANAR ? vector_of(joint.axis) : Vector{0, 0, 1};
    const Vector second = perpendicular_to(normal);
    const Vector first = cross(second, normal);
    const auto axis = [](const char* type, const Vector& direction) {
      return map_node({{"type", text_node(type)}, {"axis", vector_node(direction)}});
    };
    if (joint.type == urdf::Joint::PLANAR)
      return list_node(
          {axis("prismatic", first), axis("prismatic", second), axis("revolute", normal)});
    return list_node({axis("prismatic", first), axis("prismatic", second),
                      axis("prismatic", normal), axis("revolute", first), axis("revolute", second),
                      axis("revolute", normal)});
  }

  static void add_axis(const urdf::Joint& joint, Node& node) {
    put(node, "axis", vector_node(vector_of(joint.axis)));
    const urdf::JointLimits& limits = *joint.limits;
    if (joint.type != urdf::Joint::CONTINUOUS && has_bounds(limits))
      put(node, "limits", list_node({number_node(limits.lower), number_node(limits.upper)}));
    for (const auto& [key, value] : {std::pair("effort_limit", limits.effort),
                                     {"velocity_limit", limits.velocity},
                                     {"damping", joint.dynamics->damping},
                                     {"friction", joint.dynamics->friction}}) {
      if (value > 0) put(node, key, number_node(value));
    }
    if (joint.mimic)
      put(node, "mimic",
          map_node({{"joint", text_node(joint.mimic->joint_name)},
                    {"ratio", number_node(joint.mimic->multiplier)},
                    {"offset", number_node(joint.mimic->offset)}}));
  }

  void expect_leader(const urdf::Joint& joint, const SourceLocation& place) const {
    const std::string& leader = joint.mimic->joint_name;
    if (file_.joints.contains(leader)) return;
    Names joints;
    for (const auto& entry : file_.joints) joints.push_back(entry.first);
    throw InputError(
        place, fmt::format("`{}` mimics `{}`, and no joint has that name", joint.name, leader),
        "correct its <mimic>; " + suggest(leader, joints));
  }

  Node joint_of(const urdf::Link& link) const {
    const urdf::Joint& joint = *link.parent_joint;
    const bool is_on_world = is_world(*link.getParent());
    std::string type = joint.type == urdf::Joint::PRISMATIC ? "prismatic" : "revolute";
    if (joint.type == urdf::Joint::PLANAR || joint.type == urdf::Joint::FLOATING) type = "d6";
    if (joint.type == urdf::Joint::FIXED || (joint.type == urdf::Joint::FLOATING && is_on_world))
      type = "fixed";
    Node node = map_node({{"name", text_node(joint.name)}, {"type", text_node(type)}});
    node.place = file_.joints.at(joint.name);
    if (!is_on_world) put(node, "parent", text_node(joint.parent_link_name));
    put_pose(node, transform_of(joint.parent_to_joint_origin_transform), "parent_anchor",
             "parent_rpy");
    if (joint.mimic && type != "fixed") expect_leader(joint, node.place);
    if (type == "d6") put(node, "axes", dofs_of(joint));
    if (type == "revolute" || type == "prismatic") add_axis(joint, node);
    return node;
  }

  std::filesystem::path folder_;
  UrdfFile file_;
  const ImportOptions* options_;
  Node bodies_ = list_node({});
  Names link_names_, joint_names_;  // As they were added. The joints are hinges and slides.
  Names weighed_, points_;          // Links that get their mass from shapes; links with no inertia.
  Names unlimited_;                 // Joints whose <limit> is incomplete.
};

}  // namespace

Node read_urdf(const std::filesystem::path& file, const std::shared_ptr<const Source>& source,
               const ImportOptions& options) {
  return UrdfReader(file, source, options).read();
}

}  // namespace steel_sweep
