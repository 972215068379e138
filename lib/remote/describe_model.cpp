#include "lib/remote/describe_model.h"

#include <fmt/core.h>

#include "lib/model/fields.h"
#include "lib/model/softness.h"
#include "lib/remote/coordinates.h"
#include "lib/remote/describe_parts.h"
#include "lib/remote/engine_options.h"

namespace steel_sweep {
namespace {

using Json = nlohmann::ordered_json;

Json joint_json(JointType type, int parent, const Transform& on_parent, int child,
                const Transform& on_child, bool collide_parent) {
  constexpr std::array<const char*, 5> kTypes = {"revolute", "prismatic", "ball", "fixed", "d6"};
  return {{"type", kTypes.at(static_cast<std::size_t>(type))},
          {"parent", parent},
          {"child", child},
          {"parent_xform", pose_json(on_parent)},
          {"child_xform", pose_json(on_child)},
          {"collide_parent", collide_parent}};
}

// A world without a table is steered by its caller, who may give any dof a target velocity.
bool has_target_velocity(const WorldConfig& config, std::size_t dof) {
  const ControlTableView table = config.control_table();
  for (int tick = 0; config.controls && tick < table.ticks; ++tick) {
    if (table.at_tick(tick).dofs[dof].target_velocity != 0) return true;
  }
  return !config.controls || config.is_steered;
}

// A file's own defaults may differ from ours, so the engine is then told of every field.
bool states_defaults(const WorldConfig& config) { return config.file != nullptr; }

// Returns a dof's target, target velocity and force, or null if they can change.
Json steady_controls(const WorldConfig& config, std::size_t dof) {
  if (!config.controls || config.is_steered) return nullptr;
  const ControlTableView table = config.control_table();
  const DofControl first = table.at_tick(0).dofs[dof];
  for (int tick = 1; tick < table.ticks; ++tick) {
    if (!(table.at_tick(tick).dofs[dof] == first)) return nullptr;
  }
  return {first.target, first.target_velocity, first.force};
}

Json body_json(const WorldConfig& config, const Solver& solver, std::size_t index,
               const BodyState& start) {
  constexpr std::array<const char*, 5> kRoles = {"free", "kinematic", "floating", "link", "link"};
  const Model& model = *config.model;
  const ModelBody& body = model.bodies[index];
  const auto& [x, y, z] = body.inertia;
  const bool has_own_damping = solver.has(Feature::kOwnAngularDamping);
  const bool is_mujoco = solver.family == Family::kMujoco;
  Json json = {{"label", model.body_name(index)},
               {"role", kRoles.at(static_cast<std::size_t>(body.info.role))},
               {"pose", pose_json(pose_of(body, start))},
               {"mass", body.mass},
               {"com", body.centre.components()},
               {"inertia", {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}},
               {"fields", has_own_damping || is_mujoco
                              ? fields_json(kBodyFields, body, solver.family, is_mujoco)
                              : Json::object()}};
  if (body.info.role < Role::kJointed) return json;

  Json& joint = json["joint"] =
      joint_json(model.joints[index].type, body.info.parent, body.parent_anchor,
                 static_cast<int>(index), body.child_anchor, model.joints[index].collide_parent);
  if (is_mujoco || config.file)
    joint["zero_pose"] = pose_json(body.parent_anchor * inverse(body.child_anchor));
  joint["dofs"] = Json::array();
  for (int number = body.info.first_dof; number < body.info.first_dof + body.info.dof_count;
       ++number) {
    const ModelDof& dof = at(model.dofs, number);
    Json& dof_json = joint["dofs"].emplace_back(
        Json{{"axis", dof.direction.components()},
             {"is_angular", dof.is_angular},
             {"has_target_velocity", has_target_velocity(config, static_cast<std::size_t>(number))},
             {"fields",
              fields_json(kDofFields, dof.as_solved(), solver.family, states_defaults(config))}});
    if (is_mujoco) dof_json["fields"].update(softness_json(dof.softness));
    if (dof.is_bounded()) dof_json["limits"] = {dof.lower, dof.upper};
  }
  return json;
}

Json mesh_json(const Mesh& mesh, Family family) {
  // Newton decomposes a mesh itself, and MuJoCo takes our parts.
  const Surface& surface =
      family == Family::kNewton && mesh.form == CollideAs::kDecompose ? mesh.source : mesh;
  std::vector<double> points;
  for (const Vector& point : surface.points)
    points.insert(points.end(), {point.x, point.y, point.z});
  std::vector<int> corners;
  for (const Triangle& triangle : surface.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  return {{"points", points},
          {"triangles", corners},
          {"field_columns", mesh.field_columns},
          {"part_ends", surface.group_ends}};
}

void add_shapes(const WorldConfig& config, Family family, Json& scene) {
  const Model& model = *config.model;
  Json shapes = Json::array();
  Json meshes = Json::array();
  std::map<const Mesh*, std::size_t> indices;
  for (const ModelShape& shape : model.shapes) {
    const Material& material = shape.material;
    Json& shape_json = shapes.emplace_back(
        Json{{"body", shape.body},
             {"kind", name_of_kind(shape.kind)},
             {"size", shape.size.components()},
             {"pose", pose_json(shape.pose)},
             {"condim", material.condim},
             {"collide", material.collide},
             {"group", material.collision_group},
             {"fields", fields_json(kMaterialFields, material, family, states_defaults(config))}});
    if (config.file)
      shape_json["owner"] =
          shape.owner == kNoBody ? Json() : Json(at(model.labels.owners, shape.owner));
    if (material.collide_as != CollideAs::kAuto)
      shape_json.update({{"collide_as", name_of(material.collide_as)},
                         {"sdf_resolution", material.sdf_resolution}});
    if (!shape.mesh) continue;
    shape_json["form"] = name_of(shape.mesh->form);
    const auto [entry, is_new] = indices.emplace(shape.mesh.get(), meshes.size());
    if (is_new) meshes.push_back(mesh_json(*shape.mesh, family));
    shape_json["mesh"] = entry->second;
  }
  scene["shapes"] = std::move(shapes);
  scene["meshes"] = std::move(meshes);
}

void add_couplings(const Model& model, Json& scene) {
  scene["mimics"] = Json::array();
  for (const auto& mimic : model.mimics) {
    scene["mimics"].push_back({{"follower", at(model.dofs, mimic.follower).body},
                               {"leader", at(model.dofs, mimic.leader).body},
                               {"ratio", mimic.ratio},
                               {"offset", mimic.offset}});
  }
  scene["loops"] = Json::array();
  for (const ModelLoop& loop : model.loops) {
    scene["loops"].emplace_back(
        joint_json(loop.type, loop.parent, loop.parent_anchor, loop.child, loop.child_anchor,
                   loop.parent == kNoBody || loop.collide_parent))["axis"] = loop.axis.components();
  }
}

void add_slots(const Model& model, const CoordinateLayout& layout, Json& scene) {
  scene["dof_slots"] = Json::array();
  for (const std::size_t dof : scalar_dofs(model))
    scene["dof_slots"].push_back({layout.of_dof(dof).position, layout.of_dof(dof).speed});
  scene["body_slots"] = scene["kinematic_slots"] = Json::array();
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    scene["body_slots"].push_back({layout.of_body(body).position, layout.of_body(body).speed});
    if (model.bodies[body].info.role == Role::kKinematic)
      scene["kinematic_slots"].push_back(
          {body, layout.of_body(body).position, layout.of_body(body).speed});
  }
}

// The pairs of shapes that must not collide, and that Newton's groups and joints do not keep apart.
Json newton_filter_pairs(const Model& model) {
  const auto hangs_from = [&](int child, int parent) {
    return at(model.bodies, child).info.parent == parent && !at(model.joints, child).collide_parent;
  };
  const auto has_masks = [](const ModelShape& shape) {
    return shape.material.contype != 1 || shape.material.conaffinity != 1;
  };
  Json pairs = Json::array();
  if (model.articulations.empty() && model.exclusions.empty() && model.pairs.empty() &&
      std::ranges::none_of(model.shapes, has_masks))
    return pairs;
  for (std::size_t first = 0; first < model.shapes.size(); ++first) {
    for (std::size_t second = first + 1; second < model.shapes.size(); ++second) {
      const ModelShape& a = model.shapes[first];
      const ModelShape& b = model.shapes[second];
      if (a.body == b.body) continue;
      const bool is_excluded = a.body != kNoBody && b.body != kNoBody && groups_meet(a, b) &&
                               !may_collide(model, first, second) && !hangs_from(a.body, b.body) &&
                               !hangs_from(b.body, a.body);
      const bool is_listed =
          model.pairs.contains({static_cast<int>(first), static_cast<int>(second)});
      if (is_listed ? !may_collide(model, first, second)
                    : is_excluded || !share_bit(a.material, b.material))
        pairs.push_back({first, second});
    }
  }
  return pairs;
}

Json cloth_json(const Cloth& cloth) {
  const auto [width, length] = cloth.size;
  return {{"size", cloth.size},
          {"corner", pose_json(cloth.pose * Transform{{-width / 2, -length / 2, 0}, {}})},
          {"grid",
           {{"dim_x", cloth.cells[0]},
            {"dim_y", cloth.cells[1]},
            {"cell_x", width / cloth.cells[0]},
            {"cell_y", length / cloth.cells[1]},
            {"mass", cloth.particle_mass()},
            {"particle_radius", cloth.radius}}},
          {"pinned", cloth.pinned},
          {"stiffness", cloth.stiffness},
          {"bending", cloth.bending},
          {"damping", cloth.damping}};
}

// To Newton, a free or kinematic body is an articulation of its own.
void add_newton_parts(const Model& model, const CoordinateLayout& layout, Json& scene) {
  Json articulations = Json::array();
  int current = kernels::kNoArticulation;
  for (const std::size_t body : layout.order()) {
    const int articulation = model.bodies[body].info.articulation;
    if (std::exchange(current, articulation) != articulation ||
        articulation == kernels::kNoArticulation)
      articulations.push_back(Json::array());
    articulations.back().push_back(body);
  }
  scene["articulations"] = std::move(articulations);
  scene["filter_pairs"] = newton_filter_pairs(model);
  if (model.cloth) scene["cloth"] = cloth_json(*model.cloth);
}

// MuJoCo gets a thin plate for each triangle of a mesh that is static, or whose triangles are asked
// for. It takes any other mesh as its hull.
bool is_in_plates(const ModelShape& shape) {
  return shape.kind == ShapeKind::kMesh && shape.mesh->field_columns == 0 &&
         shape.mesh->group_ends.empty() &&
         (shape.body == kNoBody || shape.material.collide_as != CollideAs::kAuto);
}

// Sorts the shapes into classes that collide alike, and gives each class one bit of MuJoCo's masks.
void add_mujoco_masks(const Model& model, Json& shapes) {
  const auto is_immovable = [&](const ModelShape& shape) {
    return part_of(model, shape) == kNoBody;
  };
  std::vector<const ModelShape*> classes;
  const auto class_of = [&](const ModelShape& shape) {
    const auto is_alike = [&](const ModelShape* other) {
      return group_of(*other) == group_of(shape) &&
             other->material.contype == shape.material.contype &&
             other->material.conaffinity == shape.material.conaffinity &&
             is_immovable(*other) == is_immovable(shape);
    };
    return static_cast<std::size_t>(std::ranges::find_if(classes, is_alike) - classes.begin());
  };
  for (const ModelShape& shape : model.shapes) {
    if (class_of(shape) == classes.size()) classes.push_back(&shape);
  }
  if (classes.size() > 31) throw RunError("MuJoCo can tell at most 31 collision groups apart");
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    const ModelShape& shape = model.shapes[index];
    unsigned meets = 0;
    for (std::size_t other = 0; other < classes.size(); ++other) {
      if (groups_meet(shape, *classes[other]) &&
          !(is_immovable(shape) && is_immovable(*classes[other])))
        meets |= 1U << other;
    }
    shapes[index].update({{"contype", 1U << class_of(shape)}, {"conaffinity", meets}});
  }
}

// Returns the pairs of shapes whose `mu` MuJoCo would combine in another way than the run does.
// There are none if the run sets `fricmix`.
Json mujoco_combined_pairs(const WorldConfig& config) {
  const Model& model = *config.model;
  Json pairs = Json::array();
  const kernels::Combine mode = config.options.friction_combine;
  if (config.file || mode == kernels::Combine::kMax) return pairs;
  const Option* mixing = find_option(config.solver->options, "fricmix");
  if (mixing != nullptr && is_changed(*mixing, config.engine_settings)) return pairs;
  for (std::size_t first = 0; first < model.shapes.size(); ++first) {
    for (std::size_t second = first + 1; second < model.shapes.size(); ++second) {
      const ModelShape& a = model.shapes[first];
      const ModelShape& b = model.shapes[second];
      if ((a.material.mu != b.material.mu || mode == kernels::Combine::kMultiply) &&
          a.material.priority == b.material.priority &&
          !model.pairs.contains({static_cast<int>(first), static_cast<int>(second)}) &&
          may_collide(model, first, second) && !is_in_plates(a) && !is_in_plates(b))
        pairs.push_back({first, second});
    }
  }
  return pairs;
}

void add_mujoco_parts(const WorldConfig& config, const CoordinateLayout& layout, Json& scene) {
  constexpr std::size_t kMaxPlates = 5000;
  const Model& model = *config.model;
  for (std::size_t index = 0; index < model.shapes.size(); ++index) {
    const ModelShape& shape = model.shapes[index];
    if (is_in_plates(shape) && shape.mesh->triangles.size() > kMaxPlates)
      throw RunError(
          fmt::format("MuJoCo takes a mesh as one geom for each triangle, and we give it at most "
                      "{}; set `collide_as` to `hull` or `decompose`",
                      kMaxPlates));
    for (std::size_t other = 0; other < index && is_in_plates(shape); ++other) {
      if (is_in_plates(model.shapes[other]) && may_collide(model, other, index))
        throw RunError(
            "in MuJoCo the triangles of two meshes pass through each other; set `collide_as` to "
            "`decompose`");
    }
    if (shape.kind == ShapeKind::kMesh && shape.body != kNoBody && shape.mesh->group_ends.empty() &&
        !is_in_plates(shape))
      scene["shapes"][index]["kind"] = "hull";
    for (const Field<Material>& field : kMaterialFields)
      scene["shapes"][index]["material"][field.name] = shape.material.*field.member;
    scene["shapes"][index]["fields"].update(softness_json(contact_softness(shape.material)));
    const int collides = group_of(shape) != 0 ? 1 : 0;
    scene["shapes"][index].update({{"contype", collides * shape.material.contype},
                                   {"conaffinity", collides * shape.material.conaffinity}});
  }
  for (std::size_t index = 0; index < model.mimics.size(); ++index)
    scene["mimics"][index]["softness"] = softness_json(model.mimics[index].softness);
  for (std::size_t index = 0; index < model.loops.size(); ++index) {
    scene["loops"][index]["softness"] = softness_json(model.loops[index].softness);
    scene["loops"][index]["torquescale"] = model.loops[index].softness.scale;
  }
  if (!config.file) add_mujoco_masks(model, scene["shapes"]);
  scene["body_order"] = layout.order();
  scene["combined_pairs"] = mujoco_combined_pairs(config);
  scene["friction_combine"] =
      combine_modes().at(static_cast<std::size_t>(config.options.friction_combine));
  scene["exclusions"] = model.exclusions;
  scene["drives"] = Json::array();
  for (const std::size_t index : scalar_dofs(model)) {
    const ModelDof& dof = model.dofs[index];
    Json& drive = scene["drives"].emplace_back(
        Json{{"body", dof.body},
             {"dof", static_cast<int>(index) - model.bodies[dof.body].info.first_dof},
             {"ke", dof.as_solved().ke},
             {"kd", dof.as_solved().kd},
             {"controls", steady_controls(config, index)}});
    if (dof.effort_limit < kNoLimit) drive["effort_limit"] = dof.effort_limit;
  }
}

Json arguments_json(const std::vector<EngineArgument>& arguments) {
  Json json = Json::object();
  for (const EngineArgument& argument : arguments) {
    Json& entry = json[argument.name];
    if (!argument.member.empty()) entry = {{"member", argument.member}};
    std::visit(
        [&]<class Held>(const Held& held) {
          if constexpr (!std::is_same_v<Held, std::monostate>) {
            if (entry.is_null()) entry = held;
          }
        },
        argument.value);
  }
  return json;
}

Json solver_json(const WorldConfig& config, const Solver& solver) {
  const auto arguments = [&](Route route) {
    return arguments_json(engine_arguments(config, solver, route));
  };
  return {{"class", solver.maker_name},
          {"arguments", arguments(Route::kSolver)},
          {"config", arguments(Route::kConfig)},
          {"pipeline",
           uses_newton_contacts(config.engine_settings) ? arguments(Route::kCollision) : Json()}};
}

Json describe_scene(const WorldConfig& config, const Solver& solver) {
  const Model& model = *config.model;
  const States start = start_states(model, {}, 0);
  Json bodies = Json::array();
  for (std::size_t body = 0; body < model.bodies.size(); ++body)
    bodies.push_back(body_json(config, solver, body, start[body]));
  Json scene = {
      {"solver", solver_json(config, solver)},         {"dt", config.options.dt},
      {"collide_every", config.options.collide_every}, {"gravity", model.gravity.components()},
      {"takes_wrenches", model.takes_wrenches},        {"bodies", std::move(bodies)}};
  const CoordinateLayout layout(model, solver.family);
  add_shapes(config, solver.family, scene);
  describe_transmissions(model, scene);
  add_couplings(model, scene);
  add_slots(model, layout, scene);
  std::vector<double> coordinates;
  layout.write({start}, coordinates);
  scene["joint_q"] = std::span(coordinates).first(layout.size().position);
  scene["joint_qd"] = std::span(coordinates).last(layout.size().speed);
  if (solver.family == Family::kNewton) {
    add_newton_parts(model, layout, scene);
  } else {
    add_mujoco_parts(config, layout, scene);
  }
  return scene;
}

}  // namespace

Json describe_model(const WorldConfig& config, const Solver& solver) {
  Json scene = describe_scene(config, solver);
  if (!config.file) return scene;
  WorldConfig alone = config;
  alone.model = config.file->model;
  alone.is_steered = false;
  alone.controls = config.file->controls;
  scene["file"] = Json::parse(config.file->request);
  scene["file"]["has_dropped_parts"] = config.file->has_dropped_parts;
  (scene["file"]["scene"] = describe_scene(alone, solver)).erase("meshes");
  return scene;
}

}  // namespace steel_sweep
