// Checks the bodies' inertias, units and meshes.
#include <fmt/core.h>

#include <Eigen/Eigenvalues>

#include "lib/study/check/faults.h"
#include "lib/study/check/shapes.h"

namespace steel_sweep {
namespace {

// Returns the moments in ascending order.
Eigen::Vector3d principal_moments(const Tensor& inertia) {
  const auto& [x, y, z] = inertia;
  Eigen::Matrix3d matrix;
  matrix << x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z;
  return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>()
      .computeDirect(matrix, Eigen::EigenvaluesOnly)
      .eigenvalues();
}

std::string listed(const Eigen::Vector3d& moments) {
  return fmt::format("{}, {} and {} kg·m²", format_rounded(moments[0], 3),
                     format_rounded(moments[1], 3), format_rounded(moments[2], 3));
}

void check_given_inertia(const ModelBody& body, const SceneBody& source, Findings& findings) {
  constexpr double kFarFactor = 10;
  const Eigen::Vector3d moments = principal_moments(body.inertia);
  if (moments[0] + moments[1] < moments[2] * (1 - 1e-4)) {
    findings.add(
        Level::kError, "bad-inertia", source,
        fmt::format("no body can have the principal moments {}, since the two smaller must add up "
                    "to the largest; correct `inertia`, or leave it to the shapes",
                    listed(moments)));
  }
  if (source.shapes.empty() || body.part == kNoBody) return;
  SceneBody solid = source;
  solid.inertia.reset();
  const Eigen::Vector3d expected = principal_moments(mass_properties(solid).inertia);
  const Eigen::Vector3d ratios = moments.cwiseQuotient(expected);
  if (ratios.maxCoeff() < kFarFactor && ratios.minCoeff() > 1 / kFarFactor) return;
  findings.add(Level::kWarning, "inertia-mismatch", source,
               fmt::format("its principal moments are {}, and its shapes would give {}; check the "
                           "units of `inertia`, and put a motor's share in the joint's `armature`",
                           listed(moments), listed(expected)));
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
  for (std::size_t index = 0; index < model.bodies.size(); ++index) {
    if (model.source_of(index).inertia && model.bodies[index].mass > 0)
      check_given_inertia(model.bodies[index], model.source_of(index), findings);
  }
}

}  // namespace steel_sweep
