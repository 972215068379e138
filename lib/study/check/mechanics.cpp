#include "lib/study/check/mechanics.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>

#include "lib/model/kinematics.h"

namespace steel_sweep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// With more shapes, distant pairs are formed only with the first shape.
constexpr std::size_t kMaxShapesPaired = 200;

Index local(const Articulation& articulation, int dof) {
  return dof - static_cast<Index>(articulation.first_dof);
}

class Analysis {
 public:
  explicit Analysis(const Run& run)
      : model_(&run.model()),
        states_(start_states(*model_, {}, 0)),
        lines_(dof_lines(*model_, states_, start_dofs(*model_))),
        gravity_(gravity_forces(*model_)) {
    result_.start_contacts = list_start_contacts(run.model());
  }

  Mechanics run() {
    for (const ModelBody& body : model_->bodies) {
      if (body.part != kNoBody) result_.mass += body.mass;
      result_.dofs += body.info.role == Role::kFree ? 6 : body.info.dof_count;
    }
    for (const Articulation& articulation : model_->articulations) add_articulation(articulation);
    add_near_contacts();
    add_distant_contacts();
    for (const auto& entry : contacts_) result_.contacts.push_back(entry.second);
    return std::move(result_);
  }

 private:
  // Hᵢⱼ is the momentum of the links that dof i moves at unit speed, projected on dof j, which is i
  // or an ancestor of i.
  MatrixXd mass_matrix(const Articulation& articulation) const {
    const auto size = static_cast<Index>(articulation.dof_count);
    std::vector<Vector> momenta(articulation.dof_count);
    // About the point on each dof's axis.
    std::vector<Vector> angular_momenta(articulation.dof_count);
    for (const std::size_t link : articulation.links) {
      const ModelBody& body = model_->bodies[link];
      const BodyState& state = states_[link];
      for (int i = body.info.last_dof; i != kernels::kNoDof; i = at(model_->dofs, i).parent) {
        const ModelDof& dof = at(model_->dofs, i);
        const DofLine& line = at(lines_, i);
        const Vector momentum = velocity_along(dof, line, state.centre) * body.mass;
        const Vector spin = dof.is_angular ? inverse(state.rotation) * line.direction : Vector{};
        const auto local_dof = static_cast<std::size_t>(local(articulation, i));
        momenta[local_dof] = momenta[local_dof] + momentum;
        angular_momenta[local_dof] = angular_momenta[local_dof] +
                                     state.rotation * (body.inertia * spin) +
                                     cross(state.centre - line.point, momentum);
      }
    }
    MatrixXd matrix = MatrixXd::Zero(size, size);
    for (std::size_t local_dof = 0; local_dof < articulation.dof_count; ++local_dof) {
      const auto i = static_cast<int>(articulation.first_dof + local_dof);
      for (int j = i; j != kernels::kNoDof; j = at(model_->dofs, j).parent) {
        const ModelDof& dof = at(model_->dofs, j);
        matrix(local(articulation, i), local(articulation, j)) =
            matrix(local(articulation, j), local(articulation, i)) =
                dot(momenta[local_dof], velocity_along(dof, at(lines_, j), at(lines_, i).point)) +
                (dof.is_angular ? dot(angular_momenta[local_dof], at(lines_, j).direction) : 0);
      }
    }
    return matrix;
  }

  void add_articulation(const Articulation& articulation) {
    const auto size = static_cast<Index>(articulation.dof_count);
    MatrixXd matrix = mass_matrix(articulation);
    for (Index i = 0; i < size; ++i)
      matrix(i, i) += model_->dofs[articulation.first_dof + static_cast<std::size_t>(i)].armature;
    result_.mass_matrices.emplace_back(matrix.data(), matrix.data() + matrix.size());
    const Eigen::LLT<MatrixXd> factor(matrix);
    const MatrixXd& inverse = inverses_.emplace_back(factor.solve(MatrixXd::Identity(size, size)));
    // A dof is singular if the other dofs can reproduce its motion to within rounding. The
    // threshold is high because in a straight chain of a thousand links they do so to a part in
    // 10¹⁰.
    const bool is_singular =
        factor.info() != Eigen::Success ||
        !(inverse.diagonal().cwiseProduct(matrix.diagonal()).array() < 1e12).all();
    if (is_singular) result_.singular_articulations.push_back(inverses_.size() - 1);
    for (Index i = 0; i < size; ++i) {
      const std::size_t index = articulation.first_dof + static_cast<std::size_t>(i);
      const ModelDof& dof = model_->dofs[index];
      const double inertia = is_singular ? kMissing : 1 / inverse(i, i);
      if (dof.is_scalar) result_.joints.push_back({index, matrix(i, i), gravity_[index], inertia});
      if (dof.is_driven()) result_.springs.push_back({{inertia, dof.ke, dof.kd}, index, true});
      if (dof.stiffness > 0 || dof.damping > 0)
        result_.springs.push_back({{inertia, dof.stiffness, dof.damping}, index, false});
    }
  }

  // Returns the contact's inverse effective mass, J M⁻¹ Jᵀ.
  double response(const StartContact& contact) const {
    double sum = 0;
    std::map<int, VectorXd> rows;  // The Jacobian row of each articulation.
    for (const auto& [shape, sign] : {std::pair{contact.shape_a, -1.0}, {contact.shape_b, 1.0}}) {
      const int index = model_->shapes[shape].body;
      if (index == kNoBody) continue;
      const ModelBody& body = at(model_->bodies, index);
      const Vector r_cross_n = inverse(at(states_, index).rotation) *
                               cross(contact.point - at(states_, index).centre, contact.normal);
      if (body.info.role == Role::kFree)
        sum += 1 / body.mass + dot(r_cross_n, body.inverse_inertia * r_cross_n);
      if (body.info.articulation == kernels::kNoArticulation) continue;
      const Articulation& articulation = at(model_->articulations, body.info.articulation);
      VectorXd& row = rows.try_emplace(body.info.articulation,
                                       VectorXd::Zero(static_cast<Index>(articulation.dof_count)))
                          .first->second;
      for (int dof = body.info.last_dof; dof != kernels::kNoDof; dof = at(model_->dofs, dof).parent)
        row(local(articulation, dof)) +=
            sign * dot(contact.normal,
                       velocity_along(at(model_->dofs, dof), at(lines_, dof), contact.point));
    }
    for (const auto& [articulation, row] : rows) sum += row.dot(at(inverses_, articulation) * row);
    return sum;
  }

  // Returns the inverse effective mass as if the body were free, and struck as far off centre as
  // possible.
  double greatest_response(std::size_t shape) const {
    const ModelShape& model_shape = model_->shapes[shape];
    if (part_of(*model_, model_shape) == kNoBody || model_->body_of(model_shape).mass == 0)
      return 0;
    const ModelBody& body = model_->body_of(model_shape);
    const double rounding = model_shape.thickness;
    const double reach = length(model_shape.pose.position - body.centre) + model_shape.radius;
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
  std::vector<DofLine> lines_;
  std::vector<double> gravity_;
  std::vector<MatrixXd> inverses_;
  std::map<std::pair<int, int>, ContactFigures> contacts_;
  Mechanics result_;
};

// A step h is stable while 4H ± 2h·C ± h²·K is positive definite, with minus for what is explicit.
StepLimit articulation_limit(const Model& model, const Articulation& articulation,
                             const std::vector<double>& entries, const Explicit& parts) {
  const auto size = static_cast<Index>(articulation.dof_count);
  const Eigen::Map<const MatrixXd> matrix(entries.data(), size, size);
  VectorXd damping(size);
  VectorXd stiffness(size);
  const auto signed_by = [](bool is_explicit, double value) {
    return is_explicit ? value : -value;
  };
  for (Index i = 0; i < size; ++i) {
    const DofParameters dof =
        model.dofs[articulation.first_dof + static_cast<std::size_t>(i)].as_solved();
    damping(i) = signed_by(parts.drive_damping, dof.kd) + signed_by(parts.damper, dof.damping);
    stiffness(i) =
        signed_by(parts.drive_stiffness, dof.ke) + signed_by(parts.spring, dof.stiffness);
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
  // The matrix is nearly singular at the limit, so inverse iteration finds the first unstable mode.
  const Eigen::LLT<MatrixXd> factor(4 * matrix - MatrixXd(load(low).asDiagonal()));
  VectorXd mode = VectorXd::LinSpaced(size, 1, 2);
  for (int round = 0; round < 3; ++round) mode = factor.solve(matrix * mode).normalized();
  Index worst = 0;
  mode.cwiseAbs2().cwiseProduct(load(high)).maxCoeff(&worst);
  return {high, articulation.first_dof + static_cast<std::size_t>(worst)};
}

}  // namespace

// τ = -Σ over the links of m·Jᵥᵀ·g
std::vector<double> gravity_forces(const Model& model) {
  const States states = start_states(model, {}, 0);
  const std::vector<DofLine> lines = dof_lines(model, states, start_dofs(model));
  std::vector<double> forces(model.dofs.size());
  for (const Articulation& articulation : model.articulations) {
    for (const std::size_t link : articulation.links) {
      const ModelBody& body = model.bodies[link];
      for (int i = body.info.last_dof; i != kernels::kNoDof; i = at(model.dofs, i).parent)
        at(forces, i) -=
            dot(velocity_along(at(model.dofs, i), at(lines, i), states[link].centre) * body.mass,
                gravity_on(body, model.gravity));
    }
  }
  return forces;
}

Mechanics analyse(const Run& run) { return Analysis(run).run(); }

StepLimit step_limit(const Model& model, const Mechanics& mechanics, const Explicit& parts) {
  StepLimit least;
  for (std::size_t articulation = 0; articulation < model.articulations.size(); ++articulation) {
    if (std::ranges::find(mechanics.singular_articulations, articulation) !=
        mechanics.singular_articulations.end())
      continue;
    const StepLimit limit = articulation_limit(model, model.articulations[articulation],
                                               mechanics.mass_matrices[articulation], parts);
    if (limit.dt < least.dt) least = limit;
  }
  return least;
}

// A force that is held for a period T, over steps of h, is stable only while
// 4H + 2T·C - 2T·Kd - T·h·Ke is positive definite, where C is the passive damping.
PdLoad explicit_pd_load(const Run& run, const Mechanics& mechanics) {
  const Model& model = run.model();
  const double period = 1 / run.pd_ticks.hz;
  PdLoad worst;
  for (std::size_t index = 0; index < model.articulations.size(); ++index) {
    const Articulation& articulation = model.articulations[index];
    const auto dofs = std::span(model.dofs).subspan(articulation.first_dof, articulation.dof_count);
    if (std::ranges::none_of(dofs, &ModelDof::has_explicit_pd) ||
        std::ranges::count(mechanics.singular_articulations, index) > 0)
      continue;
    const auto size = static_cast<Index>(dofs.size());
    MatrixXd inertia =
        4 * Eigen::Map<const MatrixXd>(mechanics.mass_matrices[index].data(), size, size);
    VectorXd load = VectorXd::Zero(size);
    for (Index i = 0; i < size; ++i) {
      const ModelDof& dof = dofs[static_cast<std::size_t>(i)];
      inertia(i, i) += 2 * period * (dof.damping + dof.as_solved().kd);
      if (dof.has_explicit_pd) load(i) = period * (2 * dof.kd + run.clock.dt * dof.ke);
    }
    // Power iteration, for the greatest λ with load·x = λ·inertia·x.
    const Eigen::LLT<MatrixXd> factor(inertia);
    VectorXd mode = VectorXd::LinSpaced(size, 1, 2);
    for (int round = 0; round < 200; ++round)
      mode = factor.solve(load.cwiseProduct(mode)).normalized();
    Index dof = 0;
    const VectorXd shares = mode.cwiseAbs2().cwiseProduct(load);
    shares.maxCoeff(&dof);
    const double ratio = shares.sum() / mode.dot(inertia * mode);
    if (ratio > worst.ratio)
      worst = {ratio, articulation.first_dof + static_cast<std::size_t>(dof)};
  }
  return worst;
}

double lag_of(const Run& run, const SpringFigures& spring) {
  const ModelDof& dof = run.model().dofs[spring.dof];
  if (!spring.is_drive) return run.clock.dt;
  return (dof.has_explicit_pd ? 1 / run.pd_ticks.hz : run.clock.dt) + dof.delay;
}

}  // namespace steel_sweep
