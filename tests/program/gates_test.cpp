// `tune` and `compare`, and the files that a CI job reads.
#include "tests/support/program.h"

namespace steel_sweep {
namespace {

class Gates : public Program {
 protected:
  void write_tower(const std::string& rest) {
    write("s.yaml", "scene: " + source_path("scenes/stack.yaml") +
                        "\nset: {params.count: 3, duration: 2.2}\n" + rest);
  }

  // Compares old/, which has a tower's results, with new.json, a copy that `edit` has changed.
  Exit compare_after(const std::function<void(Json&)>& edit, const Names& flags = {}) {
    if (!exists("old")) {
      write_tower("grid: {iterations: [6, 12]}\ncost: {worlds: [1], rounds: 1}");
      run({"s.yaml", "--out=old"});
    }
    Json json = Json::parse(file("old/results.json"));
    edit(json);
    write("new.json", json.dump());
    Names words = {"compare", "old", "new.json"};
    words.insert(words.end(), flags.begin(), flags.end());
    return run(words);
  }
};

TEST_F(Gates, TuneWritesASweepThatPasses) {
  write_tower("limits: {sag_mm: {min: -1, max: 1}}\nsearch: {iterations: [1, 2, 16, 64]}");
  const Exit exit = run({"tune", "--no-confirm", "s.yaml", "--out=o"});
  EXPECT_EQ(exit.code, 0) << exit.err;
  for (const char* part : {"Winner: iterations=16", "the defaults", "50 worlds", "iterations=16)"})
    EXPECT_TRUE(has(exit.out, part));
  EXPECT_GT(Json::parse(file("o/tune.json")).at("winner").at("measured_cost"), 0);
  const Exit again = run({"o/tuned.yaml", "--format=json"});
  EXPECT_EQ(again.code, 0) << again.err;
  const Json tuned = Json::parse(again.out).at("runs").at(0);
  EXPECT_EQ(tuned.at("settings").at("iterations"), 16);
  EXPECT_EQ(tuned.at("settings").at("params.count"), 3);
  EXPECT_EQ(tuned.at("limits").size(), 1U);
}

TEST_F(Gates, TuneNamesTheNearestMissAndLeavesNoOldAnswer) {
  write_tower("limits: {sag_mm: {max: 5}}\nsearch: {iterations: [1, 8]}");
  ASSERT_EQ(run({"tune", "--no-confirm", "s.yaml", "--no-cost"}).code, 0);
  write_tower("limits: {sag_mm: {max: 0.001}}\nsearch: {iterations: [1, 8]}");
  const Exit exit = run({"tune", "--no-confirm", "s.yaml"});
  EXPECT_EQ(exit.code, 1);
  for (const char* part :
       {"Nearest: iterations=8", "Blocked by: sag_mm", "passes with `iterations: 128`"})
    EXPECT_TRUE(has(exit.out, part));
  EXPECT_FALSE(exists("results/s/tuned.yaml"));
}

TEST_F(Gates, TuneSaysWhatIsMissing) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"", "add `limits: {sag_mm"},
      {"limits: {sag_mm: {max: 1}}\nsearch: {}", "`iterations: [4, 8, 16]`"},
      {"limits: {sag_mm: {max: 1}}\nsearch: {iterations: []}", "iterations"},
      {"limits: {sag_mm: {max: 1}}\nsearch: {seed: [1, 2]}", "put it under `set`"},
      {"limits: {sag: {max: 1}}", "sag_mm"}};
  for (const auto& [rest, remedy] : cases) {
    write_tower(rest);
    const Exit exit = run({"tune", "--no-confirm", "s.yaml"});
    EXPECT_EQ(exit.code, 2) << rest;
    EXPECT_TRUE(has(exit.err, remedy));
  }
}

TEST_F(Gates, AnUnchangedBuildPasses) {
  write_tower("grid: {iterations: [6, 12]}");
  run({"s.yaml", "--out=old", "--threads=1", "--lanes=1"});
  run({"s.yaml", "--out=new"});
  const Exit exit = run({"compare", "old", "new/results.json", "--abs-tol=0", "--rel-tol=0"});
  EXPECT_EQ(exit.code, 0) << exit.out;
  EXPECT_TRUE(has(exit.out, "2 of 2 runs matched, with 4 figures"));
}

// Mimics a solver that skips its last iteration: it runs 11 where its results say 12.
TEST_F(Gates, APlantedSolverRegressionFails) {
  write_tower("");
  run({"s.yaml", "--out=old"});
  Json faulty = Json::parse(run({"s.yaml", "--set=iterations=11", "--format=json"}).out);
  faulty["runs"][0]["settings"]["iterations"] = 12;
  write("new.json", faulty.dump());
  const Exit exit = run({"compare", "old", "new.json", "--format=json", "--junit=j.xml"});
  EXPECT_EQ(exit.code, 1);
  EXPECT_EQ(Json::parse(exit.out).at("changes").at(1).at("what"), "sag_mm");
  EXPECT_TRUE(has(file("j.xml"), R"(tests="1" failures="1")"));
}

TEST_F(Gates, TolerancesAddUpAndMayNameAMetric) {
  const auto sink = [](Json& json) {
    Json& sag = json["runs"][1]["metrics_max"]["sag_mm"];
    sag = 1.1 * sag.get<double>();
  };
  EXPECT_EQ(compare_after(sink, {"--rel-tol=9%"}).code, 1);
  EXPECT_EQ(compare_after(sink, {"--rel-tol=0.11"}).code, 0);
  EXPECT_EQ(compare_after(sink, {"--abs-tol=drift_mm=1"}).code, 1);
  EXPECT_EQ(compare_after(sink, {"--abs-tol=sag_mm=1"}).code, 0);
  EXPECT_EQ(compare_after(sink, {"--abs-tol=sag=1"}).code, 2);
  EXPECT_EQ(compare_after(sink, {"--rel-tol=-1"}).code, 2);
  EXPECT_TRUE(has(compare_after(sink, {"--rel-tol=2"}).err, "write 2% or 200%"));
}

TEST_F(Gates, CompareFailsAShardAsBaselineAndJunitCannotOverwriteResults) {
  write_tower("grid: {iterations: [6, 12]}");
  run({"s.yaml", "--out=half", "--shard=0/2"});
  run({"s.yaml", "--out=all"});
  EXPECT_EQ(run({"compare", "half", "all"}).code, 1);
  EXPECT_EQ(run({"compare", "all", "all", "--junit=all/results.json"}).code, 3);
  EXPECT_EQ(run({"compare", "all", "all", "--junit=all/junit.xml"}).code, 0);
  EXPECT_EQ(run({"s.yaml", "--out=all"}).code, 0);
  EXPECT_TRUE(has(run({"s.yaml", "--only=iterations=6"}).err, "keeps 1 of 2 runs"));
  EXPECT_TRUE(has(run({"s.yaml", "--floating"}).err, "no model is imported"));
}

TEST_F(Gates, CompareDoesNotPassResultsThatLackTheLeastOrGreatestFigures) {
  for (const char* key : {"metrics_min", "metrics_max"}) {
    EXPECT_EQ(compare_after([&](Json& json) { json["runs"][0][key].erase("sag_mm"); }).code, 1);
    EXPECT_EQ(compare_after([&](Json& json) { json["runs"][0].erase(key); }).code, 2);
  }
}

TEST_F(Gates, TuneHandsNewtonNoModelThatItLacks) {
  write("q.yaml", R"(scene:
  gravity: [0, 0, 0]
  duration: 0.1
  bodies: [{name: a, sphere: 0.1, joint: {type: prismatic, axis: x, qd: 1, quadratic_damping: 0.5}}]
  metrics: {drift: {kind: drift}}
search: {iterations: [2, 4]}
limits: {drift: {max: 1000}})");
  EXPECT_TRUE(
      has(run({"tune", "--no-confirm", "q.yaml"}).err, "lacks a joint's `quadratic_damping`"));
  EXPECT_FALSE(exists("results/q/apply.py"));
  EXPECT_EQ(run({"tune", "q.yaml", "--for=newton"}).code, 2);
}

TEST_F(Gates, TuneRefusesASearchThatExcludesAWholeCase) {
  write_tower(R"(search: {iterations: [2, 4]}
variants:
  - {label: easy, limits: {sag_mm: {max: 1000}}}
  - {label: hard, limits: {sag_mm: {max: -5}}, exclude: ["iterations < 8"]})");
  EXPECT_EQ(run({"s.yaml"}).code, 1);
  EXPECT_TRUE(has(run({"tune", "--no-confirm", "s.yaml"}).err, "nothing left to search"));
}

TEST_F(Gates, ARemovedLimitIsShown) {
  write_tower("limits: {sag_mm: {max: 20}}");
  run({"s.yaml", "--out=old"});
  write_tower("");
  run({"s.yaml", "--out=new"});
  EXPECT_TRUE(has(run({"compare", "old", "new"}).out, "limit on sag_mm"));
  EXPECT_TRUE(has(run({"old/results.json"}).err, "these are results"));
}

TEST_F(Gates, ABodyThatRisesPastALimitOnSagIsPointedOut) {
  write("s.yaml", R"(
scene:
  bodies: [{name: ball, sphere: 0.1, velocity: [0, 0, 5]}]
  metrics: {sag_mm: {kind: sag, reduce: final}}
set: {duration: 0.5}
limits: {sag_mm: {max: 2}})");
  EXPECT_TRUE(has(run({"s.yaml"}).out, "the body has risen"));
  EXPECT_TRUE(has(run({"tune", "--no-confirm", "s.yaml"}).out, "the body has risen"));
  EXPECT_FALSE(has(run({"s.yaml", "--set=duration=2"}).out, "the body has risen"));
}

TEST_F(Gates, WhatIsMissingFailsAtAnyTolerance) {
  const std::vector<std::function<void(Json&)>> edits = {
      [](Json& json) { json["runs"].erase(0); },
      [](Json& json) { json["runs"].clear(); },
      [](Json& json) { json["runs"][0]["metrics"].erase("sag_mm"); },
      [](Json& json) { json["runs"][0]["metrics"]["sag_mm"] = nullptr; },
      [](Json& json) { json["runs"][0]["units"]["sag_mm"] = "m"; },
      [](Json& json) { json["runs"][0]["status"] = "overflow"; },
      [](Json& json) { json["runs"][0]["passed"] = false; }};
  for (std::size_t edit = 0; edit < edits.size(); ++edit)
    EXPECT_EQ(compare_after(edits[edit], {"--abs-tol=1e9"}).code, 1) << edit;
  EXPECT_EQ(compare_after([](Json& json) { json.erase("runs"); }).code, 2);
}

TEST_F(Gates, RunsMatchBySettingsWhateverTheirOrderOrLabel) {
  const Exit exit = compare_after([](Json& json) {
    std::swap(json["runs"][0]["label"], json["runs"][1]["label"]);
    std::swap(json["runs"][0], json["runs"][1]);
    json["runs"][0]["settings"]["a_later_option"] = 1;
  });
  EXPECT_EQ(exit.code, 0) << exit.out;
  EXPECT_TRUE(has(compare_after([](Json& json) { json["runs"][0]["settings"]["cfm"] = 1; }).out,
                  "setting cfm"));
}

TEST_F(Gates, TimeIsJudgedOnlyOnRequestAndBeyondTheSpread) {
  const auto slower = [](double spread) {
    return [spread](Json& json) {
      const double time = json["cost"][0]["ms_per_step"];
      json["cost"][0]["ms_per_step"] = 2 * time;
      json["cost"][0]["spread"] = spread * time;
    };
  };
  EXPECT_EQ(compare_after(slower(0)).code, 0);
  EXPECT_EQ(compare_after(slower(0), {"--time-tol=50%"}).code, 1);
  EXPECT_EQ(compare_after(slower(2), {"--time-tol=50%"}).code, 0);
  const Exit moved =
      compare_after([](Json& json) { json["machine"]["device"] = "another"; }, {"--time-tol=50%"});
  EXPECT_EQ(moved.code, 1);
  EXPECT_TRUE(has(moved.out, "times need the same one"));
}

TEST_F(Gates, ASweepLeavesJunitAndBenchmarkFiles) {
  write_tower(
      "limits: {sag_mm: {max: 1}}\ncost: {worlds: [2], rounds: 1}\n"
      "variants: [{label: '<a & \"b\">', set: {iterations: 1}}, {label: good}]");
  EXPECT_EQ(run({"s.yaml", "--out=o"}).code, 1);
  EXPECT_TRUE(has(file("o/junit.xml"), R"(tests="2" failures="1")"));
  EXPECT_TRUE(has(file("o/junit.xml"), R"(name="&lt;a &amp; &quot;b&quot;&gt;">)"));
  EXPECT_TRUE(has(file("o/junit.xml"), "<failure message="));
  const Json entries = Json::parse(file("o/benchmark.json"));
  ASSERT_EQ(entries.size(), 4U);
  EXPECT_EQ(entries[1].at("name"), "s / good / sag_mm");
  EXPECT_EQ(entries[1].at("value"),
            Json::parse(file("o/results.json"))["runs"][1]["metrics"]["sag_mm"]);
  EXPECT_EQ(entries[3].at("unit"), "ms/step");
}

TEST_F(Gates, ASweepSaysWhichAxesMattered) {
  write_tower(
      "grid: {iterations: [2, 8, 64, 128], cfm: [1e-6, 1e-3], restitution_velocity_threshold: [1, "
      "2]}");
  const Exit exit = run({"s.yaml"});
  EXPECT_TRUE(has(exit.out, "restitution_velocity_threshold` changed no figure"));
  EXPECT_TRUE(has(exit.out, "most, by its typical range: `iterations`"));
  EXPECT_TRUE(has(exit.out, "Beyond 64 iterations"));
}

// Semi-implicit Euler falls g·t·h/2 too far.
TEST_F(Gates, DeviationIsFromTheNamedRun) {
  const std::string scene =
      "scene: {duration: 1, bodies: [{name: ball, sphere: 0.1}]}\n"
      "variants: [{label: fine, set: {substeps: 8}}, {label: coarse, set: {substeps: 2}}]\n";
  const Outcome outcome = run_text(scene + "metrics: {off: {kind: deviation, reference: fine}}");
  EXPECT_EQ(outcome.figure("off", 0), 0);
  EXPECT_NEAR(outcome.figure("off", 1), 1e3 * kGravity * (1.0 / 60 - 1.0 / 240) / 2, 0.01);
  EXPECT_TRUE(has(error_of(scene + "metrics: {off: {kind: deviation, reference: fin}}"), "`fine`"));
}

}  // namespace
}  // namespace steel_sweep
