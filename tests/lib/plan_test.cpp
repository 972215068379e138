// How a sweep file becomes runs.
#include <set>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

constexpr const char* kScene = R"(
scene:
  params: {count: 3, size: 0.1 * count}
  duration: count
  material: {mu: 0.6}
  ground: {mu: 0.9}
  bodies:
    - {name: box, repeat: {i: count}, position: [i, 0, 1], box: [size, size, size], mass: 2}
    - {name: ball, position: [0, 5, 1], sphere: 0.1, mu: 0.2}
  metrics: {sag: {kind: sag}, hop: {kind: hop}}
)";

Plan plan_with(const std::string& rest, const Names& overrides = {}) {
  return plan_of(kScene + rest, overrides);
}

std::string labels_of(const std::string& rest, const Names& overrides = {}) {
  Names labels;
  for (const Run& run : plan_with(rest, overrides).runs) labels.push_back(run.label);
  return join(labels, "; ");
}

TEST(Grid, IsAProductWithTheLastKeyFastest) {
  EXPECT_EQ(labels_of("grid: {iterations: [4, 8], dt: [1/60, 1/120], cfm: 0}"),
            "iterations=4 dt=1/60 cfm=0; iterations=4 dt=1/120 cfm=0; iterations=8 dt=1/60 cfm=0; "
            "iterations=8 dt=1/120 cfm=0");
  EXPECT_EQ(labels_of(""), "default");
}

TEST(Grid, Ranges) {
  EXPECT_EQ(labels_of("grid: {cfm: {from: -0.1, to: 0.2, step: 0.1}}"),
            "cfm=-0.1; cfm=0; cfm=0.1; cfm=0.2");
  EXPECT_EQ(labels_of("grid: {cfm: {from: 1, to: 0, count: count}}"), "cfm=1; cfm=0.5; cfm=0");
  EXPECT_EQ(labels_of("grid: {cfm: {from: 1e-4, to: 1, count: 3, scale: log}}"),
            "cfm=0.0001; cfm=0.01; cfm=1");
  EXPECT_EQ(labels_of("grid: {iterations: {from: 2, to: 9, step: 2, scale: log}}"),
            "iterations=2; iterations=4; iterations=8");
  EXPECT_EQ(labels_of("grid: {iterations: {from: 1, to: 2, count: 4}}"),
            "iterations=1; iterations=2");
}

TEST(Grid, PairedAxesMoveTogether) {
  EXPECT_EQ(labels_of("grid:\n  substeps, iterations: [[4, 24], [8, 12]]\n  seed: [1, 2]"),
            "substeps=4 iterations=24 seed=1; substeps=4 iterations=24 seed=2; "
            "substeps=8 iterations=12 seed=1; substeps=8 iterations=12 seed=2");
}

TEST(Grid, ExclusionsByValueOrByExpression) {
  EXPECT_EQ(
      labels_of(
          "grid: {iterations: [1, 2, 3], cfm: [0, 0.1]}\n"
          "exclude: [{iterations: [1, 2], cfm: 1/10}, iterations > params.count - 1 && cfm == 0]"),
      "iterations=1 cfm=0; iterations=2 cfm=0; iterations=3 cfm=0.1");
  EXPECT_EQ(
      labels_of(
          "grid: {contact_warmstart: [no, yes]}\nset: {contact_friction_position_iterations: 2}\n"
          "exclude: {contact_warmstart: true}"),
      "contact_warmstart=no");
}

TEST(Variants, AreCrossedWithTheGridAndLabelledApart) {
  EXPECT_EQ(labels_of("grid: {seed: [1, 2]}\nvariants: [{label: a}, {set: {cfm: 1}}, {label: b, "
                      "grid: {seed: [7]}}]"),
            "a seed=1; a seed=2; seed=1 cfm=1; seed=2 cfm=1; b seed=7");
  EXPECT_EQ(labels_of("variants: [{label: a}, {label: a}]"), "a; a #2");
}

TEST(Settings, LaterSourcesOverrideEarlierOnes) {
  const std::string layers = R"(
set: {iterations: 1, cfm: 1, seed: 1, baumgarte: 1, dt: 0.01}
grid: {cfm: [2], seed: [2], baumgarte: [2]}
variants: [{set: {seed: 3, baumgarte: 3, substeps: 5}}]
)";
  const Plan plan = plan_with(layers, {"baumgarte=9", "baumgarte=4"});
  ASSERT_EQ(plan.runs.size(), 1U);
  const Settings& settings = plan.runs[0].settings;
  EXPECT_EQ(settings.number("iterations"), 1);
  EXPECT_EQ(settings.number("cfm"), 2);
  EXPECT_EQ(settings.number("seed"), 3);
  EXPECT_EQ(settings.number("baumgarte"), 4);
  EXPECT_EQ(settings.find("dt"), nullptr);
  EXPECT_DOUBLE_EQ(plan.runs[0].clock.dt, 1.0 / 150);
  EXPECT_EQ(plan.runs[0].clock.frames.ticks, 91);
}

TEST(Settings, TheCommandLineSetsOrMakesAnAxis) {
  EXPECT_EQ(labels_of("grid: {cfm: [1, 2], seed: [1, 2]}", {"seed=5"}), "cfm=1; cfm=2");
  EXPECT_EQ(labels_of("", {"cfm=max(1, 2),count > 1 ? 3 : 4"}),
            "cfm=max(1, 2); cfm=count > 1 ? 3 : 4");
  EXPECT_EQ(labels_of("", {"gravity=[0,0,-1],[0,0,-2]"}), "gravity=[0, 0, -1]; gravity=[0, 0, -2]");
  EXPECT_EQ(labels_of("", {"substeps,iterations=[4,8],[8,4]"}),
            "substeps=4 iterations=8; substeps=8 iterations=4");
  for (const char* bad : {"cfm", "cfm=", "cfm=1,,2", "=1"})
    EXPECT_TRUE(has(error_of(kScene, {bad}), "KEY=VALUE"));
}

TEST(Scene, ParamsSeeEarlierOnesAfterOverrides) {
  const Plan plan = plan_with("set: {params.count: 5}");
  const Scene& scene = plan.runs[0].model().scene;
  ASSERT_EQ(scene.bodies.size(), 6U);
  EXPECT_EQ(scene.bodies[4].name, "box.4");
  EXPECT_DOUBLE_EQ(scene.bodies[4].shapes[0].size.x, 0.5);
  EXPECT_EQ(plan.runs[0].settings.number("duration"), 5);
}

TEST(Scene, RepeatRunsItsLastIndexFastest) {
  const Plan plan =
      plan_of("bodies: [{name: b, repeat: {i: 2, j: 3}, position: [i, j, 0], sphere: 0.1}]");
  EXPECT_EQ(plan.runs[0].model().scene.bodies[1].pose.position, (Vector{0, 1, 0}));
  EXPECT_EQ(plan.runs[0].model().scene.bodies[3].pose.position, (Vector{1, 0, 0}));
}

TEST(Scene, RollPitchYawRotatesAboutXThenYThenZ) {
  const Plan plan = plan_of(
      "bodies: [{rpy: [90 * deg, 0, 90 * deg], sphere: 1}, {quat: [0, 0, 2, 2], sphere: 1}]");
  const std::vector<SceneBody>& bodies = plan.runs[0].model().scene.bodies;
  EXPECT_TRUE(is_near(bodies[0].pose.rotation * Vector{1, 2, 3}, {3, 1, 2}, 1e-12));
  EXPECT_TRUE(is_near(bodies[1].pose.rotation * Vector{1, 2, 3}, {-2, 1, 3}, 1e-12));
}

TEST(Scene, OverridesReachWhatTheyName) {
  const Plan plan = plan_with(R"(
set:
  material.mu: 0.3
  bodies.box.restitution: 0.1 * i
  bodies.box.last.density: 10
  bodies.b*.gap: 0.01
  bodies.box.1.gap: 0.02
  angular_damping: 0.7
  bodies.ball.angular_damping: 0
)");
  const SceneModel& model = plan.runs[0].model();
  const auto each = [&](double Material::*member) {
    std::vector<double> values;
    for (const ModelShape& shape : model.shapes) values.push_back(shape.material.*member);
    return values;
  };
  EXPECT_EQ(each(&Material::mu), (std::vector{0.9, 0.3, 0.3, 0.3, 0.2}));
  EXPECT_EQ(each(&Material::restitution), (std::vector{0.0, 0.0, 0.1, 0.2, 0.0}));
  EXPECT_EQ(each(&Material::gap), (std::vector{0.1, 0.01, 0.02, 0.01, 0.01}));
  EXPECT_DOUBLE_EQ(model.bodies[1].mass, 2);
  EXPECT_NEAR(model.bodies[2].mass, 10 * 0.6 * 0.6 * 0.6, 1e-12);
  EXPECT_EQ(model.scene.bodies[0].angular_damping, 0.7);
  EXPECT_EQ(model.scene.bodies[3].angular_damping, 0);
}

TEST(Limits, AVariantReplacesOrLiftsThemByName) {
  const Plan plan = plan_with(R"(
limits: {sag: {min: 0, max: count}, hop: {max: 1}}
variants: [{}, {limits: {sag: {max: 9}}}, {limits: {hop: none}}]
)");
  EXPECT_EQ(plan.runs[0].limits[0].max, 3);
  ASSERT_EQ(plan.runs[1].limits.size(), 2U);
  EXPECT_EQ(plan.runs[1].limits[1].min, std::nullopt);
  EXPECT_EQ(plan.runs[1].limits[1].max, 9);
  EXPECT_EQ(plan.runs[2].limits.size(), 1U);
}

TEST(Ids, FollowTheSettingsAndNeverRepeat) {
  const Plan plan = plan_with("variants: [{label: a}, {set: {cfm: 1}}, {label: b}, {label: c}]");
  std::set<std::string> ids;
  for (const steel_sweep::Run& run : plan.runs) ids.insert(run.id);
  EXPECT_EQ(ids.size(), 4U);
  EXPECT_EQ(plan_with("# The same run by another route.", {"cfm=2/2"}).runs[0].id, plan.runs[1].id);
}

TEST(Notes, ASettingWithNoEffectIsReportedOnce) {
  EXPECT_EQ(plan_with("").notes, Names{});
  const Plan plan = plan_with(R"(
set: {material.mu: 0.1, material.ke: 1, jitter_xy: 1, duration: 3}
grid: {seed: [1, 2]}
exclude: {seed: 3}
metrics: {late: {kind: sag, from: 3.01}}
)");
  EXPECT_EQ(plan.notes.size(), 5U);
  for (const char* words : {"the ground, `ball`", "`ke` and `kd` have no effect",
                            "`worlds` above 1", "matches no run", "`late`"}) {
    EXPECT_TRUE(has(join(plan.notes, "\n"), words));
  }
}

}  // namespace
}  // namespace steel_sweep
