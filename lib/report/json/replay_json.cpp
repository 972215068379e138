// Writes replay.json.
#include <map>
#include "lib/base/version.h"
#include "lib/io/files/digest.h"
#include "lib/model/kinematics.h"
#include "lib/report/json/json.h"
#include "lib/report/json/json_tree.h"
#include "lib/study/run/control_loop.h"
#include "lib/study/run/run_plan.h"

namespace steel_sweep {
namespace {

JsonTree mesh_json(const Mesh& mesh) {
  JsonTree points = JsonTree::array();
  JsonTree corners = JsonTree::array();
  for (const Vector& point : mesh.points) {
    for (const double part : point.components()) points.push_back(rounded(part, 1e5));
  }
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) corners.push_back(corner);
  }
  return {{"v", std::move(points)}, {"i", std::move(corners)}};
}

// The replay's `meshes`, which hold once each mesh that is larger than any hull.
struct SharedMeshes {
  JsonTree list = JsonTree::array();
  std::map<std::uint64_t, std::size_t> places;  // By their digests.
};

JsonTree shape_json(const ModelShape& shape, SharedMeshes& meshes) {
  const auto list = [](std::initializer_list<double> numbers, double scale) {
    JsonTree json = JsonTree::array();
    for (const double number : numbers) json.push_back(rounded(number, scale));
    return json;
  };
  const auto& [p, q] = shape.pose;
  const Vector size = shape.mesh ? Vector{1, 1, 1} : shape.size;  // Mesh size is a scale.
  JsonTree json = {
      {"b", shape.body},
      {"t", static_cast<int>(shape.kind)},
      {"s", list({size.x, size.y, size.z}, 1e5)},
      {"x", list({p.x, p.y, p.z, q.imaginary.x, q.imaginary.y, q.imaginary.z, q.w}, 1e6)}};
  if (!shape.mesh) return json;
  if (std::ssize(shape.mesh->points) <= kMaxHullPoints) {
    json.update(mesh_json(*shape.mesh));
    return json;
  }
  const auto [place, is_new] = meshes.places.emplace(shape.mesh->digest, meshes.list.size());
  if (is_new) meshes.list.push_back(mesh_json(*shape.mesh));
  json["m"] = place->second;
  return json;
}

JsonTree particles_json(const Cloth& cloth, const Recording& recording) {
  std::vector<int> triangles;
  const int row = cloth.cells[0] + 1;
  for (int y = 0; y < cloth.cells[1]; ++y) {
    for (int corner = y * row; corner < (y + 1) * row - 1; ++corner) {
      triangles.insert(triangles.end(), {corner, corner + 1, corner + row, corner + 1,
                                         corner + row + 1, corner + row});
    }
  }
  return {{"count", cloth.particle_count()},
          {"frames", base64_floats(recording.particles)},
          {"radius", cloth.radius},
          {"tris", triangles}};
}

JsonTree joints_json(const Run& run, const Recording& recording) {
  const SceneModel& model = run.model();
  const std::vector<std::size_t> joints = joints_in_order(model);
  if (joints.empty()) return nullptr;
  const auto bound = [](double value, double none) {
    return std::abs(value) < none ? JsonTree(rounded(value, 1e6)) : JsonTree();
  };
  JsonTree list = JsonTree::array();
  std::vector<float> numbers;
  for (const std::size_t index : joints) {
    const ModelDof& dof = model.dofs[index];
    list.push_back({{"name", model.dof_name(index)},
                    {"angular", dof.is_angular},
                    {"lower", bound(dof.lower, kNoBound)},
                    {"upper", bound(dof.upper, kNoBound)},
                    {"effort_limit", bound(dof.effort_limit, kNoLimit)}});
    const bool has_whole_force = actuator_on(model, index) == nullptr;
    for (std::size_t frame = 0; frame < recording.samples.size(); ++frame) {
      const std::size_t place = frame * model.dofs.size() + index;
      for (const double number :
           {recording.dofs[place].position,
            dof.ke > 0 ? command_in(run, recording, frame, index).target : kMissing,
            has_whole_force ? recording.efforts[place] : kMissing})
        numbers.push_back(static_cast<float>(number));
    }
  }
  return {{"list", std::move(list)}, {"data", base64_floats(numbers)}};
}

// Lists only the bodies that touch something in some frame.
JsonTree body_contacts_json(const Model& model, const Recording& recording) {
  JsonTree list = JsonTree::array();
  std::vector<float> numbers;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const std::size_t first = numbers.size();
    bool touches = false;
    for (std::size_t place = body; place < recording.body_contacts.size();
         place += model.bodies.size()) {
      const auto& [force, point, speed] = recording.body_contacts[place];
      touches = touches || speed >= 0;
      for (const double number : {point.x, point.y, point.z, force.x, force.y, force.z, speed})
        numbers.push_back(static_cast<float>(number));
    }
    if (touches) list.push_back({{"name", model.body_name(body)}, {"body", body}});
    if (!touches) numbers.resize(first);
  }
  if (list.empty()) return nullptr;
  return {{"list", std::move(list)}, {"data", base64_floats(numbers)}};
}

// Returns the version of `package` if it made one of the recordings, or else null.
JsonTree recorded_version(const Plan& plan, const Results& results, const std::string& package) {
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    for (const auto& [name, version] : plan.runs[run].solver->versions) {
      if (name == package && results.runs[run].recording) return version;
    }
  }
  return nullptr;
}

JsonTree variant_json(const Run& run, const RunResult& result, const Recording& recording,
                      SharedMeshes& meshes) {
  const std::optional<Cloth>& cloth = run.model().cloth;
  JsonTree shapes = JsonTree::array();
  const Run shown = run_of_world(run, run.first_world);
  for (const ModelShape& shape : shown.model().shapes) shapes.push_back(shape_json(shape, meshes));
  JsonTree frames = JsonTree::array();
  for (const std::vector<double>& samples : recording.samples) {
    JsonTree& frame = frames.emplace_back(JsonTree::object());
    for (std::size_t index = 0; index < samples.size(); ++index) {
      add_member(frame, run.metrics()[index].name, rounded(samples[index], 1e5));
    }
  }
  return {{"label", run.label},
          {"fps", whole_if_it_is(run.clock.frames.hz)},
          {"ghost", false},
          {"slot", nullptr},
          {"scene", run.compiled->scene_name},
          {"bodies", run.model().bodies.size()},
          {"frames", recording.samples.size()},
          {"poses", base64_floats(recording.poses)},
          {"shapes", shapes},
          {"metric", frames},
          {"awake", recording.awake.empty() ? JsonTree() : JsonTree(recording.awake)},
          {"particles", cloth ? particles_json(*cloth, recording) : JsonTree()},
          {"contacts", recording.contact_counts.empty()
                           ? JsonTree()
                           : JsonTree{{"counts", recording.contact_counts},
                                      {"data", base64_floats(recording.contacts)}}},
          {"joints", joints_json(shown, recording)},
          {"body_contacts", body_contacts_json(shown.model(), recording)},
          {"wall_s", rounded(result.wall_seconds, 1e3)},
          {"overflow", has_overflowed(result.watermarks)},
          {"id", run.id},
          {"solver", run.solver->name},
          {"status", name_of(result.diagnosis.status)}};
}

}  // namespace

JsonTree replay_tree(const Plan& plan, const Results& results) {
  Names devices;
  for (const Run& run : plan.runs) {
    const std::string& used = run.solver->gpu.empty() ? results.machine.device : run.solver->gpu;
    if (!contains(devices, used)) devices.push_back(used);
  }
  const std::string device = join(devices, "; ");

  JsonTree json = {{"script", std::filesystem::path(plan.inputs[0].path).filename().string()},
                   {"script_sha256", plan.inputs[0].sha256},
                   {"program", kProgramName},
                   {"version", kVersion},
                   {"format", kReplayFormat},
                   {"newton_commit", nullptr},
                   {"newton_version", recorded_version(plan, results, "newton")},
                   {"warp_version", recorded_version(plan, results, "warp")},
                   {"gpu", device},
                   {"fps", whole_if_it_is(plan.runs[0].clock.frames.hz)}};
  if (!results.cost.empty()) json["timing"] = {{"gpu", device}, {"rows", cost_json(plan, results)}};
  JsonTree variants = JsonTree::array();
  SharedMeshes meshes;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    const RunResult& result = results.runs[run];
    if (result.recording)
      variants.push_back(variant_json(plan.runs[run], result, *result.recording, meshes));
  }
  json["variants"] = std::move(variants);
  if (!meshes.list.empty()) json["meshes"] = std::move(meshes.list);
  return json;
}

std::string replay_json(const Plan& plan, const Results& results) {
  return dump(replay_tree(plan, results), -1);
}

}  // namespace steel_sweep
