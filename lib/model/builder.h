// Makes a Model from bodies, joints, mimics, loops, tendons and actuators.
//
// Bodies are known by the index that add_body returns, and kNoBody stands for the world. Every
// function throws InputError, at the `place` of the part that is at fault.
#pragma once

#include "lib/base/error.h"
#include "lib/model/model.h"

namespace steel_sweep {

struct BodySpec : BodyParameters {
  std::string name;
  SourceLocation place;
  bool is_static = false, is_kinematic = false;

  Transform pose;
  Transform frame;  // The frame that stands for the world to this body's joint.
  // Whether the pose was given. If so, a joint without a parent anchor derives one from the pose.
  bool has_position = false, has_rotation = false;
  Vector velocity;          // m/s, of the centre of mass
  Vector angular_velocity;  // rad/s

  // Each of these three overrides the value computed from the shapes.
  std::optional<double> mass;     // kg in all, shared out as the shapes' own masses are
  std::optional<Tensor> inertia;  // kg·m², about the centre of mass
  std::optional<Vector> centre;   // m, of mass
  std::optional<double>
      inertia_mass;  // kg. If set, `inertia` holds at this mass, and scales with the mass.
  std::vector<ShapeSpec> shapes;
};

struct JointFrames {
  std::optional<Vector> parent_anchor;  // m, in the parent's frame
  std::optional<Rotation> parent_frame;
  Transform child_anchor;
};

struct DofSpec : DofParameters {
  std::string name = {};  // If empty, it is named after its joint.
};

struct JointSpec : ModelJoint, JointFrames {
  std::string name;
  int parent = kNoBody;
  std::vector<DofSpec> dofs;  // A ball has three, and a fixed joint none.
  SourceLocation place;       // Where the parent is named.
};

// q_follower = ratio·q_leader + offset, between the joints of two bodies.
struct MimicSpec {
  int follower = kNoBody, leader = kNoBody;
  double ratio = 1, offset = 0;
  SourceLocation place = {};
  SoftParameters softness = {};
};

struct LoopShape {
  std::string name;
  JointType type = JointType::kBall;
  Vector child_anchor;                  // m
  std::optional<Vector> parent_anchor;  // m; by default where the child's is at the start
  Vector axis = {0, 0, 1};              // Unit, in the child's frame.
  SoftParameters softness = {};
  bool collide_parent = false;
};

struct LoopSpec : LoopShape {
  int parent = kNoBody, child = kNoBody;
  SourceLocation place;
};

class ModelBuilder {
 public:
  // If `ground` is given, adds the plane z = 0 with that material.
  explicit ModelBuilder(const std::optional<Material>& ground = std::nullopt);

  void set_gravity(const Vector& gravity) { model_.gravity = gravity; }
  void set_cloth(const Cloth& cloth) { model_.cloth = cloth; }
  int add_body(const BodySpec& body);
  // Hangs a dynamic body from its parent. Joints may be added in any order.
  void add_joint(int child, JointSpec joint);
  void add_mimic(const MimicSpec& mimic) { mimics_.push_back(mimic); }
  void add_loop(const LoopSpec& loop) { loops_.push_back(loop); }
  // An element's bodies are the builder's, and its `dof` counts from the first of its body's joint.
  int add_transmission(ModelTransmission transmission);
  void add_actuator(const std::string& name, const ActuatorParameters& parameters,
                    int transmission);
  // Shapes are numbered as they were added, after the ground. A pair's last rules hold.
  void add_pair(int first, int second, PairRules rules);
  const std::vector<ModelShape>& shapes() const { return model_.shapes; }
  // Keeps two moving bodies from colliding.
  void exclude(int first, int second) { exclude_moving(moving(first), moving(second)); }

  // Sorts the bodies into articulations and numbers their dofs. The builder cannot be reused.
  Model finalize();

 private:
  // What is kept of a BodySpec until `finalize`.
  struct AddedBody {
    int moving;  // In Model::bodies, or kNoBody if it is static.
    Transform pose, frame;
    bool has_position, has_rotation;
    bool is_bare_frame;  // It has no shape, and a mass of 0 was given.
    SourceLocation place;
    std::optional<JointSpec> joint = {};
  };

  int moving(int body) const { return body == kNoBody ? kNoBody : at(added_, body).moving; }
  const AddedBody& added(std::size_t body) const { return at(added_, model_.bodies[body].owner); }
  // Returns the body's index in Model::bodies, or kNoBody if it is static or kinematic.
  int dynamic(int body) const {
    const int index = moving(body);
    return index == kNoBody || at(model_.bodies, index).info.role == Role::kKinematic ? kNoBody
                                                                                      : index;
  }
  std::string name_of(int body) const {
    return body == kNoBody ? "world" : at(model_.labels.owners, body);
  }
  void exclude_moving(int first, int second);

  std::vector<std::size_t> parents_first() const;
  void place_anchors(std::size_t index, std::vector<Transform>& zero_poses);
  std::vector<int> connect_links();
  void make_articulations(const std::vector<std::size_t>& order);
  void number_dofs(std::size_t index);
  void compile_mimics();
  void compile_loops();
  void compile_element(ModelElement& element) const;
  void compile_transmissions();
  void check_masses() const;

  Model model_;
  std::vector<AddedBody> added_;
  std::vector<MimicSpec> mimics_;
  std::vector<LoopSpec> loops_;
};

// Throws InputError for a moving body whose mass or inertia cannot be simulated.
MassProperties mass_properties(const BodySpec& body);

// An InputError that `steel-sweep check` lists as a finding.
class InertiaError : public InputError {
 public:
  InertiaError(const BodySpec& body, const std::string& cause, const std::string& remedy)
      : InputError(body.place, cause, remedy),
        name(body.name),
        place(body.place),
        words(cause + "; " + remedy) {}

  std::string name;
  SourceLocation place;
  std::string words;
};

}  // namespace steel_sweep
