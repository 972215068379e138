// The trees' equation of motion against MuJoCo's, which scripts/record-fidelity records.
#include <Eigen/Dense>
#include <nlohmann/json.hpp>

#include "lib/check/mechanics.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

class RecordedTree {
 public:
  explicit RecordedTree(nlohmann::json recorded)
      : recorded_(std::move(recorded)), plan_(plan_of(scene_of(recorded_["bodies"]))) {
    const Model& model = run().model();
    for (const nlohmann::json& axis : recorded_["axes"]) {
      const std::size_t body = std::stoul(axis[0].get<std::string>().substr(1));
      axes_.push_back(static_cast<std::size_t>(model.bodies[body].link.first_axis) +
                      axis[1].get<std::size_t>());
    }
  }

  const Run& run() const { return plan_.runs[0]; }
  Eigen::Index size() const { return static_cast<Eigen::Index>(axes_.size()); }
  std::size_t axis(Eigen::Index index) const { return axes_[static_cast<std::size_t>(index)]; }
  bool lists_every_axis() const { return axes_.size() == run().model().axes.size(); }

  Eigen::VectorXd vector(const std::string& name) const { return to_vector(recorded_[name]); }
  Eigen::MatrixXd mass() const {
    Eigen::MatrixXd matrix(size(), size());
    Eigen::Index row = 0;
    for (const nlohmann::json& numbers : recorded_["mass"]) matrix.row(row++) = to_vector(numbers);
    return matrix;
  }

  // Over one step of the kernels.
  Eigen::VectorXd acceleration(const Eigen::VectorXd& force) const {
    Timeline controls = holding(run().controls->at_tick(0));
    for (Eigen::Index i = 0; i < size(); ++i) controls.axes[axis(i)].force = force[i];
    Run pushed = run();
    pushed.controls = std::make_shared<const Timeline>(controls);
    const Frame frame = frame_after(pushed, 1);
    Eigen::VectorXd change(size());
    for (Eigen::Index i = 0; i < size(); ++i)
      change[i] = frame.axes[axis(i)].speed - run().model().axes[axis(i)].qd;
    return change / run().clock.dt;
  }

 private:
  static std::string scene_of(const nlohmann::json& bodies) {
    return "{set: {fps: 10, substeps: 1}, scene: {material: {collide: false}, bodies: " +
           bodies.dump() + "}}";
  }
  static Eigen::VectorXd to_vector(const nlohmann::json& list) {
    const auto numbers = list.get<std::vector<double>>();
    return Eigen::VectorXd::Map(numbers.data(), static_cast<Eigen::Index>(numbers.size()));
  }

  nlohmann::json recorded_;
  Plan plan_;
  std::vector<std::size_t> axes_;
};

std::vector<RecordedTree> recorded_trees() {
  const auto file = nlohmann::json::parse(contents_of(source_path("tests/data/mujoco-trees.json")));
  return {file["trees"].begin(), file["trees"].end()};
}

TEST(TreesBesideMujoco, AccelerateAlikeWithEveryKindOfJointAndBase) {
  for (const RecordedTree& tree : recorded_trees()) {
    const Eigen::VectorXd expected = tree.vector("acceleration");
    EXPECT_LT((tree.acceleration(Eigen::VectorXd::Zero(tree.size())) - expected).norm(),
              1e-4 * expected.norm());
  }
}

// H·q̈ = τ - c gives each column of H⁻¹ from a force on one axis, and then c.
TEST(TreesBesideMujoco, HaveTheSameMassMatrixAndBiasForces) {
  constexpr double kForce = 100;
  int compared = 0;
  for (const RecordedTree& tree : recorded_trees()) {
    if (!tree.lists_every_axis()) continue;
    const Eigen::VectorXd falling = tree.acceleration(Eigen::VectorXd::Zero(tree.size()));
    Eigen::MatrixXd inverse(tree.size(), tree.size());
    for (Eigen::Index i = 0; i < tree.size(); ++i)
      inverse.col(i) =
          (tree.acceleration(Eigen::VectorXd::Unit(tree.size(), i) * kForce) - falling) / kForce;
    const Eigen::MatrixXd mass = inverse.inverse();
    EXPECT_LT((mass - tree.mass()).norm(), 1e-4 * tree.mass().norm());
    EXPECT_LT((mass * falling + tree.vector("bias")).norm(), 1e-4 * tree.vector("bias").norm());
    ++compared;
  }
  EXPECT_GE(compared, 4);
}

TEST(TreesBesideMujoco, GiveCheckTheSameMassMatrix) {
  for (const RecordedTree& tree : recorded_trees()) {
    const Model& model = tree.run().model();
    const Mechanics mechanics = analyse(tree.run());
    const auto tree_of = [&](Eigen::Index i) {
      return model.bodies[model.axes[tree.axis(i)].body].link.tree;
    };
    const auto entry = [&](Eigen::Index i, Eigen::Index j) {
      const ModelTree& own = at(model.trees, tree_of(i));
      if (tree_of(i) != tree_of(j)) return 0.0;
      return at(mechanics.mass_matrices, tree_of(i))
          .at((tree.axis(i) - own.first_axis) * own.axis_count + tree.axis(j) - own.first_axis);
    };
    const Eigen::MatrixXd mass = Eigen::MatrixXd::NullaryExpr(tree.size(), tree.size(), entry);
    EXPECT_LT((mass - tree.mass()).norm(), 1e-7 * tree.mass().norm());
  }
}

}  // namespace
}  // namespace steel_sweep
