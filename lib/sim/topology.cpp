#include "lib/sim/topology.h"

#include <fmt/core.h>

#include <cstring>
#include <map>

#include "lib/measure/monitor_setup.h"
#include "lib/sim/step_options.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

int eliminable_rows(const Articulation& articulation, const Settings& settings) {
  const bool with_mimics = settings.flag("bilateral_preelimination_include_mimics");
  return bilateral_rows_of(articulation) -
         (with_mimics ? 0 : static_cast<int>(articulation.mimics.size()));
}

struct ArticulationArrays {
  std::vector<kernels::ArticulationInfo> articulations;
  std::vector<int> members;
  std::vector<kernels::MimicInfo> mimics;
  std::vector<kernels::LoopInfo> loops;
};

ArticulationArrays list_articulations(const Run& run, kernels::Topology& counts) {
  const bool eliminates =
      run.settings.is_on("enable_bilateral_preelimination") && obstacle_to_elimination(run).empty();
  const auto count = [](const auto& list) { return static_cast<int>(list.size()); };
  ArticulationArrays arrays;
  for (const Articulation& articulation : run.model().articulations) {
    const int dofs = static_cast<int>(articulation.dof_count);
    arrays.articulations.push_back(
        {count(arrays.members), count(articulation.links), static_cast<int>(articulation.first_dof),
         dofs, counts.matrix_entries, count(arrays.mimics), count(articulation.mimics),
         count(arrays.loops), count(articulation.loops), counts.bilateral_count,
         bilateral_rows_of(articulation),
         eliminates ? eliminable_rows(articulation, run.settings) : 0});
    for (const std::size_t body : articulation.links)
      arrays.members.push_back(static_cast<int>(body));
    for (const ModelMimic& mimic : articulation.mimics)
      arrays.mimics.push_back({mimic.follower, mimic.leader});
    for (const ModelLoop& loop : articulation.loops)
      arrays.loops.push_back({loop.parent, loop.child, rows_of(loop)});
    counts.matrix_entries += dofs * dofs;
    counts.bilateral_count += bilateral_rows_of(articulation);
    counts.widest_articulation = std::max(counts.widest_articulation, dofs);
  }
  counts.articulation_count = count(arrays.articulations);
  counts.dof_count = count(run.model().dofs);
  counts.mimic_count = count(arrays.mimics);
  counts.loop_count = count(arrays.loops);
  counts.exclusion_count = count(run.model().exclusions);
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
          mesh};
}

std::vector<kernels::ExcludedPair> excluded_pairs(const Model& model) {
  std::vector<kernels::ExcludedPair> exclusions;
  for (const auto& [low, high] : model.exclusions) exclusions.push_back({low, high});
  return exclusions;
}

std::string obstacle_to_elimination(const Run& run) {
  if (run.settings.integer("velocity_iterations") > 0) return "there are `velocity_iterations`";
  for (const Articulation& articulation : run.model().articulations) {
    if (const int rows = eliminable_rows(articulation, run.settings);
        rows > kernels::kMaxEliminatedRows)
      return fmt::format("one articulation has {} such rows, and {} is the most", rows,
                         kernels::kMaxEliminatedRows);
    for (const ModelLoop& loop : articulation.loops) {
      if (loop.parent == kNoBody)
        return fmt::format("the loop `{}` ends on the world and not on a link", loop.name);
    }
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

TopologyBuffer::TopologyBuffer(const Run& run, bool is_monitored) {
  const Model& model = run.model();
  std::vector<kernels::ShapeInfo> shapes;
  std::vector<int> meshes;
  std::map<const Mesh*, int> places = {{nullptr, kernels::kNoMesh}};
  for (const ModelShape& shape : model.shapes) {
    const auto [place, is_new] = places.emplace(shape.mesh.get(), static_cast<int>(meshes.size()));
    if (is_new) meshes.insert(meshes.end(), shape.mesh->words.begin(), shape.mesh->words.end());
    shapes.push_back(shape_info_of(model, shape, place->second));
  }
  std::vector<kernels::BodyInfo> bodies;
  for (const ModelBody& body : model.bodies) bodies.push_back(body.info);
  std::vector<kernels::DofInfo> dofs;
  for (const ModelDof& dof : model.dofs)
    dofs.push_back({model.bodies[dof.body].info.articulation, dof.parent, dof.is_angular ? 1 : 0,
                    dof.is_scalar ? 1 : 0});
  const ArticulationArrays arrays = list_articulations(run, counts_);
  const MonitorArrays monitor = is_monitored ? monitor_arrays(run) : MonitorArrays();
  monitor_ = monitor.links;
  offsets_ = {append(shapes),
              append(bodies),
              append(dofs),
              append(arrays.articulations),
              append(arrays.members),
              append(arrays.mimics),
              append(arrays.loops),
              append(excluded_pairs(model)),
              append(meshes),
              append(monitor.trackers),
              append(monitor.shape_flags)};
  words_.insert(words_.end(), {monitor_.screens, monitor_.needs_touches});
  // Models whose arrays merely run together alike must not share a pack.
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
  point(topology.meshes);
  args.monitor = monitor_;
  point(args.monitor.trackers);
  point(args.monitor.shape_flags);
}

}  // namespace steel_sweep
