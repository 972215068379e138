#include "lib/remote/newton_scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lib/remote/coordinates.h"
#include "lib/remote/newton_joints.h"
#include "lib/remote/python_text.h"

namespace steel_sweep {
namespace {

using python::call;
using python::keyword;
using python::literal;

// The scene's defaults are Newton's, so only the rest is written. The bodies carry the mass.
Names material_arguments(const Material& material) {
  static constexpr std::array<std::pair<const char*, double Material::*>, 9> kKeys = {
      {{"mu", &Material::mu},
       {"restitution", &Material::restitution},
       {"gap", &Material::gap},
       {"margin", &Material::margin},
       {"ke", &Material::ke},
       {"kd", &Material::kd},
       {"kf", &Material::kf},
       {"mu_torsional", &Material::mu_torsional},
       {"mu_rolling", &Material::mu_rolling}}};
  Names arguments = {"density=0.0"};
  for (const auto& [name, key] : kKeys) {
    if (material.*key != Material().*key) arguments.push_back(keyword(name, material.*key));
  }
  if (material.resists_twist())
    arguments.push_back(std::string("friction_mode=newton.ShapeFrictionMode.SLIDING_TORSIONAL") +
                        (material.resists_roll() ? "_ROLLING" : ""));
  if (material.collision_group != 1)
    arguments.push_back(fmt::format("collision_group={}", material.collision_group));
  if (!material.collide)
    arguments.insert(arguments.end(),
                     {"has_shape_collision=False", "has_particle_collision=False"});
  return arguments;
}

std::string inertia_argument(const Tensor& inertia) {
  const auto& [x, y, z] = inertia;
  if (x.y == 0 && x.z == 0 && y.z == 0)
    return "inertia=wp.diag(wp.vec3" + python::tuple({x.x, y.y, z.z}) + ")";
  return "inertia=wp.mat33" + literal(std::vector{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z});
}

Names size_arguments(const SceneShape& shape) {
  const auto [x, y, z] = shape.size;
  if (shape.kind == ShapeKind::kBox) return {keyword("hx", x), keyword("hy", y), keyword("hz", z)};
  if (shape.kind == ShapeKind::kEllipsoid)
    return {keyword("rx", x), keyword("ry", y), keyword("rz", z)};
  if (shape.kind == ShapeKind::kSphere) return {keyword("radius", x)};
  return {keyword("radius", x), keyword("half_height", y)};
}

class SceneWriter {
 public:
  SceneWriter(const Run& run, const Solver& solver)
      : run_(&run),
        model_(&run.model()),
        start_(start_states(run.model(), {}, 0)),
        solver_(&solver) {}

  std::string write() {
    // A bare link has no shape to bring it in.
    std::size_t bodies = 0;
    for (const ModelShape& shape : model_->shapes) {
      while (static_cast<int>(bodies) <= shape.body) add_body(bodies++);
      add_shape(shape);
    }
    while (bodies < model_->bodies.size()) add_body(bodies++);
    add_finished_articulation();
    text_ += newton_loops_and_filters(*model_);
    add_start();
    if (model_->scene.cloth) add_cloth(*model_->scene.cloth);
    return materials_ + text_;
  }

 private:
  // A joint finds the shapes that it keeps apart when it is added, so it waits for them.
  void add_finished_articulation() {
    if (finished_articulation_ != nullptr)
      text_ += newton_articulation(*model_, *std::exchange(finished_articulation_, nullptr));
  }

  void add_start() {
    const CoordinateLayout layout(*model_, Family::kNewton);
    std::vector<double> numbers;
    layout.write({run_, start_states(*model_, {}, 0)}, numbers);
    const auto positions = static_cast<std::ptrdiff_t>(layout.size().position);
    const std::vector speeds(numbers.begin() + positions, numbers.end());
    numbers.resize(layout.size().position);
    const auto assign = [&](const char* name, const std::vector<double>& values) {
      Names items;
      for (const double value : values) items.push_back(literal(value));
      items.back() += values.size() == 1 ? "," : "";
      text_ += call(fmt::format("builder.{}[:{}] = ", name, values.size()), items);
    };
    if (!model_->articulations.empty() && !numbers.empty()) assign("joint_q", numbers);
    if (std::ranges::any_of(speeds, [](double speed) { return speed != 0; }))
      assign("joint_qd", speeds);
  }

  // Steel's own per-body attributes.
  void add_attributes(const SceneBody& source, Names& arguments) const {
    if (!solver_->has(Feature::kDepenetrationLimit)) return;
    Names entries;
    const auto add = [&](const char* name, double SceneBody::*key) {
      if (source.*key != SceneBody().*key)
        entries.push_back(fmt::format(R"("steel:rigid_body_{}": {})", name, literal(source.*key)));
    };
    add("linear_damping", &SceneBody::linear_damping);
    add("angular_damping", &SceneBody::angular_damping);
    add("max_depenetration_velocity", &SceneBody::max_depenetration_velocity);
    if (!entries.empty()) arguments.push_back("custom_attributes={" + join(entries, ", ") + "}");
  }

  void add_body(std::size_t index) {
    add_finished_articulation();
    const ModelBody& body = model_->bodies[index];
    const SceneBody& source = model_->source_of(index);
    Names arguments = {"label=" + python::text_literal(source.name),
                       "xform=" + python::transform(pose_of(body, start_[index]))};
    if (source.path)
      arguments.insert(arguments.end(), {"is_kinematic=True", "mass=1.0",
                                         inertia_argument({{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})});
    if (body.mass > 0)
      arguments.insert(arguments.end(),
                       {keyword("mass", body.mass), inertia_argument(body.inertia)});
    if (body.centre != Vector{}) arguments.push_back("com=wp.vec3" + python::tuple(body.centre));
    add_attributes(source, arguments);
    const bool is_link = body.info.articulation != kernels::kNoArticulation;
    text_ += call(is_link ? "body = builder.add_link" : "body = builder.add_body", arguments);
    if (is_link &&
        index == std::ranges::max(at(model_->articulations, body.info.articulation).links))
      finished_articulation_ = &at(model_->articulations, body.info.articulation);
  }

  std::string name_of(const Material& material) {
    const Names arguments = material_arguments(material);
    const auto found = std::ranges::find(known_, arguments);
    std::string name = fmt::format("material_{}", found - known_.begin());
    if (found != known_.end()) return name;
    known_.push_back(arguments);
    materials_ += call(name + " = builder.ShapeConfig", arguments);
    return name;
  }

  void add_shape(const ModelShape& shape) {
    const std::string material = "cfg=" + name_of(shape.material);
    if (shape.kind == ShapeKind::kPlane) {
      text_ += call("builder.add_ground_plane", {material});
      return;
    }
    Names arguments = {shape.body == kNoBody ? "-1" : "body"};
    if (shape.pose.position != Vector{} || shape.pose.rotation != Rotation{})
      arguments.push_back("xform=" + python::transform(shape.pose));
    const std::string form =
        shape.kind == ShapeKind::kHull ? "convex_hull" : name_of_kind(shape.kind);
    for (std::string& argument :
         shape.mesh ? Names{"mesh=" + name_of(*shape.mesh)} : size_arguments(shape))
      arguments.push_back(std::move(argument));
    arguments.push_back(material);
    text_ += call("builder.add_shape_" + form, arguments);
  }

  std::string name_of(const Mesh& mesh) {
    const auto found = std::ranges::find(meshes_, &mesh);
    std::string name = fmt::format("mesh_{}", found - meshes_.begin());
    if (found != meshes_.end()) return name;
    meshes_.push_back(&mesh);
    Names points;
    for (const Vector& point : mesh.points) points.push_back(python::tuple(point));
    Names corners;
    for (const auto& [a, b, c] : mesh.triangles)
      corners.push_back(fmt::format("{}, {}, {}", a, b, c));
    materials_ += call("points = ", points) + call("corners = ", corners) +
                  call(name + " = newton.Mesh", {"points", "corners", "compute_inertia=False"});
    return name;
  }

  // Each solver has its own model of cloth: springs, triangles, or triangles with a grain.
  Names cloth_material(const Cloth& cloth) const {
    const auto thrice = [](double value) {
      return "wp.vec3" + python::tuple({value, value, value});
    };
    if (solver_->maker_name == "SolverStyle3D")
      return {"tri_aniso_ke=" + thrice(cloth.stiffness), "edge_aniso_ke=" + thrice(cloth.bending)};
    Names arguments = {keyword("tri_ke", cloth.stiffness), keyword("tri_ka", cloth.stiffness),
                       keyword("edge_ke", cloth.bending)};
    if (solver_->maker_name != "SolverXPBD") return arguments;
    arguments.insert(arguments.end(), {"add_springs=True", keyword("spring_ke", cloth.stiffness),
                                       keyword("spring_kd", cloth.damping)});
    return arguments;
  }

  void add_cloth(const Cloth& cloth) {
    const auto& [axis, w] = cloth.pose.rotation;
    const Vector corner = cloth.pose * Vector{-cloth.size[0] / 2, -cloth.size[1] / 2, 0};
    Names arguments = {"pos=wp.vec3" + python::tuple(corner),
                       "rot=wp.quat" + literal(std::vector{axis.x, axis.y, axis.z, w}),
                       "vel=wp.vec3()",
                       fmt::format("dim_x={}", cloth.cells[0]),
                       fmt::format("dim_y={}", cloth.cells[1]),
                       keyword("cell_x", cloth.size[0] / cloth.cells[0]),
                       keyword("cell_y", cloth.size[1] / cloth.cells[1]),
                       keyword("mass", cloth.particle_mass()),
                       keyword("particle_radius", cloth.radius),
                       keyword("tri_kd", cloth.damping)};
    for (const std::string& edge : cloth.pinned) arguments.push_back("fix_" + edge + "=True");
    for (const std::string& argument : cloth_material(cloth)) arguments.push_back(argument);
    const bool has_own = solver_->maker_name == "SolverStyle3D";
    if (has_own) arguments.insert(arguments.begin(), "builder");
    text_ += call(has_own ? "newton.solvers.style3d.add_cloth_grid" : "builder.add_cloth_grid",
                  arguments);
  }

  const Run* run_;
  const Model* model_;
  States start_;
  const Solver* solver_;
  const Articulation* finished_articulation_ = nullptr;
  std::vector<Names> known_;
  std::vector<const Mesh*> meshes_;
  std::string materials_, text_;
};

}  // namespace

std::string newton_scene(const Run& run, const Solver& solver) {
  return SceneWriter(run, solver).write();
}

}  // namespace steel_sweep
