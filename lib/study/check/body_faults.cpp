// Checks the bodies' inertias, units and meshes.
#include <fmt/core.h>

#include "lib/study/check/faults.h"
#include "lib/study/check/rigid_mass.h"
#include "lib/study/check/shapes.h"

namespace steel_sweep {
namespace {

void check_triangle_inequality(const ModelBody& body, const SceneBody& source, Findings& findings) {
  const auto [least, middle, greatest] = principal_moments(body.inertia);
  if (least + middle >= greatest * (1 - 1e-4)) return;
  findings.add(
      Level::kError, "bad-inertia", source,
      fmt::format("no body can have the principal moments {}, since the two smaller must add up "
                  "to the largest; correct `inertia`, or leave it to the shapes",
                  describe_moments(body.inertia)));
}

// Collision shapes may cover only a part of a link, such as the foot of a leg. Returns the moment
// of a rod of the link's mass, that reaches from its centre of mass as far as its joint or any
// shape.
double moment_of_rod(const ModelBody& body, const SceneBody& source) {
  double reach = body.info.dof_count > 0 && body.info.role >= Role::kJointed
                     ? length(body.child_anchor.position - body.centre)
                     : 0;
  for (const ShapeSpec& shape : source.shapes)
    reach = std::max(reach, length(shape.pose.position - body.centre));
  return body.mass * reach * reach / 3;
}

double greatest_moment(const Tensor& inertia) { return principal_moments(inertia)[2]; }

// The inertia of a foot or a sensor counts only as a part of the rigid body that it is fixed to.
void check_against_shapes(const SceneModel& model, std::size_t index, const States& start,
                          std::span<const std::size_t> links, Findings& findings) {
  constexpr double kFarFactor = 10;
  constexpr double kNoticeableFactor = 2;
  const ModelBody& body = model.bodies[index];
  SceneBody solid = model.source_of(index);
  if (solid.shapes.empty() || body.part == kNoBody) return;
  solid.inertia.reset();
  const Tensor expected = mass_properties(solid).inertia;
  const double given = greatest_moment(body.inertia);
  if (given > greatest_moment(expected) / kFarFactor &&
      given < kFarFactor * (greatest_moment(expected) + moment_of_rod(body, solid)))
    return;
  const Rotation& rotation = start[index].rotation;
  const Tensor whole = rigid_mass(model, start, links).inertia;
  const Tensor own = rotated(rotation, body.inertia);
  Tensor mended = rotated(rotation, expected);
  for (std::size_t row = 0; row < 3; ++row) mended[row] = mended[row] + whole[row] - own[row];
  const auto [less, more] = std::minmax({greatest_moment(whole), greatest_moment(mended)});
  if (more < kNoticeableFactor * less) return;
  findings.add(Level::kWarning, "inertia-mismatch", model.source_of(index),
               fmt::format("its principal moments are {}, and its shapes would give {}; check the "
                           "units of `inertia`, and put a motor's share in the joint's `armature`",
                           describe_moments(body.inertia), describe_moments(expected)));
}

void check_units(const SceneBody& body, Findings& findings) {
  constexpr double kLargeHalfExtent = 5;  // m, of something that moves
  for (const double angle : body.rpy.components()) {
    if (looks_like_degrees(angle))
      findings.add(
          Level::kWarning, "degrees", body,
          fmt::format("`rpy` holds {0}, which is taken as radians; for degrees write `{0} * deg`",
                      format_rounded(angle)));
  }
  for (const ShapeSpec& shape : body.shapes) {
    const double size = std::ranges::max(shape.size.components());
    if (body.is_static || body.path || size < kLargeHalfExtent) continue;
    findings.add(
        Level::kWarning, "millimetres", body,
        fmt::format("a shape's size is {}, which is taken as metres; for millimetres write `{}`",
                    format_rounded(size),
                    shape.mesh ? "scale: 0.001" : format_rounded(size) + " * mm"));
  }
}

void check_meshes(const SceneBody& body, bool is_on_mujoco, Findings& findings) {
  constexpr double kLostWalls = 0.02;
  constexpr double kHollow = 0.1;   // Of the radius.
  constexpr double kCoarse = 0.02;  // Likewise.
  for (const ShapeSpec& shape : body.shapes) {
    if (!shape.mesh || !shape.material.collide) continue;
    const Mesh& mesh = *shape.mesh;
    const auto millimetres = [](double metres) { return format_rounded(1e3 * metres, 2); };
    if (mesh.given_triangles > 0 && mesh.deviation > kHollow * mesh.radius)
      findings.add(
          Level::kWarning, "hollow-mesh", body,
          fmt::format("a mesh collides as {}, up to {} mm from its surface; if its hollows "
                      "matter, use a `mesh` and `collide_as: auto`",
                      describe_form(mesh), millimetres(mesh.deviation)));
    if (is_on_mujoco && mesh.form == CollideAs::kTriangles && !body.is_static &&
        shape.material.collide_as == CollideAs::kAuto)
      findings.add(Level::kWarning, "hollow-mesh", body,
                   "MuJoCo collides this mesh as its convex hull; if its hollows matter, set "
                   "`collide_as: decompose`");
    if (mesh.lost_share > kLostWalls)
      findings.add(Level::kError, "coarse-sdf", body,
                   fmt::format("{:.0f}% of a mesh's walls are too thin for {}, and would let "
                               "things through; raise `sdf_resolution`, or use `triangles`",
                               100 * mesh.lost_share, describe_form(mesh)));
    if (mesh.is_sheet && !body.is_static && !body.is_kinematic && !body.mass &&
        !shape.material.mass)
      findings.add(
          Level::kWarning, "open-mesh", body,
          "a mesh is open, so it weighs what a sheet of 1 mm would; close it, or give its `mass`");
    if (mesh.shortfall > kCoarse * mesh.radius)
      findings.add(Level::kNote, "coarse-hull", body,
                   fmt::format("a hull keeps {} points, and lies up to {} mm inside its mesh",
                               mesh.points.size(), millimetres(mesh.shortfall)));
  }
}

}  // namespace

void find_body_faults(const SceneModel& model, const Solver& solver, Findings& findings) {
  for (const SceneBody& body : model.scene.bodies) {
    check_units(body, findings);
    check_meshes(body, solver.family == Family::kMujoco, findings);
  }
  const States start = start_states(model, {}, 0);
  for (const auto& [root, links] : rigid_bodies(model)) {
    for (const std::size_t link : links) {
      if (!model.source_of(link).inertia || model.bodies[link].mass == 0) continue;
      check_triangle_inequality(model.bodies[link], model.source_of(link), findings);
      check_against_shapes(model, link, start, links, findings);
    }
  }
}

}  // namespace steel_sweep
