#include "lib/check/mechanics.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>

namespace steel_sweep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t kMaxShapesPaired =
    200;  // With more, distant pairs are only those of the first.

Index local(const ModelTree& tree, int axis) { return axis - static_cast<Index>(tree.first_axis); }

class Analysis {
 public:
  explicit Analysis(const Run& run)
      : model_(&run.model()),
        states_(start_states(*model_, {}, 0)),
        lines_(axis_lines(*model_, states_, start_axes(*model_))),
        gravity_(gravity_forces(*model_)) {
    result_.start_contacts = list_start_contacts(run);
  }

  Mechanics run() {
    for (const ModelBody& body : model_->bodies) {
      if (body.part != kNoBody) result_.mass += body.mass;
      result_.dofs += body.link.role == Role::kFree ? 6 : body.link.axis_count;
    }
    for (const ModelTree& tree : model_->trees) add_tree(tree);
    add_near_contacts();
    add_distant_contacts();
    for (const auto& entry : contacts_) result_.contacts.push_back(entry.second);
    return std::move(result_);
  }

 private:
  // Hᵢⱼ is the momentum of all that axis i moves at unit speed, along an axis j at or above it.
  MatrixXd mass_matrix(const ModelTree& tree) const {
    const auto size = static_cast<Index>(tree.axis_count);
    std::vector<Vector> momenta(tree.axis_count);
    std::vector<Vector> angular_momenta(tree.axis_count);  // About the axis's own point.
    for (const std::size_t link : tree.links) {
      const ModelBody& body = model_->bodies[link];
      const BodyState& state = states_[link];
      for (int i = body.link.last_axis; i != kernels::kNoAxis; i = at(model_->axes, i).parent) {
        const ModelAxis& axis = at(model_->axes, i);
        const AxisLine& line = at(lines_, i);
        const Vector momentum = velocity_along(axis, line, state.centre) * body.mass;
        const Vector spin = axis.turns ? inverse(state.rotation) * line.direction : Vector{};
        const auto own = static_cast<std::size_t>(local(tree, i));
        momenta[own] = momenta[own] + momentum;
        angular_momenta[own] = angular_momenta[own] + state.rotation * (body.inertia * spin) +
                               cross(state.centre - line.point, momentum);
      }
    }
    MatrixXd matrix = MatrixXd::Zero(size, size);
    for (std::size_t own = 0; own < tree.axis_count; ++own) {
      const auto i = static_cast<int>(tree.first_axis + own);
      for (int j = i; j != kernels::kNoAxis; j = at(model_->axes, j).parent) {
        const ModelAxis& axis = at(model_->axes, j);
        matrix(local(tree, i), local(tree, j)) = matrix(local(tree, j), local(tree, i)) =
            dot(momenta[own], velocity_along(axis, at(lines_, j), at(lines_, i).point)) +
            (axis.turns ? dot(angular_momenta[own], at(lines_, j).direction) : 0);
      }
    }
    return matrix;
  }

  void add_tree(const ModelTree& tree) {
    const auto size = static_cast<Index>(tree.axis_count);
    MatrixXd matrix = mass_matrix(tree);
    for (Index i = 0; i < size; ++i)
      matrix(i, i) += model_->axes[tree.first_axis + static_cast<std::size_t>(i)].armature;
    result_.mass_matrices.emplace_back(matrix.data(), matrix.data() + matrix.size());
    const Eigen::LLT<MatrixXd> factor(matrix);
    const MatrixXd& inverse = inverses_.emplace_back(factor.solve(MatrixXd::Identity(size, size)));
    // The others can do a singular axis's work to within rounding. In a straight chain of a
    // thousand links they can do it to a part in 10¹⁰.
    const bool is_singular =
        factor.info() != Eigen::Success ||
        !(inverse.diagonal().cwiseProduct(matrix.diagonal()).array() < 1e12).all();
    if (is_singular) result_.singular_trees.push_back(inverses_.size() - 1);
    for (Index i = 0; i < size; ++i) {
      const std::size_t index = tree.first_axis + static_cast<std::size_t>(i);
      const ModelAxis& axis = model_->axes[index];
      const double inertia = is_singular ? kMissing : 1 / inverse(i, i);
      if (axis.is_scalar) result_.joints.push_back({index, matrix(i, i), gravity_[index]});
      if (axis.is_driven()) result_.springs.push_back({{inertia, axis.ke, axis.kd}, index, true});
      if (axis.stiffness > 0 || axis.damping > 0)
        result_.springs.push_back({{inertia, axis.stiffness, axis.damping}, index, false});
    }
  }

  // J M⁻¹ Jᵀ
  double response(const StartContact& contact) const {
    double sum = 0;
    std::map<int, VectorXd> rows;  // By tree.
    for (const auto& [shape, sign] : {std::pair{contact.shape_a, -1.0}, {contact.shape_b, 1.0}}) {
      const int index = model_->shapes[shape].body;
      if (index == kNoBody) continue;
      const ModelBody& body = at(model_->bodies, index);
      const Vector lever = inverse(at(states_, index).rotation) *
                           cross(contact.point - at(states_, index).centre, contact.normal);
      if (body.link.role == Role::kFree)
        sum += 1 / body.mass + dot(lever, body.inverse_inertia * lever);
      if (body.link.tree == kernels::kNoTree) continue;
      const ModelTree& tree = at(model_->trees, body.link.tree);
      VectorXd& row =
          rows.try_emplace(body.link.tree, VectorXd::Zero(static_cast<Index>(tree.axis_count)))
              .first->second;
      for (int axis = body.link.last_axis; axis != kernels::kNoAxis;
           axis = at(model_->axes, axis).parent)
        row(local(tree, axis)) +=
            sign * dot(contact.normal,
                       velocity_along(at(model_->axes, axis), at(lines_, axis), contact.point));
    }
    for (const auto& [tree, row] : rows) sum += row.dot(at(inverses_, tree) * row);
    return sum;
  }

  // As if the body were free, and struck as far off its centre as can be.
  double greatest_response(std::size_t shape) const {
    const ModelShape& own = model_->shapes[shape];
    if (part_of(*model_, own) == kNoBody || model_->body_of(own).mass == 0) return 0;
    const ModelBody& body = model_->body_of(own);
    const double rounding = own.thickness;
    const double reach = length(own.pose.position - body.centre) + own.radius;
    const Tensor& inverse = body.inverse_inertia;
    return 1 / body.mass + (reach * reach - rounding * rounding) *
                               std::max({inverse[0].x, inverse[1].y, inverse[2].z});
  }

  // Newton averages the two shapes' springs.
  void offer(std::size_t a, std::size_t b, double response, double separation) {
    const Material& first = model_->shapes[a].material;
    const Material& second = model_->shapes[b].material;
    const ContactFigures figures = {
        {1 / response, (first.ke + second.ke) / 2, (first.kd + second.kd) / 2},
        a,
        b,
        separation,
        std::isinf(separation)};
    ContactFigures& kept =
        contacts_
            .try_emplace(std::minmax(model_->shapes[a].owner, model_->shapes[b].owner), figures)
            .first->second;
    if (figures.is_coarse && !kept.is_coarse) return;
    const double least = std::min(kept.separation, separation);
    if (figures.inertia < kept.inertia) kept = figures;
    kept.separation = least;
  }

  void add_near_contacts() {
    for (const StartContact& contact : result_.start_contacts)
      offer(contact.shape_a, contact.shape_b, response(contact), contact.separation);
  }

  void add_distant_contacts() {
    const std::size_t count = model_->shapes.size();
    for (std::size_t a = 0; a < (count <= kMaxShapesPaired ? count : 1); ++a) {
      for (std::size_t b = a + 1; b < count; ++b) {
        if (may_collide(*model_, a, b))
          offer(a, b, greatest_response(a) + greatest_response(b), kAnyStep);
      }
    }
  }

  const Model* model_;
  States states_;
  std::vector<AxisLine> lines_;
  std::vector<double> gravity_;
  std::vector<MatrixXd> inverses_;
  std::map<std::pair<int, int>, ContactFigures> contacts_;
  Mechanics result_;
};

// A step h is stable while 4H ± 2h·C ± h²·K is positive definite, with minus for what is explicit.
StepLimit tree_limit(const Model& model, const ModelTree& tree, const std::vector<double>& entries,
                     const Explicit& parts) {
  const auto size = static_cast<Index>(tree.axis_count);
  const Eigen::Map<const MatrixXd> matrix(entries.data(), size, size);
  VectorXd damping(size);
  VectorXd stiffness(size);
  const auto signed_by = [](bool is_explicit, double value) {
    return is_explicit ? value : -value;
  };
  for (Index i = 0; i < size; ++i) {
    const ModelAxis& axis = model.axes[tree.first_axis + static_cast<std::size_t>(i)];
    damping(i) = signed_by(parts.drive_damping, axis.kd) + signed_by(parts.damper, axis.damping);
    stiffness(i) =
        signed_by(parts.drive_stiffness, axis.ke) + signed_by(parts.spring, axis.stiffness);
  }
  const auto load = [&](double h) { return VectorXd(2 * h * damping + h * h * stiffness); };
  const auto is_stable = [&](double h) {
    return MatrixXd(4 * matrix - MatrixXd(load(h).asDiagonal())).llt().info() == Eigen::Success;
  };
  if (size == 0 || (damping.maxCoeff() <= 0 && stiffness.maxCoeff() <= 0)) return {};
  constexpr double kLongest = 1e4;  // s
  double high = 1e-12;
  while (high < kLongest && is_stable(high)) high *= 4;
  if (high >= kLongest) return {};
  double low = high / 4;
  for (int halving = 0; halving < 32; ++halving)
    (is_stable((low + high) / 2) ? low : high) = (low + high) / 2;
  // The matrix is all but singular there, so inverse iteration finds the mode that goes first.
  const Eigen::LLT<MatrixXd> factor(4 * matrix - MatrixXd(load(low).asDiagonal()));
  VectorXd mode = VectorXd::LinSpaced(size, 1, 2);
  for (int round = 0; round < 3; ++round) mode = factor.solve(matrix * mode).normalized();
  Index worst = 0;
  mode.cwiseAbs2().cwiseProduct(load(high)).maxCoeff(&worst);
  return {high, tree.first_axis + static_cast<std::size_t>(worst)};
}

}  // namespace

// τ = -Σ over the links of m·Jᵥᵀ·g
std::vector<double> gravity_forces(const Model& model) {
  const States states = start_states(model, {}, 0);
  const std::vector<AxisLine> lines = axis_lines(model, states, start_axes(model));
  std::vector<double> forces(model.axes.size());
  for (const ModelTree& tree : model.trees) {
    for (const std::size_t link : tree.links) {
      const ModelBody& body = model.bodies[link];
      for (int i = body.link.last_axis; i != kernels::kNoAxis; i = at(model.axes, i).parent)
        at(forces, i) -=
            dot(velocity_along(at(model.axes, i), at(lines, i), states[link].centre) * body.mass,
                model.scene.gravity);
    }
  }
  return forces;
}

Mechanics analyse(const Run& run) { return Analysis(run).run(); }

StepLimit step_limit(const Model& model, const Mechanics& mechanics, const Explicit& parts) {
  StepLimit least;
  for (std::size_t tree = 0; tree < model.trees.size(); ++tree) {
    if (std::ranges::find(mechanics.singular_trees, tree) != mechanics.singular_trees.end())
      continue;
    const StepLimit limit =
        tree_limit(model, model.trees[tree], mechanics.mass_matrices[tree], parts);
    if (limit.dt < least.dt) least = limit;
  }
  return least;
}

}  // namespace steel_sweep
