#include "lib/study/sweep/own_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "lib/io/import/loaded_from.h"
#include "lib/io/scene/control_table.h"
#include "lib/io/yaml/read_values.h"
#include "lib/model/softness.h"
#include "lib/remote/engine_options.h"
#include "lib/remote/model_files.h"
#include "lib/study/sweep/sweep.h"

namespace steel_sweep {
namespace {

bool is_same_pose(const Transform& a, const Transform& b) {
  return a.position == b.position && a.rotation == b.rotation;
}

// The file's bodies come first in the scene's model.
bool has_same_joint(const Model& file, const Model& scene, std::size_t body) {
  const ModelBody& a = file.bodies[body];
  const ModelBody& b = scene.bodies[body];
  if (a.owner != b.owner || (a.info.role == Role::kKinematic) != (b.info.role == Role::kKinematic))
    return false;
  if (a.info.role < Role::kJointed) return b.info.role < Role::kJointed;
  const auto dofs_of_body = [](const Model& model, const ModelBody& link) {
    return std::span(model.dofs)
        .subspan(static_cast<std::size_t>(link.info.first_dof),
                 static_cast<std::size_t>(link.info.dof_count));
  };
  const auto is_same_axis = [](const ModelDof& x, const ModelDof& y) {
    return x.is_angular == y.is_angular && x.direction == y.direction;
  };
  return a.info.role == b.info.role && a.info.parent == b.info.parent &&
         file.joints[body].collide_parent == scene.joints[body].collide_parent &&
         is_same_pose(a.parent_anchor, b.parent_anchor) &&
         is_same_pose(a.child_anchor, b.child_anchor) &&
         std::ranges::equal(dofs_of_body(file, a), dofs_of_body(scene, b), is_same_axis);
}

bool has_mimic(const Model& scene, const Model& file, const ModelMimic& mimic) {
  return std::ranges::any_of(scene.mimics, [&](const ModelMimic& other) {
    return at(scene.dofs, other.follower).body == at(file.dofs, mimic.follower).body &&
           at(scene.dofs, other.leader).body == at(file.dofs, mimic.leader).body &&
           other.ratio == mimic.ratio && other.offset == mimic.offset;
  });
}

// Returns what the scene does that an engine cannot be told to change in the file's model, or "".
// Numbers can be changed, and parts added.
std::string change_of_structure(const SceneModel& file, const SceneModel& scene, Family family) {
  for (std::size_t owner = 0; owner < file.scene.bodies.size(); ++owner) {
    const SceneBody& a = file.scene.bodies[owner];
    const SceneBody& b = scene.scene.bodies[owner];
    if (a.is_static != b.is_static || (a.is_static && !is_same_pose(a.pose, b.pose)) ||
        a.shapes.size() != b.shapes.size())
      return fmt::format("changes the type, place or shapes of `{}`", a.name);
  }
  for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
    const int parent = scene.bodies[body].info.parent;
    if (body < file.bodies.size() && !has_same_joint(file, scene, body))
      return fmt::format("changes how `{}` is joined", scene.body_name(body));
    if (body < file.bodies.size() || parent == kNoBody) continue;
    if (family == Family::kNewton ? parent < std::ssize(file.bodies)
                                  : scene.joints[body].collide_parent)
      return fmt::format("adds the link `{}`", scene.body_name(body));
  }
  if (!std::ranges::all_of(file.mimics,
                           [&](const ModelMimic& mimic) { return has_mimic(scene, file, mimic); }))
    return "changes a mimic joint";
  if (scene.cloth) return "has cloth";
  if (family == Family::kNewton) return "";
  if (file.scene.friction_combine != scene.scene.friction_combine)
    return "changes `friction_combine`";
  const auto has_group = [](const ModelShape& shape) {
    return group_of(shape) != 0 && group_of(shape) != 1;
  };
  return std::ranges::any_of(scene.shapes, has_group) ? "uses `collision_group`" : "";
}

// Newton's loaders keep these for SolverMuJoCo and a script's own solver, but we cannot change them
// there.
Features features_from_file(const Model& file, const Model& scene, bool is_script) {
  using enum Feature;
  const auto as_tendon = [](const ModelTransmission& one) { return TendonParameters(one); };
  const auto as_actuator = [](const ModelActuator& one) { return ActuatorParameters(one); };
  const auto is_same_share = [](const ModelBody& a, const ModelBody& b) {
    return a.gravity_compensation == b.gravity_compensation;
  };
  Features features = {kFrictionRule};
  if (is_script)
    features.insert(features.end(), {kKinematicParent, kKinematic, kMasslessLink, kLoops, kMimics});
  if (std::ranges::equal(file.transmissions, scene.transmissions, {}, as_tendon, as_tendon))
    features.push_back(kTendons);
  if (std::ranges::equal(file.actuators, scene.actuators, {}, as_actuator, as_actuator))
    features.push_back(kActuators);
  if (given_softnesses(file) == given_softnesses(scene)) features.push_back(kSoftness);
  if (file.pairs.size() == scene.pairs.size()) features.push_back(kPairs);
  if (std::ranges::equal(file.bodies, std::span(scene.bodies).first(file.bodies.size()),
                         is_same_share))
    features.push_back(kGravityCompensation);
  return features;
}

// False for the options of MuJoCo that only choose how it computes, that steer collision routines
// of its own, that need another option to act, or that the scene already obeys.
bool changes_mujoco_motion(const Node& option, const Node& scene) {
  const Node* rule = scene.find("friction_combine");
  if (option.key == "fricmix") return rule == nullptr || rule->text != option.text;
  if (option.key == "disableactuator")
    return option.key_place.source == nullptr || !is_model_file(option.key_place.source->name);
  const Names others = split_list(
      "jacobian, noslip_tolerance, ccd_*, sdf_*, magnetic, wind, o_*, sleep_tolerance,"
      "disable.island, disable.midphase, disable.sensor, disable.nativeccd, disable.multiccd,"
      "enable.energy, enable.fwdinv, enable.invdiscrete");
  return std::ranges::none_of(others,
                              [&](const std::string& other) { return matches(option.key, other); });
}

// Returns why the solver cannot load the file at all, or "".
std::string obstacle_to_loading(const LoadedFrom& loaded, const Solver& solver) {
  if (solver.family == Family::kMujoco)
    return loaded.request.reader == Reader::kMujoco
               ? ""
               : "MuJoCo loads only an MJCF, without Newton's `options`";
  const auto is_other_newton = [&](const auto& package) {
    return package.first == "newton" && package.second != loaded.newton_version;
  };
  if (!loaded.newton_version.empty() && std::ranges::any_of(solver.versions, is_other_newton))
    return "that was saved by Newton " + loaded.newton_version;
  return "";
}

bool changes_nothing_in_model(const Run& run) {
  return !run.is_steered && !run.is_randomised &&
         run.compiled->document->find("trajectory") == nullptr &&
         run.compiled->document->find("joints") == nullptr &&
         std::ranges::none_of(run.assigned, is_scene_setting);
}

}  // namespace

bool is_mjcf_as_written(const Run& run) {
  if (!is_built_in(run))
    return run.solver->family == Family::kMujoco && run.file && run.file->is_as_written;
  if (!run.solver->is_mujoco || !changes_nothing_in_model(run)) return false;
  const std::optional<LoadedFrom> loaded = read_loaded_from(*run.compiled->document);
  return loaded && loaded->whole_under == "mujoco";
}

std::string format_of(const Run& run) {
  const std::optional<LoadedFrom> loaded = read_loaded_from(*run.compiled->document);
  return loaded ? loaded->request.loader : "";
}

FileChoice choose_file(const Run& run, const Assignments& assignments) {
  const Solver& solver = *run.solver;
  const std::optional<LoadedFrom> loaded =
      solver.is_built_in() ? std::nullopt : read_loaded_from(*run.compiled->document);
  if (!loaded) return {};
  const auto rebuilt = [&](const std::string& reason) {
    return FileChoice{
        nullptr, fmt::format("`{}` runs a model that is built from our reading of {}, because {}",
                             solver.name, loaded->request.file.filename().string(), reason)};
  };
  if (const std::string obstacle = obstacle_to_loading(*loaded, solver); !obstacle.empty())
    return rebuilt(obstacle);

  Assignments params = assignments;
  std::erase_if(params, [](const Node* node) { return !node->key.starts_with("params."); });
  std::shared_ptr<const SceneModel> alone;
  if (!ErrorList().attempt([&] {
        alone = std::make_shared<const SceneModel>(
            compile_scene(read_scene(loaded->scene, params, solver.angular_damping)));
      }))
    return rebuilt("the file is no scene by itself");
  if (const std::string change = change_of_structure(*alone, run.model(), solver.family);
      !change.empty())
    return rebuilt("the scene " + change);

  const Transform& frame = alone->scene.bodies[0].frame;
  const bool is_script = loaded->request.loader == kSavedBuilder;
  OwnFile file = {
      {request_json(loaded->request, loaded->prefix, frame),
       loader_call(loaded->request, solver.family == Family::kMujoco, frame), alone,
       std::make_shared<const ControlTable>(make_control_table(*alone, run.clock.controls)),
       loaded->dropped_count > 0},
      {},
      loaded->whole_under == solver.name,
      loaded->first_dropped,
      loaded->dropped_count};
  if (solver.name == "newton.mujoco" || (is_script && file.is_whole))
    file.features = features_from_file(*alone, run.model(), is_script && file.is_whole);
  file.is_as_written = file.is_whole && changes_nothing_in_model(run);
  return {std::make_shared<const OwnFile>(std::move(file)), ""};
}

std::shared_ptr<const OwnFile> file_in(const Solver& engine, Run run) {
  Names params;
  for (const std::string& key : run.assigned) {
    if (key.starts_with("params.")) params.push_back(key + "=" + to_text(run.settings.at(key)));
  }
  const Layer layer = read_command_line(params);
  Assignments assignments;
  for (const Node& entry : layer.set) assignments.push_back(&entry);
  run.solver = unowned(engine);
  return choose_file(run, assignments).file;
}

Assignments solver_defaults(const Node& scene, const Solver& solver, const Assignments& given) {
  const Node* block = scene.find("solver_defaults");
  if (block == nullptr) return {};
  expect_keys(*block, solver_names(), "`solver_defaults`");
  // A built-in solver takes those options of its external equivalent that it has.
  const Node* own = block->find(solver.name);
  const Solver* equivalent = external_equivalent(solver);
  const Node* entries =
      own != nullptr || equivalent == nullptr ? own : block->find(equivalent->name);
  if (entries == nullptr) return {};
  expect_map(*entries, "settings and their values");
  Assignments defaults;
  for (const Node& entry : entries->items) {
    const auto replaces = [&](const Node* node) {
      return node->key == entry.key || (entry.key == "dt" && node->key == "substeps");
    };
    if (is_scene_setting(entry.key) && entry.key != "angular_damping")
      throw InputError(entry.key_place, fmt::format("`{}` is no option of a solver", entry.key),
                       "set it in the scene itself");
    if (std::ranges::any_of(given, replaces)) continue;
    const Option* option = find_option(solver.options, entry.key);
    if (solver.is_mujoco && own == nullptr && option != nullptr && !option->choices.empty() &&
        !contains(option->choices, entry.text))
      throw InputError(entry.place,
                       fmt::format("the `{}` solver lacks MuJoCo's `{}: {}`, which the scene sets",
                                   solver.name, entry.key, entry.text),
                       fmt::format("add `--set {}={}`, or set `solver` to `mujoco`", entry.key,
                                   join(option->choices, ",")));
    if (own != nullptr || entry.key == "angular_damping" || option != nullptr ||
        (solver.is_mujoco && find_option(run_options(), entry.key) != nullptr)) {
      defaults.push_back(&entry);
    } else if (solver.is_mujoco && changes_mujoco_motion(entry, scene)) {
      throw InputError(entry.key_place,
                       fmt::format("the `{}` solver lacks MuJoCo's `{}`, which the scene sets",
                                   solver.name, entry.key),
                       "remove it, or set `solver` to `mujoco`");
    }
  }
  return defaults;
}

}  // namespace steel_sweep
