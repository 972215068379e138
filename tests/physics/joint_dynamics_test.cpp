// The articulations' equation of motion against MuJoCo's, which scripts/record-fidelity records.
#include <Eigen/Dense>
#include <nlohmann/json.hpp>

#include "lib/study/check/mechanics.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

class RecordedTree {
 public:
  explicit RecordedTree(nlohmann::json recorded)
      : recorded_(std::move(recorded)), plan_(plan_of(scene_of(recorded_["bodies"]))) {
    const Model& model = run().model();
    for (const nlohmann::json& dof : recorded_["axes"]) {
      const std::size_t body = std::stoul(dof[0].get<std::string>().substr(1));
      axes_.push_back(static_cast<std::size_t>(model.bodies[body].info.first_dof) +
                      dof[1].get<std::size_t>());
    }
  }

  const Run& run() const { return plan_.runs[0]; }
  Eigen::Index size() const { return static_cast<Eigen::Index>(axes_.size()); }
  std::size_t dof(Eigen::Index index) const { return axes_[static_cast<std::size_t>(index)]; }
  bool lists_every_axis() const { return axes_.size() == run().model().dofs.size(); }

  Eigen::VectorXd vector(const std::string& name) const { return to_vector(recorded_[name]); }
  Eigen::MatrixXd mass() const {
    Eigen::MatrixXd matrix(size(), size());
    Eigen::Index row = 0;
    for (const nlohmann::json& numbers : recorded_["mass"]) matrix.row(row++) = to_vector(numbers);
    return matrix;
  }

  // Returns the joint accelerations that `force` causes over one step of the kernels.
  Eigen::VectorXd acceleration(const Eigen::VectorXd& force) const {
    ControlTable controls = holding(run().controls->at_tick(0));
    for (Eigen::Index i = 0; i < size(); ++i) controls.dofs[dof(i)].force = force[i];
    Run pushed = run();
    pushed.controls = std::make_shared<const ControlTable>(controls);
    const Frame frame = frame_after(pushed, 1);
    Eigen::VectorXd change(size());
    for (Eigen::Index i = 0; i < size(); ++i)
      change[i] = frame.dofs[dof(i)].speed - run().model().dofs[dof(i)].qd;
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

TEST(ArticulationsBesideMujoco, AccelerateAlikeWithEveryKindOfJointAndBase) {
  for (const RecordedTree& articulation : recorded_trees()) {
    const Eigen::VectorXd expected = articulation.vector("acceleration");
    EXPECT_LT(
        (articulation.acceleration(Eigen::VectorXd::Zero(articulation.size())) - expected).norm(),
        1e-4 * expected.norm());
  }
}

// H·q̈ = τ - c gives each column of H⁻¹ from a force on one dof, and then c.
TEST(ArticulationsBesideMujoco, HaveTheSameMassMatrixAndBiasForces) {
  constexpr double kForce = 100;
  int compared = 0;
  for (const RecordedTree& articulation : recorded_trees()) {
    if (!articulation.lists_every_axis()) continue;
    const Eigen::VectorXd falling =
        articulation.acceleration(Eigen::VectorXd::Zero(articulation.size()));
    Eigen::MatrixXd inverse(articulation.size(), articulation.size());
    for (Eigen::Index i = 0; i < articulation.size(); ++i)
      inverse.col(i) =
          (articulation.acceleration(Eigen::VectorXd::Unit(articulation.size(), i) * kForce) -
           falling) /
          kForce;
    const Eigen::MatrixXd mass = inverse.inverse();
    EXPECT_LT((mass - articulation.mass()).norm(), 1e-4 * articulation.mass().norm());
    EXPECT_LT((mass * falling + articulation.vector("bias")).norm(),
              1e-4 * articulation.vector("bias").norm());
    ++compared;
  }
  EXPECT_GE(compared, 4);
}

TEST(ArticulationsBesideMujoco, HaveTheSameMassMatrixInTheCheckCommand) {
  for (const RecordedTree& articulation : recorded_trees()) {
    const Model& model = articulation.run().model();
    const Mechanics mechanics = analyse(articulation.run());
    const auto articulation_of = [&](Eigen::Index i) {
      return model.bodies[model.dofs[articulation.dof(i)].body].info.articulation;
    };
    const auto entry = [&](Eigen::Index i, Eigen::Index j) {
      const Articulation& own = at(model.articulations, articulation_of(i));
      if (articulation_of(i) != articulation_of(j)) return 0.0;
      return at(mechanics.mass_matrices, articulation_of(i))
          .at((articulation.dof(i) - own.first_dof) * own.dof_count + articulation.dof(j) -
              own.first_dof);
    };
    const Eigen::MatrixXd mass =
        Eigen::MatrixXd::NullaryExpr(articulation.size(), articulation.size(), entry);
    EXPECT_LT((mass - articulation.mass()).norm(), 1e-7 * articulation.mass().norm());
  }
}

}  // namespace
}  // namespace steel_sweep
