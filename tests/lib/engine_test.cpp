// A world's bits depend on nothing but its own run.
#include <algorithm>
#include <cstring>
#include <random>

#include "lib/base/version.h"
#include "lib/io/files/digest.h"
#include "lib/sim/profile.h"
#include "lib/study/run/choose_engine.h"
#include "lib/study/run/cost.h"
#include "tests/support/support.h"

namespace steel_sweep {
namespace {

Plan every_option(const Names& overrides = {}) {
  return make_plan(source_path("tests/data/every-option.yaml"), overrides);
}

TEST(IdenticalBits, TheTestSweepSetsEveryOptionOfEverySolver) {
  const Plan plan = every_option();
  Names missing;
  for (const Solver& solver : solvers()) {
    for (const Option& option : solver.options) {
      const bool is_varied = std::ranges::any_of(plan.runs, [&](const steel_sweep::Run& run) {
        return run.solver->name == solver.name && contains(run.assigned, option.name) &&
               run.settings.at(option.name) != option.default_value;
      });
      if (!is_varied) missing.push_back(solver.name + " " + option.name);
    }
  }
  EXPECT_EQ(join(missing, ", "), "") << "add them to tests/data/every-option.yaml";
}

TEST(IdenticalBits, AtEveryLaneWidthAndThreadCount) {
  const Results alone = outcome_of(every_option(), Record::kAll, 1, 1).results;
  for (const int lanes : available_lanes()) {
    SCOPED_TRACE(lanes);
    expect_same_bits(outcome_of(every_option(), Record::kAll, lanes, 3).results, alone);
  }
}

TEST(IdenticalBits, AtEveryWorldCount) {
  expect_same_bits(outcome_of(every_option({"worlds=5"}), Record::kAll).results,
                   outcome_of(every_option({"worlds=1"}), Record::kAll).results, false);
}

// Among the neighbours are worlds that blow up and worlds that overflow.
void expect_no_care_for_neighbours(const Plan& plan, const Run& sample, std::size_t count) {
  const std::unique_ptr<Engine> engine = make_cpu_engine();
  std::vector<WorldStart> worlds;
  for (const steel_sweep::Run& run : plan.runs) {
    if (engine->batch_key(config_of(run)) != engine->batch_key(config_of(sample))) continue;
    for (int world = 0; world < 2; ++world) worlds.push_back(world_of(run, world));
  }
  ASSERT_EQ(worlds.size(), count) << "runs that differ only in numbers should share packs";
  const auto end_of = [](const Engine& with, std::span<const WorldStart> starts, std::size_t world,
                         std::unique_ptr<Batch>& batch) {
    if (!batch) batch = with.make_batch(starts, 2);
    batch->advance(100);
    Frame frame;
    batch->read(world, frame);
    return frame;
  };
  for (unsigned seed = 0; seed < 3; ++seed) {
    std::shuffle(worlds.begin(), worlds.end(), std::mt19937(seed));
    std::unique_ptr<Batch> together;
    for (std::size_t world = 0; world < worlds.size(); ++world) {
      std::unique_ptr<Batch> lone;
      const Frame expected = end_of(*engine, {&worlds[world], 1}, 0, lone);
      const Frame actual = end_of(*engine, worlds, world, together);
      EXPECT_EQ(std::memcmp(actual.states.data(), expected.states.data(),
                            sizeof(BodyState) * actual.states.size()),
                0)
          << "seed " << seed << ", "
          << "world " << world;
      EXPECT_EQ(actual.watermarks, expected.watermarks);
    }
  }
}

TEST(IdenticalBits, OfTendonsActuatorsAndContactRulesAtEveryLaneWidth) {
  const Plan plan = make_plan(source_path("tests/data/transmissions.yaml"), {});
  const Results alone = outcome_of(plan, Record::kAll, 1, 1).results;
  for (const int lanes : available_lanes())
    expect_same_bits(outcome_of(plan, Record::kAll, lanes, 3).results, alone);
  expect_no_care_for_neighbours(plan, plan.runs[0], 8);
}

TEST(IdenticalBits, InAnyLaneBesideAnyNeighbours) {
  const Plan plan = every_option();
  expect_no_care_for_neighbours(plan, plan.runs[0], 20);
  const auto jointed = std::ranges::find(plan.runs, "machine", &steel_sweep::Run::label);
  ASSERT_NE(jointed, plan.runs.end());
  expect_no_care_for_neighbours(plan, *jointed, 14);
}

TEST(IdenticalBits, HoweverTheStepsAreSplitIntoFrames) {
  const Plan plan = every_option({"duration=0.5", "worlds=1"});
  const Results results = outcome_of(plan, Record::kAll).results;
  for (std::size_t run = 0; run < plan.runs.size(); ++run) {
    const std::vector<float> poses = results.runs[run].recording.value_or(Recording()).poses;
    const Vector top = frame_after(plan.runs[run], plan.runs[run].clock.steps).states.back().centre;
    EXPECT_EQ(static_cast<float>(top.x), poses.at(poses.size() - 7)) << plan.runs[run].label;
  }
}

// This shows only that every machine and compiler agrees. After a deliberate change to the physics,
// check the other tests and then paste the new hash into lib/base/version.h.
TEST(IdenticalBits, OnEveryMachine) {
  std::string all;
  for (const RunResult& result : outcome_of(every_option(), Record::kAll).results.runs)
    all += bits_of(result, false);
  EXPECT_EQ(sha256_hex(all).substr(0, 16), kPhysicsHash);
}

TEST(IdenticalBits, WhereANegativeRelaxationMakesOpenContactsPush) {
  const Outcome outcome = run_text(
      "{duration: 0.2, ground: true, bodies: [{box: [0.05, 0.05, 0.05], position: [0, 0, 0.09]}]}",
      {"relaxation=-0.01", "row_watermark=false,true"});
  EXPECT_EQ(outcome.status(0), Status::kDiverged);
  EXPECT_EQ(outcome.message(0), outcome.message(1));
}

// Returns the profile on one lane, since a pack skips only what all its lanes can.
Profile expect_skipping_changes_nothing(const std::string& file, bool counts_rows) {
  const Plan plan =
      make_plan(source_path(file), counts_rows ? Names{"row_watermark=true"} : Names{});
  const Results whole = run_plan(plan, {*make_exhaustive_cpu_engine(), 2}, Record::kAll);
  Profiler profiler;
  for (const int lanes : {0, 1}) {
    profiler.take();
    const Results lean = run_plan(plan, {*make_cpu_engine(lanes, &profiler), 2}, Record::kAll);
    for (std::size_t run = 0; run < plan.runs.size(); ++run) {
      EXPECT_TRUE(bits_of(lean.runs[run], counts_rows) == bits_of(whole.runs[run], counts_rows))
          << plan.runs[run].label;
      EXPECT_EQ(lean.runs[run].diagnosis.message, whole.runs[run].diagnosis.message);
    }
  }
  return profiler.take();
}

TEST(IdenticalBits, WhetherOrNotFarPairsAreSkipped) {
  for (const bool counts_rows : {false, true}) {
    const Profile profile =
        expect_skipping_changes_nothing("tests/data/far-pairs.yaml", counts_rows);
    EXPECT_GT(profile.count(kernels::Work::kFarPairs).used, 1e4);
    EXPECT_GT(profile.count(kernels::Work::kSteps).used, 36 * 3 * 240) << "no step was taken again";
  }
}

// It starts 10 mm up, and falls for one step before its contact is let in.
TEST(FarPairs, AGatedContactThatClosesStillShowsItsPenetration) {
  const Outcome outcome = run_text(R"(
duration: 0.1
ground: true
bodies: [{sphere: 0.05, position: [0, 0, 0.06], velocity: [0, 0, -5]}]
metrics: {depth: {kind: penetration}})",
                                   {"contact_gap_gate=0.002"});
  EXPECT_NEAR(outcome.figure("depth"), 1e3 * ((5 + 9.81 / 240) / 240 - 0.01), 1e-3);
}

// Twelve towers have enough contacts to be solved by groups of islands.
TEST(IdenticalBits, ATowerStandsAmongOthersAsItDoesAlone) {
  const Outcome outcome = run_text(R"(
params: {towers: 1}
duration: 0.3
ground: true
bodies: [{name: box, repeat: {i: towers, k: 8}, box: [0.05, 0.05, 0.05], position: [i + 0.002 * k, 0, 0.05 + 0.1 * k]}]
metrics: {z: {kind: height, body: box.7}, slid: {kind: drift, body: box.7}})",
                                   {"params.towers=1,12", "velocity_iterations=3"});
  for (const char* metric : {"z", "slid"})
    EXPECT_EQ(outcome.figure(metric, 0), outcome.figure(metric, 1));
}

TEST(IdenticalBits, WhetherOrNotFarLinksAreSkipped) {
  const Profile profile = expect_skipping_changes_nothing("tests/data/far-links.yaml", false);
  EXPECT_GT(profile.count(kernels::Work::kFarPairs).used, 1e4);
}

TEST(Profile, CountsLanesAndRows) {
  Profiler profiler;
  const Plan plan =
      plan_of("{ground: true, duration: 1, bodies: [{sphere: 0.1, position: [0, 0, 0.1]}]}",
              {"worlds=3", "iterations=5"});
  run_plan(plan, {*make_cpu_engine(4, &profiler)}, Record::kNone);
  const Profile profile = profiler.take();
  EXPECT_EQ(profile.count(kernels::Work::kSteps).used, 3 * 240);
  EXPECT_EQ(profile.count(kernels::Work::kSteps).carried, 4 * 240);
  EXPECT_EQ(profile.count(kernels::Work::kRows).used, 3 * 240 * 5 * 3);
  EXPECT_EQ(profile.count(kernels::Work::kLevels).used, 3 * 240);
  EXPECT_EQ(profile.count(kernels::Work::kPairs).used, 3 * 241);  // 240 steps and the start.
}

// A change that makes a step do more work shows here on any machine, as no timing could.
TEST(Profile, TheStandardScenesTakeNoMoreWork) {
  for (const auto& [scene, steps, rows, pairs, levels] :
       {std::tuple{"stack", 960, 754008, 7680, 13045},
        {"pile", 721, 2782092, 120538, 18155},
        {"quadruped", 960, 419040, 7800, 11640},
        {"gripper", 1680, 374880, 3905, 15609}}) {
    Profiler profiler;
    const Plan plan = make_plan(source_path(std::string("scenes/") + scene + ".yaml"), {});
    const std::vector<WorldStart> worlds = {world_of(plan.runs[0])};
    // A sweep would split the steps by the clock, and what is skipped depends on the splits.
    make_cpu_engine(1, &profiler)->make_batch(worlds, 1)->advance(plan.runs[0].clock.steps);
    const Profile profile = profiler.take();
    EXPECT_LE(profile.count(kernels::Work::kSteps).used, steps) << scene;
    EXPECT_LE(profile.count(kernels::Work::kRows).used, rows) << scene;
    EXPECT_LE(profile.count(kernels::Work::kPairs).used, pairs) << scene;
    EXPECT_LE(profile.count(kernels::Work::kLevels).used, levels) << scene;
  }
}

TEST(IdenticalBits, OnAGpu) {
  if (!has_gpu()) GTEST_SKIP() << "there is no GPU";
  for (const std::string name : {"every-option", "every-metric", "open-rows"}) {
    const Plan plan = make_plan(source_path("tests/data/" + name + ".yaml"), {});
    expect_same_bits(run_plan(plan, {*make_cuda_engine(plan.runs)}, Record::kAll),
                     outcome_of(plan, Record::kAll).results);
  }
}

TEST(ContactOrder, ShufflingFollowsTheSeed) {
  const auto sag = [](const char* seed) {
    return run_file("scenes/stack.yaml",
                    {"contact_order=shuffled", "params.count=4", "duration=2.1", seed})
        .figure("sag_mm");
  };
  EXPECT_EQ(sag("seed=1"), sag("seed=1"));
  EXPECT_NE(sag("seed=1"), sag("seed=2"));
}

TEST(Jitter, StaysWithinBoundsAndLeavesTheFirstWorldUnchanged) {
  const Plan plan = make_plan(source_path("scenes/stack.yaml"), {});
  const Model& model = plan.runs[0].model();
  const Jitter jitter = {0.01, 0.2, 3};
  EXPECT_EQ(start_states(model, jitter, 0), start_states(model, {}, 0));
  EXPECT_NE(start_states(model, jitter, 1), start_states(model, {0.01, 0.2, 4}, 1));
  std::vector<double> draws;
  for (int world = 1; world < 100; ++world) {
    for (const BodyState& state : start_states(model, jitter, world)) {
      draws.insert(draws.end(), {state.centre.x / 0.01, state.centre.y / 0.01,
                                 2 * std::asin(state.rotation.imaginary.z) / 0.2});
    }
  }
  std::ranges::sort(draws);
  for (std::size_t i = 0; i < draws.size(); ++i) {
    ASSERT_LE(std::abs(draws[i]), 1);
    ASSERT_NEAR(draws[i], 2 * static_cast<double>(i) / static_cast<double>(draws.size()) - 1, 0.07);
  }
}

TEST(Cost, AThousandStacksNeedUnderFiftyMegabytes) {
  const Plan plan = make_plan(source_path("scenes/stack.yaml"), {});
  const std::unique_ptr<Engine> engine = make_cpu_engine();
  const std::unique_ptr<Batch> batch =
      engine->make_batch(SettledRun(plan.runs[0], *engine).starts(1024), 2);
  batch->advance(2);
  EXPECT_LT(batch->memory_bytes(), 50'000'000U);
  Frame frame;
  batch->read(1023, frame);
  EXPECT_DOUBLE_EQ(frame.time, 2 * kStep);
  EXPECT_NEAR(frame.states[7].centre.z, 0.748, 1e-3);
}

TEST(Cost, HasARowForEachRunAtEachWorldCountAndFlagsFalseTimes) {
  const Outcome outcome = run_text("scene: " + source_path("scenes/overlap.yaml") + R"(
variants: [{}, {set: {free_body_constraint_max: 3}}, {set: {relaxation: 1e9}}]
cost: {worlds: [1, 9], rounds: 2}
)");
  const std::vector<CostRow>& cost = outcome.results.cost;
  ASSERT_EQ(cost.size(), 6U);
  for (std::size_t row = 0; row < cost.size(); ++row) {
    EXPECT_EQ(cost[row].worlds, row < 3 ? 1 : 9);
    EXPECT_EQ(cost[row].run, row % 3);
    EXPECT_EQ(cost[row].rows_ok, row % 3 != 1);
    EXPECT_EQ(std::isnan(cost[row].ms_per_step), row % 3 == 2);
  }
  EXPECT_GT(cost[3].memory_mb, cost[0].memory_mb);
}

}  // namespace
}  // namespace steel_sweep
