#include "lib/sim/cost.h"

#include "lib/sim/contact_query.h"
#include "lib/sim/step_options.h"

namespace steel_sweep {

namespace {

// A search visits about the square root of a mesh's triangles or parts. Two meshes cost far more
// than a mesh and a convex shape, and only then does an SDF save anything.
double mesh_work_of(const Model& model) {
  const auto is_mesh = [](const ModelShape& shape) {
    return shape.kind == ShapeKind::kMesh && group_of(shape) != 0 && shape.mesh->field_columns == 0;
  };
  const bool has_pair = std::ranges::count_if(model.shapes, is_mesh) > 1;
  double work = 0;
  for (const ModelShape& shape : model.shapes) {
    if (!is_mesh(shape)) continue;
    const Mesh& mesh = *shape.mesh;
    const bool has_parts = !mesh.group_ends.empty();
    const double in_pair = mesh.form == CollideAs::kSdf ? mesh.sdf_resolution / 16.0 : 10;
    work +=
        (has_parts ? 0.3 : 0.1) * (has_pair ? in_pair : 1) *
        std::sqrt(static_cast<double>(has_parts ? mesh.group_ends.size() : mesh.triangles.size()));
  }
  return work;
}

}  // namespace

Workload workload_of(const Model& model) {
  Workload load{};
  load.mesh_work = mesh_work_of(model);
  load.bodies = static_cast<double>(model.bodies.size());
  load.dofs = static_cast<double>(model.dofs.size());
  for (const Articulation& articulation : model.articulations) {
    const auto dofs = static_cast<double>(articulation.dof_count);
    load.matrix_entries += dofs * dofs;
    const double rows =
        bilateral_rows_of(model, articulation) +
        static_cast<double>(kernels::kRowsPerTransmission * articulation.transmission_count +
                            articulation.actuator_count);
    load.bilateral_rows += rows;
    load.link_entries += dofs * rows;
  }
  if (model.bodies.empty()) return load;
  for (const StartContact& contact : list_start_contacts(model)) {
    ++load.contacts;
    for (const std::size_t index : {contact.shape_a, contact.shape_b}) {
      const ModelShape& shape = model.shapes[index];
      const int articulation =
          shape.body == kNoBody ? kernels::kNoArticulation : model.body_of(shape).info.articulation;
      if (articulation != kernels::kNoArticulation)
        load.link_entries += static_cast<double>(at(model.articulations, articulation).dof_count);
    }
  }
  // A body that starts in the air will land.
  if (model.ground() != nullptr) load.contacts = std::max(load.contacts, load.bodies);
  return load;
}

double cpu_step_cost(const WorldConfig& config, Workload load) {
  load.eliminated_rows = config.options.enable_bilateral_preelimination ? load.bilateral_rows : 0;
  return kernels::kSolverInfos[config.solver->index]->step_cost(step_options_of(config), load);
}

// The weights are fitted to Steel's published times for a stack. The times for a pile and a chain
// determine how the cost scales.
double steel_gpu_step_cost(const SolverOptions& options, const Workload& load) {
  constexpr double kStackContacts = 64;
  const auto dof_row_kinds = static_cast<double>(std::ranges::count(
      std::array{options.enable_joint_limits, options.enable_joint_friction,
                 options.enable_joint_velocity_limits, options.drive_mode == DriveMode::kRows},
      true));
  const double size =
      (load.contacts + load.mesh_work + 1.4 * (load.bilateral_rows + dof_row_kinds * load.dofs)) /
      kStackContacts;
  const double iteration = 0.072 * (options.nesterov_momentum ? 1.24 : 1);
  const double extras =
      (options.contact_warmstart ? 0.4 : 0) + (options.friction_anchor_beta == 0 ? 0.12 : 0);
  const double iterations = kernels::equivalent_iterations(
      options.iterations, options.contact_friction_position_iterations,
      options.velocity_iterations);
  return 0.33 + size * (0.47 + extras + iteration * iterations);
}

}  // namespace steel_sweep
