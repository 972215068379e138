// The search, its acceptance rule and its cost model.
#include "lib/study/tune/tune.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/support.h"

namespace steel_sweep {
namespace {

// A space and its tuning, which points into it.
struct Tuned {
  explicit Tuned(const std::string& yaml, int lanes = 0, int threads = 2)
      : engine(make_cpu_engine(lanes)),
        space(read_sweep(folder.write("tune.yaml", yaml)),
              {.overrides = {}, .target = "", .confirm_with = "", .timed = false}, catalog),
        tuning(tune(space, {*engine, threads})) {}

  const EvaluatedCandidate& winner() const {
    return tuning.finalists.at(tuning.winner.value_or(SIZE_MAX));
  }

  TemporaryFolder folder;
  Catalog catalog;
  std::unique_ptr<Engine> engine;
  SearchSpace space;
  Tuning tuning;
};

std::string on_scene(const std::string& scene, const std::string& rest) {
  return "scene: " + source_path("scenes/" + scene) + "\n" + rest;
}

std::string short_tower(const std::string& rest) {
  return on_scene("stack.yaml", "set: {params.count: 4, duration: 2.5}\n" + rest);
}

// Every trial of every candidate, one at a time and to its end.
double cheapest_by_brute_force(const Tuned& tuned) {
  double cheapest = kLargestNumber;
  for (const Candidate& candidate : tuned.space.candidates()) {
    bool holds = true;
    for (int stage = 0; stage < kStageCount && holds; ++stage) {
      for (const Trial& trial : trials_of(candidate.cases, stage))
        holds = holds && simulate({{&trial.run, trial.worlds, false, trial.first_world}},
                                  {*tuned.engine, 2})[0]
                             .passed();
    }
    if (holds) cheapest = std::min(cheapest, candidate.cost);
  }
  return cheapest;
}

struct SceneToTune {
  const char *scene, *sweep;

  friend std::ostream& operator<<(std::ostream& stream, const SceneToTune& one) {
    return stream << one.scene;
  }
};

class TuneScene : public testing::TestWithParam<SceneToTune> {};

TEST_P(TuneScene, FindsWhatBruteForceFindsAndRepeats) {
  const std::string yaml = on_scene(std::string(GetParam().scene) + ".yaml", GetParam().sweep);
  const Tuned tuned(yaml);
  EXPECT_TRUE(tuned.winner().passed());
  EXPECT_GT(tuned.winner().candidate->cost, tuned.space.candidates()[0].cost) << "too easy a case";
  EXPECT_EQ(tuned.winner().candidate->cost, cheapest_by_brute_force(tuned));
  const Tuned again(yaml, 4, 1);
  EXPECT_EQ(again.winner().candidate->label, tuned.winner().candidate->label);
  EXPECT_EQ(again.winner().margin(), tuned.winner().margin());
}

INSTANTIATE_TEST_SUITE_P(
    Tune, TuneScene,
    testing::Values(
        SceneToTune{"stack",
                    "set: {params.count: 3, duration: 2.2}\nlimits: {sag_mm: {min: -1, max: 1}}\n"
                    "search: {substeps: [1, 2, 4], iterations: [2, 8, 16]}"},
        SceneToTune{
            "slope",
            "set: {duration: 1}\nmetrics: {slip_mm: {kind: slip, body: box, reduce: max}}\n"
            "limits: {slip_mm: {max: 0.5}}\nsearch: {substeps: [1, 4], iterations: [1, 4, 16]}"},
        SceneToTune{
            "gripper",
            "set: {enable_joint_limits: true}\nlimits: {slip_mm: {max: 1}, lift_mm: {min: 240}}\n"
            "search: {substeps: [1, 8], iterations: [1, 24]}"},
        SceneToTune{"four-bar",
                    "limits: {gap_mm: {max: 3}}\nsearch: {substeps: [2, 16], iterations: [1, 8], "
                    "enable_bilateral_preelimination: [false, true]}"},
        SceneToTune{
            "arm",
            "limits: {overshoot_pct: {max: 3}, settling_s: {max: 0.3}}\nsearch: {joints.*.ke: "
            "[300, 3000], joints.*.kd: [10, 100], substeps: [1, 2], solver: [steel, "
            "featherstone]}"},
        SceneToTune{
            "resting-sphere",
            "metrics: {depth: {kind: sag, reduce: max}}\nlimits: {depth: {max: 5}}\n"
            "set: {solver: semi_implicit, material.ke: 1e6}\nsearch: {substeps: [1, 4, 16, 64]}"}),
    [](const auto& test) {
      std::string name = test.param.scene;
      std::erase(name, '-');
      return name;
    });

TEST(Tune, AWinnerHoldsOnStartsThatTheScreeningNeverSawUnderEachOrder) {
  const Tuned tuned(short_tower("limits: {sag_mm: {max: 3}}\nsearch: {iterations: [12]}"));
  std::set<std::string> orders;
  std::set<std::vector<double>> starts;
  std::size_t worlds = 0;
  for (const Trial& trial : tuned.winner().trials) {
    if (trial.first_world > 0) orders.insert(trial.run.settings.text("contact_order"));
    for (int world = 0; world < trial.worlds; ++world, ++worlds) {
      const Vector top =
          start_states(trial.run.model(), trial.run.jitter, trial.first_world + world)
              .back()
              .centre;
      starts.insert({top.x, top.y});
    }
  }
  EXPECT_EQ(orders, (std::set<std::string>{"by_pair", "interleaved", "shuffled"}));
  EXPECT_EQ(worlds, 50U);
  EXPECT_EQ(starts.size(), worlds);
}

// A pencil stands on its point for ever in world 0, at any setting.
TEST(Tune, WhatOnlySymmetryHoldsUpIsRefused) {
  const std::string yaml = R"(
scene:
  ground: true
  duration: 3
  bodies:
    - {name: below, sphere: 0.05, position: [0, 0, 0.05]}
    - {name: above, sphere: 0.05, position: [0, 0, 0.15]}
  metrics: {sag_mm: {kind: sag, body: above}}
limits: {sag_mm: {max: 5}}
)";
  ASSERT_TRUE(run_text(yaml).passed());
  const Tuned tuned(yaml + "search: {iterations: [12, 24]}");
  EXPECT_FALSE(tuned.tuning.winner);
  EXPECT_TRUE(tuned.tuning.nearest_miss);
}

// Baumgarte's hop grows as the step shrinks, so only a band of steps meets both limits.
TEST(Tune, APassBetweenFailuresIsFound) {
  const std::string yaml = on_scene("overlap.yaml", "gate: none\n");
  const Outcome grid = run_text(yaml, {"substeps=2,4,8,16,32"});
  const double low = (grid.figure("hop_mm", 1) + grid.figure("hop_mm", 2)) / 2;
  const double high = (grid.figure("hop_mm", 2) + grid.figure("hop_mm", 3)) / 2;
  const Tuned tuned(yaml + "search: {substeps: [2, 4, 8, 16, 32]}\nlimits: {hop_mm: {min: " +
                    format_exact(low) + ", max: " + format_exact(high) + "}}");
  EXPECT_EQ(tuned.winner().candidate->label, "substeps=8");
}

TEST(Tune, TheWinnerServesEverySceneAndKeepsTheirPhysics) {
  const std::string light = "  - {label: light, set: {params.top_density: 1000}}\n";
  const std::string heavy = "  - {label: heavy, set: {params.top_density: 20000}}\n";
  const std::string head = short_tower(
      "limits: {sag_mm: {max: 2}}\nsearch: {iterations: [4, 8, 16, 32, 64]}\nvariants:\n");
  const Tuned both(head + light + heavy);
  EXPECT_EQ(both.winner().candidate->label, Tuned(head + heavy).winner().candidate->label);
  EXPECT_NE(both.winner().candidate->label, Tuned(head + light).winner().candidate->label);
  EXPECT_EQ(both.winner().candidate->cases.at(1).compiled->fingerprint,
            both.space.written().runs.at(1).compiled->fingerprint);
}

// The ball falls 50 mm in the first of 10 seconds.
TEST(Tune, ARunStopsOnlyOnceItHasFailedForGood) {
  const auto last_fall = [](const std::string& reduce) {
    const Plan plan = plan_of(
        "scene: {duration: 10, bodies: [{name: ball, sphere: 0.1}], metrics: {fall: {kind: sag, "
        "reduce: " +
        reduce +
        "}, time: {kind: expression, value: t, reduce: max}}}\n"
        "limits: {fall: {max: 50}}");
    const RunResult result =
        simulate({{plan.runs.data(), 1, true, 0, true}}, {*make_cpu_engine()})[0];
    EXPECT_FALSE(result.passed());
    return result.recording.value_or(Recording()).samples.back().at(1);
  };
  EXPECT_LT(last_fall("max"), 0.2);
  EXPECT_GT(last_fall("final"), 9.9);
}

// The formula was fitted to these rows, so this guards the fit and proves nothing of it.
TEST(CostModel, SteelsIsWithinATenthOfTheRowsThatItWasFittedTo) {
  const auto step = [](const char* scene, const Names& overrides) {
    const steel_sweep::Run run = make_plan(source_path(scene), overrides).runs.at(0);
    return modelled_cost(run, workload_of(run.model()), Objective::kSteelGpu) * run.clock.dt;
  };
  const std::vector<std::pair<Names, double>> stack = {
      {{"iterations=4"}, 1.087},
      {{"iterations=6"}, 1.239},
      {{"iterations=12"}, 1.653},
      {{"iterations=24"}, 2.526},
      {{"iterations=6", "nesterov_momentum=true"}, 1.302},
      {{"iterations=12", "nesterov_momentum=true"}, 1.875},
      {{"iterations=4", "contact_warmstart=true"}, 1.509},
      {{"iterations=8", "contact_warmstart=true"}, 1.760},
      {{"friction_anchor_beta=0"}, 1.776}};
  for (const auto& [overrides, published] : stack)
    EXPECT_NEAR(step("scenes/stack.yaml", overrides), published, published / 10) << overrides[0];
  EXPECT_NEAR(step("scenes/pile.yaml", {}), 7.09, 0.709);
}

// These are from other tutorials of Steel's, and are not among the rows above.
TEST(CostModel, SteelsPredictsOtherPublishedRowsWithinAFifth) {
  for (const auto& [scene, setting, published] :
       {std::tuple{"scenes/stack.yaml", "velocity_iterations=4", 2.00},
        {"scenes/pile.yaml", "contact_friction_position_iterations=4", 5.51}}) {
    const steel_sweep::Run run = make_plan(source_path(scene), {setting}).runs.at(0);
    EXPECT_NEAR(steel_gpu_step_cost(options_of(run), workload_of(run.model())), published,
                published / 5)
        << setting;
  }
}

// The times were recorded after the formulas were fitted. `tune` needs only the order within a
// scene.
TEST(CostModel, TheCpusRanksRunsAsRecordedTimesDo) {
  const auto recorded =
      nlohmann::json::parse(contents_of(source_path("tests/data/cpu-times.json")));
  const auto time_of = [&](const steel_sweep::Run& run) {
    return recorded.at("ms_per_simulated_second").at(run.label).get<double>();
  };
  Plan plan = make_plan(source_path("tests/data/cpu-times.yaml"), {});
  add_modelled_costs(plan.runs);
  int pairs = 0;
  for (const steel_sweep::Run& cheap : plan.runs) {
    for (const steel_sweep::Run& dear : plan.runs) {
      const double clear_ratio = cheap.solver == dear.solver ? 1.25 : 2;
      if (cheap.compiled->scene_name != dear.compiled->scene_name ||
          time_of(dear) < clear_ratio * time_of(cheap))
        continue;
      EXPECT_LT(cheap.modelled_cost, dear.modelled_cost)
          << cheap.label << " against " << dear.label;
      ++pairs;
    }
  }
  EXPECT_GE(pairs, 40);
}

}  // namespace
}  // namespace steel_sweep
