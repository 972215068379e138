#include "lib/sim/topology.h"

#include <fmt/core.h>

#include <cstring>
#include <map>

#include "lib/sim/step_options.h"

namespace steel_sweep {
namespace {

int eliminable_rows(const Model& model, const Articulation& articulation,
                    const SolverOptions& options) {
  const std::size_t left_out =
      options.bilateral_preelimination_include_mimics ? 0 : articulation.mimic_count;
  return bilateral_rows_of(model, articulation) - static_cast<int>(left_out);
}

struct ArticulationArrays {
  std::vector<kernels::ArticulationInfo> articulations;
  std::vector<int> links;
  std::vector<kernels::MimicInfo> mimics;
  std::vector<kernels::LoopInfo> loops;
};

struct TransmissionArrays {
  std::vector<kernels::TransmissionInfo> transmissions;
  std::vector<kernels::ElementInfo> elements;
  std::vector<int> of_actuators;
};

TransmissionArrays list_transmissions(const Model& model, kernels::Topology& counts) {
  TransmissionArrays arrays;
  for (const ModelTransmission& transmission : model.transmissions) {
    arrays.transmissions.push_back(
        {static_cast<int>(arrays.elements.size()), static_cast<int>(transmission.elements.size())});
    for (const ModelElement& element : transmission.elements)
      arrays.elements.push_back({element.kind,
                                 element.kind == ElementKind::kJoint ? element.dof : element.body,
                                 element.side ? 1 : 0, element.side_body});
  }
  for (const ModelActuator& actuator : model.actuators)
    arrays.of_actuators.push_back(actuator.transmission);
  counts.transmission_count = static_cast<int>(arrays.transmissions.size());
  counts.element_count = static_cast<int>(arrays.elements.size());
  counts.actuator_count = static_cast<int>(arrays.of_actuators.size());
  return arrays;
}

// Returns the articulations' arrays, and fills in their sizes in `counts`.
ArticulationArrays list_articulations(const WorldConfig& config, kernels::Topology& counts) {
  const Model& model = *config.model;
  const SolverOptions& options = config.options;
  const bool eliminates_mimics = step_options_of(config).joints.eliminates_mimics;
  const bool eliminates =
      options.enable_bilateral_preelimination && obstacle_to_elimination(model, options).empty();
  const auto as_int = [](std::size_t number) { return static_cast<int>(number); };
  ArticulationArrays arrays;
  for (const Articulation& articulation : model.articulations) {
    const int dofs = as_int(articulation.dof_count);
    const int rows = bilateral_rows_of(model, articulation);
    int eliminated = eliminates ? eliminable_rows(model, articulation, options) : 0;
    if (eliminates_mimics && articulation.loop_count == 0 && rows <= kernels::kMaxEliminatedRows)
      eliminated = rows;
    arrays.articulations.push_back(
        {as_int(arrays.links.size()), as_int(articulation.links.size()),
         as_int(articulation.first_dof), dofs, counts.matrix_entries,
         as_int(articulation.first_mimic), as_int(articulation.mimic_count),
         as_int(articulation.first_loop), as_int(articulation.loop_count), counts.bilateral_count,
         rows, eliminated, as_int(articulation.first_transmission),
         as_int(articulation.transmission_count), as_int(articulation.first_actuator),
         as_int(articulation.actuator_count)});
    for (const std::size_t body : articulation.links) arrays.links.push_back(as_int(body));
    counts.matrix_entries += dofs * dofs;
    counts.bilateral_count += rows;
    counts.widest_articulation = std::max(counts.widest_articulation, dofs);
  }
  for (const ModelMimic& mimic : model.mimics)
    arrays.mimics.push_back({mimic.follower, mimic.leader});
  for (const ModelLoop& loop : model.loops)
    arrays.loops.push_back({loop.parent, loop.child, rows_of(loop)});
  counts.articulation_count = as_int(model.articulations.size());
  counts.dof_count = as_int(model.dofs.size());
  counts.mimic_count = as_int(model.mimics.size());
  counts.loop_count = as_int(model.loops.size());
  counts.listed_pair_count = as_int(model.pairs.size());
  counts.has_kinematic_parent = has_kinematic_parent(model);
  counts.takes_wrenches = model.takes_wrenches;
  counts.exclusion_count = as_int(model.exclusions.size());
  return arrays;
}

}  // namespace

kernels::ShapeInfo shape_info_of(const Model& model, const ModelShape& shape, int mesh) {
  return {shape.kind,
          shape.body,
          group_of(shape),
          part_of(model, shape),
          shape.material.contype,
          shape.material.conaffinity,
          mesh,
          0};
}

std::vector<kernels::ExcludedPair> excluded_pairs(const Model& model) {
  std::vector<kernels::ExcludedPair> exclusions;
  for (const auto& [low, high] : model.exclusions) exclusions.push_back({low, high});
  return exclusions;
}

std::vector<kernels::ListedPair> listed_pairs(const Model& model) {
  std::vector<kernels::ListedPair> pairs;
  for (const auto& [shapes, rules] : model.pairs)
    pairs.push_back({shapes.first, shapes.second, rules.collide ? 1 : 0});
  return pairs;
}

std::string obstacle_to_elimination(const Model& model, const SolverOptions& options) {
  if (options.velocity_iterations > 0) return "there are `velocity_iterations`";
  for (const Articulation& articulation : model.articulations) {
    if (const int rows = eliminable_rows(model, articulation, options);
        rows > kernels::kMaxEliminatedRows)
      return fmt::format("one articulation has {} such rows, and {} is the most", rows,
                         kernels::kMaxEliminatedRows);
  }
  for (std::size_t loop = 0; loop < model.loops.size(); ++loop) {
    if (model.loops[loop].parent == kNoBody)
      return fmt::format("the loop `{}` ends on the world and not on a link",
                         model.labels.loops[loop]);
  }
  return "";
}

template <class Record>
std::size_t TopologyBuffer::append(const std::vector<Record>& records) {
  const std::size_t first = words_.size();
  words_.resize(first + records.size() * sizeof(Record) / sizeof(int));
  if (!records.empty())
    std::memcpy(&words_[first], records.data(), records.size() * sizeof(Record));
  return first * sizeof(int);
}

TopologyBuffer::TopologyBuffer(const WorldConfig& config) {
  const Model& model = *config.model;
  std::vector<kernels::ShapeInfo> shapes;
  std::vector<std::uint64_t> digests;
  std::map<const Mesh*, int> mesh_indices = {{nullptr, kernels::kNoMesh}};
  const std::vector<int> compounds = compound_bodies(model);
  counts_.has_compounds = !compounds.empty();
  counts_.has_triangles = has_triangles(model);
  for (const ModelShape& shape : model.shapes) {
    const auto [entry, is_new] =
        mesh_indices.emplace(shape.mesh.get(), static_cast<int>(meshes_.size()));
    if (is_new) {
      meshes_.push_back(shape.mesh);
      headers_.push_back(&shape.mesh->header());
      digests.push_back(shape.mesh->digest);
    }
    shapes.push_back(shape_info_of(model, shape, entry->second));
    shapes.back().is_in_compound = std::ranges::binary_search(compounds, shape.body) ? 1 : 0;
  }
  std::vector<kernels::BodyInfo> bodies;
  for (const ModelBody& body : model.bodies) bodies.push_back(body.info);
  counts_.free_body_count =
      static_cast<int>(std::ranges::count(bodies, Role::kFree, &kernels::BodyInfo::role));
  std::vector<kernels::DofInfo> dofs;
  for (const ModelDof& dof : model.dofs)
    dofs.push_back({model.bodies[dof.body].info.articulation, dof.parent, dof.is_angular ? 1 : 0,
                    dof.is_scalar ? 1 : 0});
  const ArticulationArrays arrays = list_articulations(config, counts_);
  const TransmissionArrays transmissions = list_transmissions(model, counts_);
  const Monitor none;
  const Monitor& monitor = config.monitor ? *config.monitor : none;
  monitor_ = monitor.info;
  offsets_ = {append(shapes),
              append(bodies),
              append(dofs),
              append(arrays.articulations),
              append(arrays.links),
              append(arrays.mimics),
              append(arrays.loops),
              append(excluded_pairs(model)),

              append(listed_pairs(model)),
              append(transmissions.transmissions),
              append(transmissions.elements),
              append(transmissions.of_actuators),
              append(monitor.tracker_infos),
              append(monitor.shape_flags)};
  append(digests);
  words_.insert(words_.end(), {monitor_.is_on, monitor_.screens, monitor_.needs_touches,
                               model.takes_wrenches ? 1 : 0});
  // The offsets are part of the pack's key, since different arrays can concatenate to the same
  // words.
  for (const std::size_t offset : offsets_) words_.push_back(static_cast<int>(offset));
}

void TopologyBuffer::attach(kernels::KernelArgs& args, const std::byte* copy) const {
  kernels::Topology& topology = args.topology = counts_;
  std::size_t next = 0;
  const auto point = [&]<class Record>(const Record*& array) {
    array = reinterpret_cast<const Record*>(copy + offsets_[next++]);
  };
  point(args.shapes);
  point(topology.body_infos);
  point(topology.dof_infos);
  point(topology.articulations);
  point(topology.articulation_links);
  point(topology.mimic_infos);
  point(topology.loop_infos);
  point(topology.exclusions);
  topology.meshes = headers_.data();
  point(topology.listed_pairs);
  point(topology.transmission_infos);
  point(topology.element_infos);
  point(topology.actuator_transmissions);
  args.monitor = monitor_;
  point(args.monitor.trackers);
  point(args.monitor.shape_flags);
}

}  // namespace steel_sweep
