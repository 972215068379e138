#include "lib/engine/topology.h"

#include <fmt/core.h>

#include <cstring>
#include <map>

#include "lib/engine/monitor.h"
#include "lib/engine/step_options.h"
#include "lib/plan/automatic.h"

namespace steel_sweep {
namespace {

int eliminable_rows(const ModelTree& tree, const Settings& settings) {
  const bool with_mimics = settings.flag("bilateral_preelimination_include_mimics");
  return bilateral_rows_of(tree) - (with_mimics ? 0 : static_cast<int>(tree.mimics.size()));
}

struct TreeArrays {
  std::vector<kernels::TreeLink> trees;
  std::vector<int> members;
  std::vector<kernels::MimicLink> mimics;
  std::vector<kernels::LoopLink> loops;
};

TreeArrays list_trees(const Run& run, kernels::Topology& counts) {
  const bool eliminates =
      run.settings.is_on("enable_bilateral_preelimination") && obstacle_to_elimination(run).empty();
  const auto count = [](const auto& list) { return static_cast<int>(list.size()); };
  TreeArrays arrays;
  for (const ModelTree& tree : run.model().trees) {
    const int axes = static_cast<int>(tree.axis_count);
    arrays.trees.push_back({count(arrays.members), count(tree.links),
                            static_cast<int>(tree.first_axis), axes, counts.matrix_entries,
                            count(arrays.mimics), count(tree.mimics), count(arrays.loops),
                            count(tree.loops), counts.bilateral_count, bilateral_rows_of(tree),
                            eliminates ? eliminable_rows(tree, run.settings) : 0});
    for (const std::size_t body : tree.links) arrays.members.push_back(static_cast<int>(body));
    for (const ModelMimic& mimic : tree.mimics)
      arrays.mimics.push_back({mimic.follower, mimic.leader});
    for (const ModelLoop& loop : tree.loops)
      arrays.loops.push_back({loop.parent, loop.child, rows_of(loop)});
    counts.matrix_entries += axes * axes;
    counts.bilateral_count += bilateral_rows_of(tree);
    counts.widest_tree = std::max(counts.widest_tree, axes);
  }
  counts.tree_count = count(arrays.trees);
  counts.axis_count = count(run.model().axes);
  counts.mimic_count = count(arrays.mimics);
  counts.loop_count = count(arrays.loops);
  counts.exclusion_count = count(run.model().exclusions);
  return arrays;
}

}  // namespace

kernels::ShapeInfo link_of(const Model& model, const ModelShape& shape, int mesh) {
  return {shape.kind,
          shape.body,
          group_of(shape),
          part_of(model, shape),
          shape.material.contype,
          shape.material.conaffinity,
          mesh};
}

std::vector<kernels::BodyPairLink> exclusion_links(const Model& model) {
  std::vector<kernels::BodyPairLink> exclusions;
  for (const auto& [low, high] : model.exclusions) exclusions.push_back({low, high});
  return exclusions;
}

std::string obstacle_to_elimination(const Run& run) {
  if (run.settings.integer("velocity_iterations") > 0) return "there are `velocity_iterations`";
  for (const ModelTree& tree : run.model().trees) {
    if (const int rows = eliminable_rows(tree, run.settings); rows > kernels::kMaxEliminatedRows)
      return fmt::format("one articulation has {} such rows, and {} is the most", rows,
                         kernels::kMaxEliminatedRows);
    for (const ModelLoop& loop : tree.loops) {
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
    shapes.push_back(link_of(model, shape, place->second));
  }
  std::vector<kernels::BodyLink> bodies;
  for (const ModelBody& body : model.bodies) bodies.push_back(body.link);
  std::vector<kernels::AxisLink> axes;
  for (const ModelAxis& axis : model.axes)
    axes.push_back({model.bodies[axis.body].link.tree, axis.parent, axis.turns ? 1 : 0,
                    axis.is_scalar ? 1 : 0});
  const TreeArrays arrays = list_trees(run, counts_);
  const MonitorArrays monitor = is_monitored ? monitor_arrays(run) : MonitorArrays();
  monitor_ = monitor.links;
  offsets_ = {append(shapes),
              append(bodies),
              append(axes),
              append(arrays.trees),
              append(arrays.members),
              append(arrays.mimics),
              append(arrays.loops),
              append(exclusion_links(model)),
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
  point(topology.body_links);
  point(topology.axis_links);
  point(topology.trees);
  point(topology.tree_members);
  point(topology.mimic_links);
  point(topology.loop_links);
  point(topology.exclusions);
  point(topology.meshes);
  args.monitor = monitor_;
  point(args.monitor.trackers);
  point(args.monitor.shape_flags);
}

}  // namespace steel_sweep
