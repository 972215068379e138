// Checks for overlaps, mass ratios, constraint row capacity and tunnelling.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "lib/sim/step_options.h"
#include "lib/study/check/faults.h"
#include "lib/study/check/rigid_mass.h"
#include "lib/study/sweep/automatic.h"

namespace steel_sweep {
namespace {

// Returns the contact's shapes with the moving one first. If both move, shape_b comes first.
std::pair<std::size_t, std::size_t> mover_first(const SceneModel& model,
                                                const ContactFigures& contact) {
  const bool second_moves = part_of(model, model.shapes[contact.shape_b]) != kNoBody;
  return second_moves ? std::pair{contact.shape_b, contact.shape_a}
                      : std::pair{contact.shape_a, contact.shape_b};
}

const SceneBody& owner_of(const SceneModel& model, std::size_t shape) {
  return at(model.scene.bodies, model.shapes[shape].owner);
}

// Describes how the overlap will throw the body. Baumgarte stabilization gives it the speed v =
// β·d/h, and in discrete steps it then rises v²/2g + v·h/2.
std::string hop_from(const Run& run, const SceneBody& body, double depth) {
  const double gravity = length(run.model().gravity);
  if (run.settings.find("relax_iterations") != nullptr &&
      run.settings.integer("relax_iterations") > 0)
    return "";
  if (!run.solver->is_steel || gravity == 0 || run.settings.is_on("contact_compliance"))
    return ", and will be thrown out";
  const SolverOptions options = options_of(run);
  if (options.velocity_iterations > 0) return "";
  const double speed =
      std::min(options.baumgarte * depth / run.clock.dt, body.max_depenetration_velocity);
  const double hop = speed * speed / (2 * gravity) + speed * run.clock.dt / 2 - depth;
  return hop > 0 ? fmt::format(", and will hop about {} mm", format_rounded(1e3 * hop, 3)) : "";
}

void check_overlap(const Run& run, const ContactFigures& contact, Findings& findings) {
  const SceneModel& model = run.model();
  const auto [mover, other] = mover_first(model, contact);
  if (-contact.separation < kNoticeableOverlap) return;
  const SceneBody& body = owner_of(model, mover);
  const std::string hop = hop_from(run, body, -contact.separation);
  const int articulation = model.body_of(model.shapes[mover]).info.articulation;
  const bool is_self_contact = articulation != kernels::kNoArticulation &&
                               model.shapes[other].body != kNoBody &&
                               model.body_of(model.shapes[other]).info.articulation == articulation;
  const char* remedy =
      run.solver->is_steel && !hop.empty() && !run.settings.is_on("contact_compliance")
          ? "move it clear, or set `velocity_iterations`"
          : "move it clear";
  const bool may_be_doubled = model.shapes[mover].kind == ShapeKind::kBox &&
                              -contact.separation > model.shapes[mover].thickness / 4;
  findings.add(
      hop.empty() && !is_self_contact ? Level::kNote : Level::kWarning, "start-overlap", body,
      fmt::format("it starts {} mm inside `{}`{}; {}{}",
                  format_rounded(-1e3 * contact.separation, 3), owner_name(model, other),
                  is_self_contact ? "" : hop,
                  may_be_doubled && !is_self_contact ? "mind that `box` takes half extents, " : "",
                  is_self_contact ? "list that under its `no_collide`" : remedy));
}

// Only a heavy body that is above a light one, or may land on it, squeezes it.
void check_mass_ratio(const SceneModel& model, const States& start,
                      const std::vector<double>& masses, const ContactFigures& contact,
                      Findings& findings) {
  if (part_of(model, model.shapes[contact.shape_a]) == kNoBody ||
      part_of(model, model.shapes[contact.shape_b]) == kNoBody)
    return;
  const auto mass_of = [&](std::size_t shape) { return at(masses, model.shapes[shape].body); };
  const auto [light, heavy] =
      std::minmax({contact.shape_a, contact.shape_b},
                  [&](std::size_t a, std::size_t b) { return mass_of(a) < mass_of(b); });
  const double ratio = mass_of(heavy) / mass_of(light);
  const auto articulation_of = [&](std::size_t shape) {
    return model.body_of(model.shapes[shape]).info.articulation;
  };
  if (std::isinf(ratio) || !(ratio > kLargeMassRatio) ||
      (articulation_of(light) != kernels::kNoArticulation &&
       articulation_of(light) == articulation_of(heavy)))
    return;
  const Vector apart =
      at(start, model.shapes[heavy].body).centre - at(start, model.shapes[light].body).centre;
  const bool presses = dot(apart, model.gravity) <= 0 && !contact.is_coarse;
  findings.add(
      presses ? Level::kWarning : Level::kNote, "mass-ratio", owner_of(model, heavy),
      fmt::format("it is {} times as heavy as `{}`, and an iterative solver will sink it into that "
                  "if it presses; add iterations or substeps, and limit `penetration`",
                  format_rounded(ratio, 3), owner_name(model, light)));
}

// Compares the row capacities with a lower bound on the rows needed: one for each contact, and the
// friction rows that each pair of bodies must have.
void check_capacity(const Run& run, const Mechanics& mechanics, Findings& findings) {
  const SceneModel& model = run.model();
  const SolverOptions options = options_of(run);
  const int joint_rows = most_joint_rows(model, options);
  const bool has_points = options.friction_anchor_beta == 0;
  std::array<int, 2> rows = {0, joint_rows};  // Rows of free bodies, then of articulations.
  if (std::isfinite(options.joint_limit_activation_gap) ||
      options.velocity_limit_activation_fraction > 0)
    rows[1] = 0;
  std::set<std::pair<int, int>> gripping;
  for (const StartContact& contact : mechanics.start_contacts) {
    if (contact.separation > options.contact_gap_gate) continue;
    const std::pair bodies = {model.shapes[contact.shape_a].body,
                              model.shapes[contact.shape_b].body};
    const auto is_link = [&](int body) {
      return body != kNoBody &&
             at(model.bodies, body).info.articulation != kernels::kNoArticulation;
    };
    const bool grips = contact.separation <= options.contact_friction_gap_max &&
                       (has_points || gripping.insert(bodies).second);
    rows[is_link(bodies.first) || is_link(bodies.second) ? 1 : 0] += grips ? 3 : 1;
  }
  const std::array<int, 2> capacities = {options.free_body_constraint_max,
                                         articulation_capacity(model, options)};
  for (std::size_t kind = 0; kind < 2; ++kind) {
    if (rows[kind] <= 0.8 * capacities[kind] ||
        contains(run.automatic, kind == 0 ? kFreeBodyRows : kArticulationRows))
      continue;
    const bool is_over = rows[kind] > capacities[kind];
    if (kind == 1 && !is_over && rows[1] == joint_rows) continue;
    findings.add(is_over ? Level::kError : Level::kWarning, "row-capacity",
                 model.source_of(kind == 0 ? 0 : model.articulations[0].links[0]),
                 fmt::format("the scene's first step needs at least {} rows, and "
                             "`{}_constraint_max` is {}; leave it out, or raise it to {} or more",
                             rows[kind], kind == 0 ? "free_body" : "articulation", capacities[kind],
                             2 * rows[kind]));
  }
}

// A contact is found once the shapes are within their gaps, and pushes the right way until one
// shape's centre has passed the other's.
void check_tunnelling(const Run& run, const States& start, const ContactFigures& contact,
                      Findings& findings) {
  const SceneModel& model = run.model();
  const auto [mover, other] = mover_first(model, contact);
  const ModelShape& a = model.shapes[mover];
  const ModelShape& b = model.shapes[other];
  const BodyState& state = at(start, a.body);
  const BodyState target =
      b.body == kNoBody ? BodyState{b.pose.position, {}, {}, {}} : at(start, b.body);
  const Vector apart =
      b.kind == ShapeKind::kPlane ? Vector{0, 0, -state.centre.z} : target.centre - state.centre;
  const Vector velocity = state.velocity - target.velocity;
  const bool falls = model.body_of(a).info.role == Role::kFree;
  const double fall = falls ? std::max(dot(model.gravity, apart), 0.0) : 0;
  const double closing = std::max(dot(velocity, apart), 0.0) / std::max(length(apart), 1e-9);
  const double speed = std::sqrt(closing * closing + 2 * fall);
  const double travel = speed * run.clock.dt * run.settings.number("collide_every");
  const double room = a.material.gap + b.material.gap + a.thickness + b.thickness;
  if (travel <= room || length(apart) > speed * run.settings.number("duration")) return;
  findings.add(Level::kWarning, "tunnelling", owner_of(model, mover),
               fmt::format("at {} m/s it moves {} m between collision passes, and can pass into or "
                           "through `{}` within {} m; shorten the step, or widen `gap`",
                           format_rounded(speed, 3), format_rounded(travel, 3),
                           owner_name(model, other), format_rounded(room, 3)));
}

}  // namespace

void find_contact_faults(const Run& run, const Mechanics& mechanics, Findings& findings) {
  const States start = start_states(run.model(), {}, 0);
  const std::vector<double> masses = rigid_masses(run.model());
  // The deepest first, since a group of copies gets one finding.
  std::vector<ContactFigures> contacts = mechanics.contacts;
  std::ranges::stable_sort(contacts, {}, &ContactFigures::separation);
  for (const ContactFigures& contact : contacts) {
    check_overlap(run, contact, findings);
    check_mass_ratio(run.model(), start, masses, contact, findings);
    check_tunnelling(run, start, contact, findings);
  }
  if (run.solver->is_steel) check_capacity(run, mechanics, findings);
}

}  // namespace steel_sweep
