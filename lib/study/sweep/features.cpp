#include "lib/study/sweep/features.h"

#include <fmt/core.h>

#include <algorithm>

#include "lib/model/fields.h"
#include "lib/model/softness.h"

namespace steel_sweep {
namespace {

using enum Feature;

constexpr const char* kIgnored = "has no effect";

template <class Test>
bool any_material(const Run& run, Test test) {
  return std::ranges::any_of(run.model().shapes, test, &ModelShape::material);
}

bool has_hydroelastic_shape(const Run& run) {
  return any_material(run, [](const Material& material) {
    return material.collide && material.collide_as == CollideAs::kHydroelastic;
  });
}

bool is_changed(const Run& run, double Material::*key) {
  return any_material(run,
                      [&](const Material& material) { return material.*key != Material().*key; });
}

bool shapes_differ(const Run& run, double Material::*key) {
  return any_material(run, [&](const Material& material) {
    return material.*key != run.model().shapes[0].material.*key;
  });
}

FeatureRule spin_rule(Feature feature, const std::string& kind, double Material::*key,
                      bool (Material::*is_on)() const) {
  return {feature, kind + " friction", kIgnored, [=](const Run& run) {
            return any_material(run, [&](const Material& material) {
              return material.*key != Material().*key || (material.*is_on)();
            });
          }};
}

template <class Test>
FeatureRule body_rule(Feature feature, const std::string& words, Test test) {
  const auto in_use = [test](const Run& run) {
    const double setting = run.settings.number("angular_damping");
    return std::ranges::any_of(run.model().bodies, [&](const ModelBody& body) {
      return body.info.role != Role::kKinematic && test(body, setting);
    });
  };
  return {feature, words, kIgnored, in_use, feature == kLinearDamping};
}

// Adds a rule for each row of the field table that not every solver has, and that has no rule yet.
void add_field_rules(std::vector<FeatureRule>& rules) {
  const auto lacks_rule = [&](Feature feature) {
    return feature != kNone && std::ranges::count(rules, feature, &FeatureRule::feature) == 0;
  };
  for (const Field<Material>& field : kMaterialFields) {
    if (!lacks_rule(field.feature)) continue;
    rules.push_back({field.feature, fmt::format("the material key `{}`", field.name), kIgnored,
                     [&field](const Run& run) { return is_changed(run, field.member); },
                     field.feature == kRestitution});
  }
  for (const Field<DofParameters>& field : kDofFields) {
    if (!lacks_rule(field.feature)) continue;
    const auto in_use = [&field](const Run& run) {
      return std::ranges::any_of(run.model().dofs,
                                 [&](const ModelDof& dof) { return field.is_set_in(dof); });
    };
    rules.push_back(
        {field.feature, fmt::format("a joint's `{}`", field.name),
         field.is_limit() ? "is not enforced, and a run that exceeds it is invalid," : kIgnored,
         in_use, !field.is_limit()});
  }
}

FeatureRule transmission_rule(Feature feature, const std::string& words,
                              ModelTransmission::Use use) {
  return {feature, words, kIgnored,
          [use](const Run& run) {
            return std::ranges::count(run.model().transmissions, use, &ModelTransmission::use) > 0;
          },
          true};
}

// The features that models from MuJoCo bring.
void add_mjcf_rules(std::vector<FeatureRule>& rules) {
  const auto has_friction_rule = [](const Run& run) {
    return shapes_differ(run, &Material::priority) ||
           any_material(run, std::not_fn(&Material::resists_slide)) ||
           (run.model().scene.friction_combine != kernels::Combine::kAverage &&
            shapes_differ(run, &Material::mu));
  };
  const auto has_pair = [](const Run& run) {
    return std::ranges::any_of(run.model().pairs,
                               [](const auto& pair) { return pair.second.collide; });
  };
  const auto is_compensated = [](const Run& run) {
    return std::ranges::any_of(
        run.model().bodies, [](const ModelBody& body) { return body.gravity_compensation != 0; });
  };
  rules.insert(rules.end(),
               {{kFrictionRule,
                 "a friction rule (`priority`, `condim: 1` or the scene's `friction_combine`)",
                 kIgnored, has_friction_rule},
                {kSoftness, "MuJoCo's `solref` or `solimp`", kIgnored,
                 [](const Run& run) { return !given_softnesses(run.model()).empty(); }},
                {kPairs, "an entry of `pairs`", kIgnored, has_pair, true},
                {kGravityCompensation, "`gravity_compensation`", kIgnored, is_compensated, true},
                {kKinematicParent, "a joint or loop on a kinematic body", "",
                 [](const Run& run) { return has_kinematic_parent(run.model()); }},
                transmission_rule(kTendons, "a tendon", ModelTransmission::Use::kTendon),
                {kActuators, "an actuator that is more than a joint's drive", kIgnored,
                 [](const Run& run) { return !run.model().actuators.empty(); }, true},
                transmission_rule(kBallLimits, "a ball joint's limit or spring",
                                  ModelTransmission::Use::kBallJoint)});
}

Names solvers_with(Feature feature) {
  Names able;
  for (const Solver* solver : all_solvers()) {
    if (solver->has(feature)) able.push_back(solver->name);
  }
  return able;
}

FeatureRule metric_rule(Feature feature, const std::string& kind) {
  return {feature, fmt::format("a `{}` metric", kind), "has no figure",
          [kind](const Run& run) { return has_kind(run.metrics(), kind); }};
}

bool is_switched_off(const Run& run, const char* name) {
  const Value* value = run.settings.find(name);
  return value != nullptr && *value == Value(false);
}

bool is_in_use(Feature feature, const Run& run) {
  return std::ranges::find(feature_rules(), feature, &FeatureRule::feature)->in_use(run);
}

void add_idle_materials(const Run& run, Names& lines) {
  const Solver& solver = *run.solver;
  if (is_built_in(run) && is_switched_off(run, "contact_compliance") &&
      (is_changed(run, &Material::ke) || is_changed(run, &Material::kd)))
    lines.push_back(
        fmt::format("the material keys `ke` and `kd` have no effect under the `{}` solver without "
                    "`contact_compliance`",
                    solver.name));
  const bool is_hydroelastic = has_hydroelastic_shape(run);
  if (solver.has(kHydroelastic) && !is_hydroelastic && is_changed(run, &Material::kh))
    lines.emplace_back("`kh` has no effect without `collide_as: hydroelastic`");
  if (!is_built_in(run) && solver.is_steel && !is_hydroelastic &&
      run.settings.is_on("contact_compliance"))
    lines.emplace_back(
        "Steel's `contact_compliance` acts only on hydroelastic contacts, and the scene has none");
  if (solver.has(kTorsionalFriction) && is_changed(run, &Material::mu_torsional) &&
      !any_material(run, &Material::resists_twist))
    lines.emplace_back("`mu_torsional` has no effect without `condim: 4` or 6");
  if (solver.has(kRollingFriction) && is_changed(run, &Material::mu_rolling) &&
      !any_material(run, &Material::resists_roll))
    lines.emplace_back("`mu_rolling` has no effect without `condim: 6`");
  if (!is_built_in(run) && solver.is_steel && solver.has(kTorsionalFriction) &&
      !run.model().articulations.empty() && any_material(run, &Material::resists_twist))
    lines.push_back(fmt::format(
        "contacts with links get no torsional or rolling friction under the `{}` solver",
        solver.name));
}

// Describes features that the solver has, but that the run's settings leave without effect.
void add_idle_features(const Run& run, Names& lines) {
  const Solver& solver = *run.solver;
  if (solver.has_soft_joints && is_in_use(kJointFriction, run))
    lines.emplace_back(
        "MuJoCo's joint `friction` is soft, so a joint that it should hold will creep");
  for (const std::string& name : run.assigned) {
    if (name.starts_with("sleep_") && is_switched_off(run, "enable_sleeping"))
      lines.push_back(fmt::format("`{}` has no effect without `enable_sleeping`", name));
  }
  if (uses_newton_contacts(run.settings)) return;
  Names idle;
  if (run.settings.integer("collide_every") > 1) idle.emplace_back("collide_every");
  for (const Option& option : solver.options) {
    if (option.route == Route::kCollision && run.settings.at(option.name) != option.default_value)
      idle.push_back(option.name);
  }
  for (const std::string& name : idle) {
    lines.push_back(fmt::format("`{}` has no effect while the `{}` solver finds its own contacts",
                                name, solver.name));
  }
}

// Newton keeps an SDF in CUDA textures, and hydroelastic contact needs one for each shape.
void refuse_missing_shapes(const Run& run, const SourceLocation& place) {
  const Solver& solver = *run.solver;
  const bool is_hydroelastic = has_hydroelastic_shape(run);
  const bool has_sdf = has_distance_field(run.model());
  if (!is_hydroelastic && (!has_sdf || solver.is_built_in())) return;
  const std::string words =
      fmt::format("`collide_as: {}`", is_hydroelastic ? "hydroelastic" : "sdf");
  if (!solver.has(kHydroelastic) || !uses_newton_contacts(run.settings))
    throw InputError(
        place, fmt::format("the `{}` solver does not have {}", solver.name, words),
        "leave it out, or use a solver that takes Newton's own contacts on a GPU, such "
        "as `newton.steel`");
  if (solver.gpu.empty())
    throw InputError(
        place,
        fmt::format("Newton needs CUDA for {}, and `{}` would run on the CPU", words, solver.name),
        "use `triangles` or `decompose`, or run on a machine with an NVIDIA GPU");
}

std::vector<FeatureRule> make_rules() {
  std::vector<FeatureRule> rules = {
      {kBodies, "moving bodies", "", [](const Run& run) { return !run.model().bodies.empty(); }},
      {kCloth, "cloth", "", [](const Run& run) { return run.model().cloth.has_value(); }},
      {kClothDamping, "the cloth's `damping`", kIgnored,
       [](const Run& run) {
         return run.model().cloth.value_or(Cloth()).damping != Cloth().damping;
       }},
      {kAveragedFriction, "the `mu` of two unlike shapes", "is not their average",
       [](const Run& run) {
         return run.model().scene.friction_combine == kernels::Combine::kAverage &&
                shapes_differ(run, &Material::mu);
       }},
      {kAveragedRestitution, "the `restitution` of two unlike shapes", "is not their average",
       [](const Run& run) { return shapes_differ(run, &Material::restitution); }},
      spin_rule(kTorsionalFriction, "torsional", &Material::mu_torsional, &Material::resists_twist),
      spin_rule(kRollingFriction, "rolling", &Material::mu_rolling, &Material::resists_roll),
      body_rule(kLinearDamping, "`linear_damping`",
                [](const ModelBody& body, double) { return body.linear_damping > 0; }),
      body_rule(kAngularDamping, "the setting `angular_damping`",
                [](const ModelBody&, double setting) { return setting > 0; }),
      body_rule(
          kOwnAngularDamping, "a body's own `angular_damping`",
          [](const ModelBody& body, double setting) { return body.angular_damping != setting; }),
      body_rule(kDepenetrationLimit, "`max_depenetration_velocity`",
                [](const ModelBody& body, double) {
                  return std::isfinite(body.max_depenetration_velocity);
                }),
      {kKinematic, "a kinematic body", "",
       [](const Run& run) {
         return std::ranges::any_of(run.model().bodies, [](const ModelBody& body) {
           return body.info.role == Role::kKinematic;
         });
       }},
      {kMasslessLink, "a massless link that moves", "",
       [](const Run& run) {
         return std::ranges::any_of(run.model().bodies, [](const ModelBody& body) {
           return body.mass == 0 && body.part != kNoBody;
         });
       }},
      {kLoops, "a loop", "", [](const Run& run) { return !run.model().loops.empty(); }},
      {kMimics, "a mimic joint", "", [](const Run& run) { return !run.model().mimics.empty(); }},
      {kCollideEvery, "`collide_every`", kIgnored,
       [](const Run& run) { return run.settings.integer("collide_every") > 1; }},
      metric_rule(kForceMetric, "contact_force"),
      metric_rule(kRowsMetric, "rows"),
      metric_rule(kAwakeMetric, "awake_bodies")};
  add_mjcf_rules(rules);
  add_field_rules(rules);
  return rules;
}

}  // namespace

const std::vector<FeatureRule>& feature_rules() {
  static const std::vector<FeatureRule> rules = make_rules();
  return rules;
}

void refuse_missing_features(const Run& run, const SourceLocation& place) {
  refuse_missing_shapes(run, place);
  if (run.settings.is_on("contact_compliance") && run.settings.is_on("enable_restitution") &&
      any_material(run, [](const Material& material) { return material.restitution > 0; })) {
    throw InputError(
        place,
        fmt::format(
            "`{}` rejects `contact_compliance` together with the `restitution` in the scene `{}`",
            run.solver->name, run.compiled->scene_name),
        "set `enable_restitution: false`, and lower `kd` to get a bounce");
  }

  for (const FeatureRule& rule : feature_rules()) {
    if (!rule.consequence.empty() || has_feature(run, rule.feature) || !rule.in_use(run)) continue;
    throw InputError(place,
                     fmt::format("the scene `{}` has {}, which the `{}` solver cannot simulate",
                                 run.compiled->scene_name, rule.words, run.solver->name),
                     "set `solver` to one that can: " + join(solvers_with(rule.feature), ", "));
  }
}

Names describe_dropped_physics(const Run& run) {
  const Solver& solver = *run.solver;
  Names lines;
  for (const auto& [feature, key] :
       {std::pair(kRestitution, "restitution"), {kLinearDamping, "linear_damping"}}) {
    if (!solver.has(feature) && is_in_use(feature, run))
      lines.push_back(
          fmt::format("`{}` has no effect under the `{}` solver; use another, or set it to 0", key,
                      solver.name));
  }
  for (const FeatureRule& rule : feature_rules()) {
    if (contains({kPairs, kGravityCompensation, kTendons, kActuators, kBallLimits}, rule.feature) &&
        !has_feature(run, rule.feature) && rule.in_use(run))
      lines.push_back(fmt::format("{} {} under the `{}` solver; use one of {}", rule.words,
                                  rule.consequence, solver.name,
                                  join(solvers_with(rule.feature), ", ")));
  }
  const auto has_swinging_inertia = [](const ModelTransmission& one) {
    return one.use == ModelTransmission::Use::kTendon && one.is_spatial() && one.armature != 0;
  };
  if (solver.is_mujoco && is_built_in(run) &&
      std::ranges::any_of(run.model().transmissions, has_swinging_inertia))
    lines.emplace_back(
        "the `armature` of a spatial tendon lacks its centrifugal force under the `mujoco_lanes` "
        "solver; use `mujoco`");
  if (is_switched_off(run, "enable_restitution") && !contains(run.assigned, "enable_restitution") &&
      is_in_use(kRestitution, run))
    lines.push_back(
        fmt::format("nothing bounces under the `{}` solver without `enable_restitution`; set that",
                    solver.name));
  return lines;
}

Names describe_ignored_features(const Run& run) {
  Names lines;
  for (const FeatureRule& rule : feature_rules()) {
    if (has_feature(run, rule.feature) || !rule.in_use(run)) continue;
    if (rule.is_physics) continue;
    if (rule.feature == kAveragedRestitution && !run.solver->has(kRestitution)) continue;
    lines.push_back(
        fmt::format("{} {} under the `{}` solver", rule.words, rule.consequence, run.solver->name));
  }
  add_idle_materials(run, lines);
  add_idle_features(run, lines);
  return lines;
}

}  // namespace steel_sweep
